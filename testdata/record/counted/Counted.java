import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/** For each number that it reads, allocates that many MiB and prints its collections so far. A negative one is kept. */
public class Counted {
  static final List<byte[]> kept = new ArrayList<>();
  static byte[] last;

  public static void main(String[] arguments) throws Exception {
    List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null;) {
      int mebibytes = Integer.parseInt(line);
      for (int i = 0; i < Math.abs(mebibytes) * 256; i++) {
        last = new byte[4096];
        if (mebibytes < 0) kept.add(last);
      }
      long collections = 0;
      for (GarbageCollectorMXBean collector : collectors) collections += collector.getCollectionCount();
      System.out.println(collections);
    }
  }
}
