import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.zip.GZIPOutputStream;

/**
 * Jackson's trees, packed by zlib on a worker thread. The fault `streams` keeps one stream in five
 * open, with zlib's memory. `threads` starts a pool for one request in fifty, and never ends it.
 */
class Archives extends Jackson {
  private final List<OutputStream> open = new ArrayList<>();
  private final ExecutorService shared = Executors.newFixedThreadPool(2);

  void serve(int key) throws Exception {
    super.serve(key);
    byte[] text = result.toString().substring(0, 2000).getBytes();
    ExecutorService pool = has("threads") && key % 50 == 0 ? Executors.newFixedThreadPool(1) : shared;
    pool.submit(() -> {
      OutputStream packed = new GZIPOutputStream(new ByteArrayOutputStream());
      packed.write(text);
      if (has("streams") && key % 5 == 0) return open.add(packed);
      packed.close();
      return true;
    }).get();
  }
}
