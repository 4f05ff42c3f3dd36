import java.util.Arrays;
import java.util.Scanner;

/** Wrong: charges the minute of waiting again to someone who has already queued. */
public class WaitsTwice {
    static int finish(int[] stair, int[][] people, int heads, int group) {
        int[] walks = new int[heads], free = new int[3];
        int count = 0, last = 0;
        for (int p = 0; p < heads; p++) {
            if ((group >> p & 1) == 1) {
                walks[count++] = Math.abs(people[p][0] - stair[0]) + Math.abs(people[p][1] - stair[1]);
            }
        }
        Arrays.sort(walks, 0, count);
        for (int i = 0; i < count; i++) {
            last = free[i % 3] = Math.max(walks[i], free[i % 3]) + 1 + stair[2];
        }
        return last;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int number = 1, maps = in.nextInt(); number <= maps; number++) {
            int size = in.nextInt(), heads = 0, found = 0, best = Integer.MAX_VALUE;
            int[][] people = new int[10][], stairs = new int[2][];
            for (int cell = 0; cell < size * size; cell++) {
                int[] thing = {cell / size, cell % size, in.nextInt()};
                if (thing[2] == 1) people[heads++] = thing;
                if (thing[2] > 1) stairs[found++] = thing;
            }
            for (int group = 0; group < 1 << heads; group++) {
                int first = finish(stairs[0], people, heads, group), second = finish(stairs[1], people, heads, ~group);
                best = Math.min(best, Math.max(first, second));
            }
            System.out.printf("#%d %d%n", number, best);
        }
    }
}
