import java.util.Scanner;

public class sol {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int best = -1000, sum = 0;
        for (int count = in.nextInt(); count > 0; count--) best = Math.max(best, sum = Math.max(sum, 0) + in.nextInt());
        System.out.println(best);
    }
}
