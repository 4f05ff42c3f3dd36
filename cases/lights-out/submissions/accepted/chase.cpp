// Tries every first row. Below it, a lamp must be pressed exactly when the one above is still lit.
#include <cstdio>
#include <cstring>

const int N = 10;
bool start[N][N], lit[N][N];
int presses;

void toggle(int r, int c) {
    if (r >= 0 && r < N && c >= 0 && c < N) lit[r][c] = !lit[r][c];
}

void press(int r, int c) {
    presses++;
    toggle(r, c);
    toggle(r - 1, c);
    toggle(r + 1, c);
    toggle(r, c - 1);
    toggle(r, c + 1);
}

int main() {
    for (int r = 0; r < N; r++) {
        char line[16];
        if (scanf("%15s", line) != 1) return 1;
        for (int c = 0; c < N; c++) start[r][c] = line[c] == 'O';
    }
    int best = -1;
    for (int first = 0; first < 1 << N; first++) {
        memcpy(lit, start, sizeof lit);
        presses = 0;
        for (int c = 0; c < N; c++)
            if (first >> c & 1) press(0, c);
        for (int r = 1; r < N; r++)
            for (int c = 0; c < N; c++)
                if (lit[r - 1][c]) press(r, c);
        bool dark = true;
        for (int c = 0; c < N; c++)
            if (lit[N - 1][c]) dark = false;
        if (dark && (best < 0 || presses < best)) best = presses;
    }
    printf("%d\n", best);
}
