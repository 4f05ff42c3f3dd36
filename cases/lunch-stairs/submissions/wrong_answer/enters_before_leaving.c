/* Wrong: within a minute it takes people one by one. So someone may find the stair full although
   another, who is looked at later, leaves it in that same minute. */
#include <stdio.h>
#include <stdlib.h>

int heads, rows[10], columns[10];

int play(const int *stair, int group) {
    int down[10] = {0}, left = __builtin_popcount(group), descending = 0, minute = 0;
    while (left > 0) {
        minute++;
        for (int p = 0; p < heads; p++) {
            int arrived = abs(rows[p] - stair[0]) + abs(columns[p] - stair[1]) < minute;
            if (down[p] == minute) descending--, left--;
            if (group >> p & 1 && arrived && !down[p] && descending < 3) descending++, down[p] = minute + stair[2];
        }
    }
    return minute;
}

int main(void) {
    int maps, size, stairs[2][3];
    if (scanf("%d", &maps) != 1) return 1;
    for (int number = 1; number <= maps; number++) {
        int found = 0, best = 999;
        if (scanf("%d", &size) != 1) return 1;
        heads = 0;
        for (int r = 0; r < size; r++)
            for (int c = 0, value; c < size && scanf("%d", &value) == 1; c++) {
                if (value == 1) rows[heads] = r, columns[heads++] = c;
                if (value > 1) stairs[found][0] = r, stairs[found][1] = c, stairs[found++][2] = value;
            }
        for (int all = (1 << heads) - 1, group = 0; group <= all; group++) {
            int first = play(stairs[0], group), second = play(stairs[1], all - group);
            if (first < best && second < best) best = first > second ? first : second;
        }
        printf("#%d %d\n", number, best);
    }
    return 0;
}
