/* Too slow: tries every order of stepping on as well as every choice of stair, 10! * 2^10 in all. */
#include <stdio.h>
#include <stdlib.h>

struct thing {
    int row, column, length;
} people[10], stairs[2];
int heads, down[2][13], used[2];

int larger(int a, int b) { return a > b ? a : b; }

int search(int gone, int end) {
    if (gone == (1 << heads) - 1) return end;
    int best = 1000;
    for (int p = 0; p < heads; p++)
        for (int s = 0; s < 2 && !(gone >> p & 1); s++) {
            int walk = abs(people[p].row - stairs[s].row) + abs(people[p].column - stairs[s].column);
            int time = down[s][used[s] + 3] = larger(walk + 1, down[s][used[s]]) + stairs[s].length;
            used[s]++;
            int result = search(gone | 1 << p, larger(end, time));
            used[s]--;
            if (result < best) best = result;
        }
    return best;
}

int main(void) {
    int maps, size, value;
    if (scanf("%d", &maps) != 1) return 1;
    for (int number = 1; number <= maps && scanf("%d", &size) == 1; number++) {
        heads = 0;
        for (int cell = 0, found = 0; cell < size * size && scanf("%d", &value) == 1; cell++) {
            struct thing here = {cell / size, cell % size, value};
            if (value == 1) people[heads++] = here;
            if (value > 1) stairs[found++] = here;
        }
        printf("#%d %d\n", number, search(0, 0));
    }
    return 0;
}
