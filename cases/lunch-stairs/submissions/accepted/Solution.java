import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;
import java.util.ArrayList;
import java.util.List;

/** Tries every assignment, and plays each stair out minute by minute. */
public class Solution {
    static StreamTokenizer in = new StreamTokenizer(new InputStreamReader(System.in));
    static List<int[]> people = new ArrayList<>(), stairs = new ArrayList<>();
    static int[][] arriving = new int[2][19];

    static int readInt() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    static int play(int stair, int count) {
        int[] leaving = new int[64];
        int waiting = 0, descending = 0, minute = 0;
        while (count > 0) {
            minute++;
            descending -= leaving[minute];
            count -= leaving[minute];
            while (waiting > 0 && descending < 3) {
                waiting--;
                descending++;
                leaving[minute + stairs.get(stair)[2]]++;
            }
            if (minute < arriving[stair].length) {
                waiting += arriving[stair][minute];
            }
        }
        return minute;
    }

    static int choose(int person, int onFirst) {
        if (person == people.size()) {
            return Math.max(play(0, onFirst), play(1, person - onFirst));
        }
        int best = Integer.MAX_VALUE;
        for (int stair = 0; stair < 2; stair++) {
            int[] from = people.get(person), to = stairs.get(stair);
            int walk = Math.abs(from[0] - to[0]) + Math.abs(from[1] - to[1]);
            arriving[stair][walk]++;
            best = Math.min(best, choose(person + 1, stair == 0 ? onFirst + 1 : onFirst));
            arriving[stair][walk]--;
        }
        return best;
    }

    public static void main(String[] args) throws IOException {
        StringBuilder out = new StringBuilder();
        int maps = readInt();
        for (int number = 1; number <= maps; number++) {
            people.clear();
            stairs.clear();
            int size = readInt();
            for (int r = 0; r < size; r++) {
                for (int c = 0; c < size; c++) {
                    int value = readInt();
                    if (value == 1) {
                        people.add(new int[] {r, c});
                    } else if (value > 1) {
                        stairs.add(new int[] {r, c, value});
                    }
                }
            }
            out.append('#').append(number).append(' ').append(choose(0, 0)).append('\n');
        }
        System.out.print(out);
    }
}
