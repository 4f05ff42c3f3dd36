// Wrong: the first stair's group grows only up to the size of the map, not up to the head count.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

int main() {
    int maps, size, value;
    if (scanf("%d", &maps) != 1) return 1;
    for (int number = 1; number <= maps && scanf("%d", &size) == 1; number++) {
        int people[10], stairs[2], lengths[2], heads = 0, found = 0, best = 1000;
        for (int cell = 0; cell < size * size && scanf("%d", &value) == 1; cell++) {
            if (value == 1) people[heads++] = cell;
            if (value > 1) stairs[found] = cell, lengths[found++] = value;
        }
        for (int group = 0; group < 1 << heads; group++) {
            if (__builtin_popcount(group) > size) continue;
            int down[2][13] = {}, ends[2] = {3, 3};
            for (int p = 0; p < heads; p++) {
                int s = group >> p & 1 ? 0 : 1, from = people[p], to = stairs[s];
                down[s][ends[s]++] = abs(from / size - to / size) + abs(from % size - to % size);
            }
            for (int s = 0; s < 2; s++) {
                std::sort(down[s], down[s] + ends[s]);
                for (int i = 3; i < ends[s]; i++) down[s][i] = std::max(down[s][i] + 1, down[s][i - 3]) + lengths[s];
            }
            best = std::min(best, std::max(down[0][ends[0] - 1], down[1][ends[1] - 1]));
        }
        printf("#%d %d\n", number, best);
    }
}
