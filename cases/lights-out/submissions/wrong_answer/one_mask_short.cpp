// Wrong: the loop stops before the first row in which every lamp is pressed.
#include <cstdio>

int main() {
    const int all = (1 << 10) - 1;
    int rows[10] = {}, best = -1;
    for (int cell = 0; cell < 100; cell++) {
        char lamp;
        if (scanf(" %c", &lamp) != 1) return 1;
        rows[cell / 10] |= (lamp == 'O') << cell % 10;
    }
    for (int first = 0; first < all; first++) {
        int above = 0, pressed = first, count = 0;
        for (int row : rows) {
            count += __builtin_popcount(pressed);
            int next = (row ^ above ^ pressed ^ pressed << 1 ^ pressed >> 1) & all;
            above = pressed;
            pressed = next;
        }
        if (!pressed && (best < 0 || count < best)) best = count;
    }
    printf("%d\n", best);
}
