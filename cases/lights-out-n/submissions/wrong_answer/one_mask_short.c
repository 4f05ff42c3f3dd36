/* Wrong: never tries the first row in which every lamp is pressed. */
#include <limits.h>
#include <stdio.h>

int n, all, rows[18];

int chase(int r, int above, int pressed, int count) {
    if (r == n) return pressed ? INT_MAX : count;
    int left = rows[r] ^ above ^ pressed ^ pressed << 1 ^ pressed >> 1;
    return chase(r + 1, pressed, left & all, count + __builtin_popcount(pressed));
}

int main(void) {
    int best = INT_MAX, lamp;
    if (scanf("%d", &n) != 1) return 1;
    for (int cell = 0; scanf("%d", &lamp) == 1; cell++) rows[cell / n] += lamp << cell % n;
    all = (1 << n) - 1;
    for (int first = 0; first < all; first++) {
        int count = chase(0, 0, first, 0);
        if (count < best) best = count;
    }
    printf("%d\n", best < INT_MAX ? best : -1);
    return 0;
}
