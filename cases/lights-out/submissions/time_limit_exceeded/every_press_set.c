/* Too slow: presses or skips each of the 100 lamps, which makes 2^100 sets. */
#include <stdio.h>

unsigned __int128 switches[100];
int best = -1;

void search(int lamp, unsigned __int128 lit, int count) {
    if (lamp == 100) {
        if (lit == 0 && (best < 0 || count < best)) best = count;
        return;
    }
    search(lamp + 1, lit, count);
    search(lamp + 1, lit ^ switches[lamp], count + 1);
}

int main(void) {
    unsigned __int128 lit = 0, bit = 1;
    for (int lamp = 0; lamp < 100; lamp++, bit <<= 1) {
        char state;
        if (scanf(" %c", &state) != 1) return 1;
        if (state == 'O') lit |= bit;
        switches[lamp] = bit | bit >> 10;
        if (lamp < 90) switches[lamp] |= bit << 10;
        if (lamp % 10 > 0) switches[lamp] |= bit >> 1;
        if (lamp % 10 < 9) switches[lamp] |= bit << 1;
    }
    search(0, lit, 0);
    printf("%d\n", best);
    return 0;
}
