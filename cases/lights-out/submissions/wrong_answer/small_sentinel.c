/* Wrong: 100 stands for "no solution", but one board needs all 100 presses. */
#include <stdio.h>

char lamps[10][12];
int pressed[12][12]; /* With a border, and row 11 for what stays lit. */

int main(void) {
    int best = 100;
    for (int r = 0; r < 10; r++)
        if (scanf("%11s", lamps[r]) != 1) return 1;
    for (int first = 0; first < 1024; first++) {
        int count = 0, left = 0;
        for (int c = 1; c <= 10; c++) pressed[1][c] = first >> (c - 1) & 1;
        for (int r = 1; r <= 10; r++)
            for (int c = 1; c <= 10; c++) {
                int near = pressed[r - 1][c] + pressed[r][c - 1] + pressed[r][c] + pressed[r][c + 1];
                pressed[r + 1][c] = (near + (lamps[r - 1][c - 1] == 'O')) % 2;
                count += pressed[r][c];
            }
        for (int c = 1; c <= 10; c++) left += pressed[11][c];
        if (left == 0 && count < best) best = count;
    }
    printf("%d\n", best == 100 ? -1 : best);
    return 0;
}
