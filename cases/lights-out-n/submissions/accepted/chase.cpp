// Tries every first row. Each later row of presses is what the row above it leaves lit.
#include <algorithm>
#include <cstdio>

const int NONE = 1000;
int n, rows[18];

int chase(int pressed) {
    int above = 0, count = 0;
    for (int r = 0; r < n; r++) {
        count += __builtin_popcount(pressed);
        int left = (rows[r] ^ above ^ pressed ^ (pressed << 1) ^ (pressed >> 1)) & ((1 << n) - 1);
        above = pressed;
        pressed = left;
    }
    return pressed == 0 ? count : NONE;
}

int main() {
    if (scanf("%d", &n) != 1) return 1;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++) {
            int lamp;
            if (scanf("%d", &lamp) != 1) return 1;
            rows[r] |= lamp << c;
        }
    int best = NONE;
    for (int first = 0; first < 1 << n; first++) best = std::min(best, chase(first));
    printf("%d\n", best == NONE ? -1 : best);
}
