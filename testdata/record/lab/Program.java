import java.util.Random;

/** A real library at work. What it keeps lies in its own data structures. */
abstract class Program {
  protected final Random random = new Random(1);
  /** Keeps results from being optimised away. */
  protected volatile Object result;

  /** Stores a new entry of some tens of KiB. */
  abstract void keep(int key) throws Exception;

  abstract void drop(int key) throws Exception;

  /** Answers a request about a stored entry, and keeps nothing. */
  abstract void serve(int key) throws Exception;

  /** Whether it was started with -Dfault=NAME. */
  protected static boolean has(String fault) {
    return fault.equals(System.getProperty("fault"));
  }

  protected String words(int count) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < count; i++) text.append(Integer.toString(random.nextInt(1 << 28), 36)).append(' ');
    return text.toString();
  }
}
