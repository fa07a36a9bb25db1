import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import javax.management.ObjectName;

/**
 * Drives a Program under a paced load, while the number of entries that it keeps follows a shape.
 * The work is the same at any pace. Afterwards, full collections measure what was really live.
 *
 * <pre>
 * Lab PROGRAM
 *     Prints the bytes of an entry, and those that a request allocates.
 * Lab PROGRAM SHAPE SECONDS PACE BASE EXTRA REQUESTS_PER_S REPLACED_PER_S
 *     BASE entries are stored at the start, and up to EXTRA more as the shape says.
 * </pre>
 */
public class Lab {
  private static final int TICKS_PER_SECOND = 20;

  private final Program program;
  private final Random random = new Random(2);
  private final List<Integer> keys = new ArrayList<>();
  private int nextKey;

  private Lab(Program program) {
    this.program = program;
  }

  public static void main(String[] args) throws Exception {
    Lab lab = new Lab((Program) Class.forName(args[0]).getDeclaredConstructor().newInstance());
    if (args.length == 1) {
      lab.calibrate();
    } else {
      lab.run(args[1], Integer.parseInt(args[2]), Double.parseDouble(args[3]), Integer.parseInt(args[4]),
          Integer.parseInt(args[5]), Double.parseDouble(args[6]), Double.parseDouble(args[7]));
    }
    System.exit(0);
  }

  /** The share of the extra entries that is kept at `time`, which runs from 0 to 1. */
  private static double extraAt(String shape, double time) {
    switch (shape) {
      case "steady": return 0;
      case "loading": return Math.min(time / 0.45, 1);
      case "warming": return 1 - Math.exp(-time / 0.2);
      case "batch": return batchAt(time);
      case "burst": return Math.max(0, Math.min((time - 0.45) / 0.15, (0.7 - time) / 0.1));
      case "wave": return (1 - Math.cos(2 * Math.PI * 2.4 * time)) / 2;
      case "leak": return time;
      case "late-leak": return Math.max(0, (time - 0.5) / 0.5);
      default: throw new IllegalArgumentException(shape);
    }
  }

  /** Jobs of unequal size, each dropped when it is done. The last is nearly done at the end. */
  private static double batchAt(double time) {
    double[] sizes = {0.5, 0.8, 0.4, 1, 0.7};
    double jobs = time * (sizes.length - 0.1);
    return sizes[(int) jobs] * (jobs % 1);
  }

  private void run(String shape, int seconds, double pace, int base, int extra, double requests, double replaced)
      throws Exception {
    resize(base);
    long start = System.nanoTime();
    int ticks = seconds * TICKS_PER_SECOND;
    for (int tick = 1; tick <= ticks; tick++) {
      resize(base + (int) (extra * extraAt(shape, (double) tick / ticks)));
      for (long i = dueIn(tick, replaced); i > 0; i--) replaceOne();
      for (long i = dueIn(tick, requests); i > 0; i--) program.serve(keys.get(random.nextInt(keys.size())));
      long early = start + (long) (1e9 * tick / TICKS_PER_SECOND / pace) - System.nanoTime();
      if (early > 0) Thread.sleep(early / 1_000_000);
    }
    double took = (System.nanoTime() - start) / 1e9;
    long live = liveBytes();
    resize(base);
    System.out.printf("{\"seconds\": %d, \"live_bytes\": %d, \"extra_bytes\": %d}%n", Math.round(took), live,
        live - liveBytes());
  }

  private void calibrate() throws Exception {
    int count = 500;
    resize(count);
    long before = liveBytes();
    resize(2 * count);
    long entry = (liveBytes() - before) / count;
    for (int key : keys) program.serve(key);
    before = allocatedBytes();
    for (int key : keys) program.serve(key);
    System.out.printf("{\"entry_bytes\": %d, \"request_bytes\": %d}%n", entry,
        (allocatedBytes() - before) / keys.size());
  }

  private static long dueIn(int tick, double perSecond) {
    return (long) (perSecond * tick / TICKS_PER_SECOND) - (long) (perSecond * (tick - 1) / TICKS_PER_SECOND);
  }

  private void resize(int entries) throws Exception {
    while (keys.size() > entries) program.drop(keys.remove(keys.size() - 1));
    while (keys.size() < entries) {
      keys.add(nextKey);
      program.keep(nextKey++);
    }
  }

  private void replaceOne() throws Exception {
    program.drop(keys.set(random.nextInt(keys.size()), nextKey));
    program.keep(nextKey++);
  }

  /** By a class histogram, since the heap in use also counts what a collector leaves between objects. */
  private static long liveBytes() throws Exception {
    // This marks the place where the log is cut.
    System.gc();
    String histogram = (String) ManagementFactory.getPlatformMBeanServer().invoke(
        new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcClassHistogram", new Object[] {null},
        new String[] {String[].class.getName()});
    return Long.parseLong(histogram.substring(histogram.trim().lastIndexOf(' ')).trim());
  }

  private static long allocatedBytes() {
    com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long sum = 0;
    for (long bytes : threads.getThreadAllocatedBytes(threads.getAllThreadIds())) sum += Math.max(bytes, 0);
    return sum;
  }
}
