import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import org.jsoup.nodes.Element;

/**
 * Guava caches each page that jsoup has prepared. The fault `soft` bounds the cache only by soft
 * references. With `large`, it is so large that all new pages survive a young collection.
 */
class Previews extends Pages {
  private final Cache<Long, Object> previews =
      (has("soft") ? CacheBuilder.newBuilder().softValues() : CacheBuilder.newBuilder().maximumSize(has("large") ? 10_000 : 500)).build();

  void serve(int key) {
    Element preview = pages.get(key).clone();
    preview.select("a").remove();
    previews.put(System.nanoTime(), preview);
  }
}
