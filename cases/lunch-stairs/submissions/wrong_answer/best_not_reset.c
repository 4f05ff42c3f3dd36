/* Wrong: the best time of one map is still there when the next begins. */
#include <stdio.h>
#include <stdlib.h>

int heads, walks[2][10], lengths[2], best = 1000;

/* `arriving` counts the people who reach each stair in each minute. */
void choose(int person, int arriving[2][19]) {
    for (int s = 0; s < 2 && person < heads; s++) {
        arriving[s][walks[s][person]]++;
        choose(person + 1, arriving);
        arriving[s][walks[s][person]]--;
    }
    if (person < heads) return;
    int end = 0;
    for (int s = 0; s < 2; s++)
        for (int minute = 18, later = 0; minute > 0; minute--) {
            later += arriving[s][minute];
            int down = minute + 1 + (later + 2) / 3 * lengths[s];
            if (later > 0 && down > end) end = down;
        }
    if (end < best) best = end;
}

int main(void) {
    int maps, size, grid[100], arriving[2][19] = {{0}};
    if (scanf("%d", &maps) != 1) return 1;
    for (int number = 1; number <= maps && scanf("%d", &size) == 1; number++) {
        for (int cell = 0; cell < size * size; cell++)
            if (scanf("%d", &grid[cell]) != 1) return 1;
        for (int stair = 0, s = 0; s < 2; stair++) {
            if (grid[stair] < 2) continue;
            heads = 0;
            for (int at = 0; at < size * size; at++)
                if (grid[at] == 1) walks[s][heads++] = abs(at / size - stair / size) + abs(at % size - stair % size);
            lengths[s++] = grid[stair];
        }
        choose(0, arriving);
        printf("#%d %d\n", number, best);
    }
    return 0;
}
