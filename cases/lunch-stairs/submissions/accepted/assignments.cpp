// Tries every assignment. On a stair, each person takes the place of the one three ahead.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

struct Cell {
    int row, column, value;
};

Cell people[10], stairs[2];
int peopleCount;

int finish(int stair, int choices) {
    int times[10], count = 0;
    for (int p = 0; p < peopleCount; p++)
        if ((choices >> p & 1) == stair)
            times[count++] = abs(people[p].row - stairs[stair].row) + abs(people[p].column - stairs[stair].column);
    std::sort(times, times + count);
    for (int i = 0; i < count; i++) {
        int start = times[i] + 1;
        if (i >= 3) start = std::max(start, times[i - 3]);
        times[i] = start + stairs[stair].value;
    }
    return count == 0 ? 0 : times[count - 1];
}

int main() {
    int maps;
    if (scanf("%d", &maps) != 1) return 1;
    for (int number = 1; number <= maps; number++) {
        int size, stairCount = 0;
        if (scanf("%d", &size) != 1) return 1;
        peopleCount = 0;
        for (int r = 0; r < size; r++)
            for (int c = 0; c < size; c++) {
                int value;
                if (scanf("%d", &value) != 1) return 1;
                if (value == 1) people[peopleCount++] = {r, c, value};
                if (value >= 2) stairs[stairCount++] = {r, c, value};
            }
        int best = 100;
        for (int choices = 0; choices < 1 << peopleCount; choices++)
            best = std::min(best, std::max(finish(0, choices), finish(1, choices)));
        printf("#%d %d\n", number, best);
    }
}
