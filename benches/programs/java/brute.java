import java.util.Scanner;

public class brute {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int[] items = new int[in.nextInt()];
        for (int i = 0; i < items.length; i++) items[i] = in.nextInt();
        int best = items[0];
        for (int from = 0; from < items.length; from++)
            for (int to = from, sum = 0; to < items.length; to++) best = Math.max(best, sum += items[to]);
        System.out.println(best);
    }
}
