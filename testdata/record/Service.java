import java.util.ArrayList;
import java.util.List;

/**
 * Allocates like a small service whose live set is known, to test the leak rule against.
 *
 * <p>Usage: Service steady|leak|cache SECONDS. It holds 24 MiB for good and 12 MiB of sessions that
 * are replaced in turn, so they are promoted and then die. "leak" keeps 0.5 MiB more each second.
 * "cache" keeps 1 MiB more each second for the first 40% of the run.
 */
public class Service {
  private static final int BLOCK = 8 * 1024;
  private static final int TICKS_PER_SECOND = 16;
  private static final int BLOCKS_PER_MIB = 1024 * 1024 / BLOCK;

  static volatile byte[] garbage;

  public static void main(String[] args) throws InterruptedException {
    String mode = args[0];
    int ticks = Integer.parseInt(args[1]) * TICKS_PER_SECOND;
    List<byte[]> kept = new ArrayList<>();
    keep(kept, 24 * BLOCKS_PER_MIB);
    byte[][] sessions = new byte[12 * BLOCKS_PER_MIB][];
    int next = 0;
    long start = System.nanoTime();

    for (int tick = 0; tick < ticks; tick++) {
      for (int i = 0; i < BLOCKS_PER_MIB; i++) {
        sessions[next++ % sessions.length] = new byte[BLOCK];
        garbage = new byte[BLOCK];
      }
      if (mode.equals("leak")) keep(kept, BLOCKS_PER_MIB / TICKS_PER_SECOND / 2);
      if (mode.equals("cache") && tick < ticks * 0.4) keep(kept, BLOCKS_PER_MIB / TICKS_PER_SECOND);
      long due = start + (tick + 1) * 1_000_000_000L / TICKS_PER_SECOND;
      Thread.sleep(Math.max(0, (due - System.nanoTime()) / 1_000_000));
    }
    System.out.println(kept.size() + sessions.length);
  }

  private static void keep(List<byte[]> kept, int blocks) {
    for (int i = 0; i < blocks; i++) kept.add(new byte[BLOCK]);
  }
}
