import java.util.Random;

public class gen {
    public static void main(String[] args) {
        Random random = new Random(Long.parseLong(args[0]));
        int count = random.nextInt(10) + 1;
        StringBuilder text = new StringBuilder().append(count).append('\n');
        while (count-- > 0) text.append(random.nextInt(21) - 10).append(count > 0 ? ' ' : '\n');
        System.out.print(text);
    }
}
