/* Too slow from size 6: tries every row of presses in every row, which makes 2^(N*N) sets. */
#include <stdio.h>

int n, rows[18], presses[20], best = -1;

void judge_presses(void) {
    int count = 0;
    for (int r = 1; r <= n; r++) {
        int switched = presses[r - 1] ^ presses[r + 1] ^ presses[r] ^ presses[r] << 1 ^ presses[r] >> 1;
        if ((switched & ((1 << n) - 1)) != rows[r - 1]) return;
        count += __builtin_popcount(presses[r]);
    }
    if (best < 0 || count < best) best = count;
}

void search(int r) {
    if (r > n)
        judge_presses();
    else
        for (presses[r] = 0; presses[r] < 1 << n; presses[r]++) search(r + 1);
}

int main(void) {
    int lamp;
    if (scanf("%d", &n) != 1) return 1;
    for (int cell = 0; cell < n * n; cell++)
        if (scanf("%d", &lamp) == 1 && lamp) rows[cell / n] |= 1 << cell % n;
    search(1);
    printf("%d\n", best);
    return 0;
}
