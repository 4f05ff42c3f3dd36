// Wrong: stops at the first solution. That is enough only at sizes where there is just one.
#include <cstdio>

int main() {
    int n, lamp;
    unsigned rows[18] = {};
    if (scanf("%d", &n) != 1) return 1;
    for (int cell = 0; cell < n * n && scanf("%d", &lamp) == 1; cell++) rows[cell / n] |= lamp << cell % n;
    for (unsigned first = 0; first >> n == 0; first++) {
        unsigned presses[20] = {0, first};
        int count = 0;
        for (int r = 1; r <= n; r++) {
            unsigned beside = presses[r] << 1 ^ presses[r] >> 1;
            presses[r + 1] = (rows[r - 1] ^ presses[r - 1] ^ presses[r] ^ beside) % (1u << n);
            count += __builtin_popcount(presses[r]);
        }
        if (presses[n + 1] == 0) {
            printf("%d\n", count);
            return 0;
        }
    }
    puts("-1");
}
