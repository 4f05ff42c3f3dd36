import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** Tries every first row, with one integer for each row of lamps. */
public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        int[] rows = new int[10];
        for (int r = 0; r < 10; r++) {
            rows[r] = Integer.parseInt(in.readLine().replace('O', '1').replace('#', '0'), 2);
        }
        int best = 101;
        for (int first = 0; first < 1024; first++) {
            int above = 0, pressed = first, count = 0;
            for (int row : rows) {
                count += Integer.bitCount(pressed);
                int left = (row ^ above ^ pressed ^ (pressed << 1) ^ (pressed >> 1)) & 1023;
                above = pressed;
                pressed = left;
            }
            if (pressed == 0) {
                best = Math.min(best, count);
            }
        }
        System.out.println(best > 100 ? -1 : best);
    }
}
