// Usage: Churn MILLIS [crash]
// Keeps 12 MB alive while it allocates, with a System.gc() and a thread dump now and then. With a
// second argument it ends by running out of memory, for -XX:+CrashOnOutOfMemoryError.
public class Churn {
  public static void main(String[] args) throws Exception {
    long end = System.currentTimeMillis() + Long.parseLong(args[0]);
    byte[][] keep = new byte[1500][];
    int made = 0;
    while (System.currentTimeMillis() < end) {
      for (int i = 0; i < 400; i++) keep[made++ % keep.length] = new byte[8000];
      Thread.sleep(20);
      if (made % 16000 == 0) {
        System.gc();
        Thread.getAllStackTraces();
      }
    }
    if (args.length > 1) keep[0] = new byte[1 << 30];
  }
}
