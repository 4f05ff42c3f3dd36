import java.io.IOException;

/** Wrong: 0 stands for "no solution yet", but a dark board needs no presses. */
public class ZeroMeansNone {
    static int[] rows = new int[10];

    static int chase(int row, int above, int pressed, int count) {
        if (row == 10) {
            return pressed == 0 ? count : 0;
        }
        int next = (rows[row] ^ above ^ pressed ^ (pressed << 1) ^ (pressed >> 1)) & 1023;
        return chase(row + 1, pressed, next, count + Integer.bitCount(pressed));
    }

    public static void main(String[] args) throws IOException {
        int cell = 0;
        for (byte lamp : System.in.readAllBytes()) {
            if (lamp == 'O' || lamp == '#') {
                rows[cell / 10] |= (lamp == 'O' ? 1 : 0) << (cell % 10);
                cell++;
            }
        }
        int best = 0;
        for (int first = 0; first < 1024 && best == 0; first++) {
            best = chase(0, 0, first, 0);
        }
        System.out.println(best == 0 ? -1 : best);
    }
}
