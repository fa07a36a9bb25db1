import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/**
 * Sends a Program requests at a fixed pace, and prints what its users would have seen. A request's
 * time counts from when it was due, so a backlog shows. The first quarter of the run is warm-up.
 *
 * <pre>
 * Load PROGRAM SECONDS ENTRIES REQUESTS_PER_S
 *     With 0 requests a second, each follows the one before at once.
 * </pre>
 */
public class Load {
  private static final int MOST_REQUESTS = 4_000_000;

  public static void main(String[] args) throws Exception {
    Program program = (Program) Class.forName(args[0]).getDeclaredConstructor().newInstance();
    long length = (long) (Double.parseDouble(args[1]) * 1e9);
    int entries = Integer.parseInt(args[2]);
    double pace = Double.parseDouble(args[3]);
    for (int key = 0; key < entries; key++) program.keep(key);

    Random random = new Random(2);
    float[] millis = new float[pace > 0 ? (int) (pace * length / 1e9) + 1 : MOST_REQUESTS];
    int measured = 0;
    long start = System.nanoTime();
    for (long sent = 0; System.nanoTime() - start < length && measured < millis.length; sent++) {
      long due = pace > 0 ? start + (long) (sent * 1e9 / pace) : System.nanoTime();
      while (System.nanoTime() < due) LockSupport.parkNanos(due - System.nanoTime());
      program.serve(random.nextInt(entries));
      long now = System.nanoTime();
      if (now - start >= length / 4) millis[measured++] = (now - due) / 1e6f;
    }
    double seconds = (System.nanoTime() - start - length / 4) / 1e9;
    Arrays.sort(millis, 0, measured);
    System.out.printf("{\"requests_per_s\": %.0f, \"p99_ms\": %.1f, \"max_ms\": %.1f}%n", measured / seconds,
        millis[(int) (measured * 0.99)], millis[measured - 1]);
    System.exit(0);
  }
}
