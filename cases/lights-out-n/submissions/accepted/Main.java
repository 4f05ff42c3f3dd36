import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** Tries every first row, and counts the presses only of those that darken the last row. */
public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        int n = Integer.parseInt(in.readLine().trim());
        int[] rows = new int[n];
        for (int r = 0; r < n; r++) {
            rows[r] = Integer.parseInt(in.readLine().replace(" ", ""), 2);
        }
        int all = (1 << n) - 1;
        int best = -1;
        // An empty row above the board, the board's rows, and what stays lit at the end.
        int[] presses = new int[n + 2];
        for (int first = 0; first <= all; first++) {
            presses[1] = first;
            for (int r = 1; r <= n; r++) {
                int here = presses[r];
                presses[r + 1] = (rows[r - 1] ^ presses[r - 1] ^ here ^ (here << 1) ^ (here >> 1)) & all;
            }
            if (presses[n + 1] == 0) {
                int count = 0;
                for (int row : presses) {
                    count += Integer.bitCount(row);
                }
                if (best == -1 || count < best) {
                    best = count;
                }
            }
        }
        System.out.println(best);
    }
}
