/* Wrong: keeps each row in 16 bits, which loses lamps at sizes 17 and 18. */
#include <stdio.h>

unsigned short rows[18];

int main(void) {
    int n, best = -1;
    if (scanf("%d", &n) != 1) return 1;
    for (int r = 0; r < n; r++)
        for (int c = 0, lamp; c < n && scanf("%d", &lamp) == 1; c++) rows[r] = rows[r] * 2 + lamp;
    int all = (1 << n) - 1;
    for (int first = all; first >= 0; first--) {
        int older = 0, newer = first, count = 0;
        for (int r = 0; r < n; r++) {
            int next = (older ^ newer / 2 ^ newer ^ newer * 2 ^ rows[r]) & all;
            older = newer;
            newer = next;
            count += __builtin_popcount(older);
        }
        if (newer == 0 && (best == -1 || best > count)) best = count;
    }
    printf("%d\n", best);
    return 0;
}
