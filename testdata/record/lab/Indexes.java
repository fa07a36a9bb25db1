import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheBuilder;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.dircache.DirCacheIterator;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.treewalk.TreeWalk;

/** The indexes of work trees in JGit, whose files are listed. */
class Indexes extends Program {
  private final Map<Integer, DirCache> indexes = new HashMap<>();

  void keep(int key) {
    DirCache index = DirCache.newInCore();
    DirCacheBuilder builder = index.builder();
    for (int i = 0; i < 100; i++) {
      DirCacheEntry file = new DirCacheEntry("src/part" + i % 5 + "/" + words(25) + i);
      file.setFileMode(FileMode.REGULAR_FILE);
      builder.add(file);
    }
    builder.finish();
    indexes.put(key, index);
  }

  void drop(int key) {
    indexes.remove(key);
  }

  void serve(int key) throws IOException {
    StringBuilder listing = new StringBuilder();
    try (TreeWalk walk = new TreeWalk((ObjectReader) null)) {
      walk.addTree(new DirCacheIterator(indexes.get(key)));
      walk.setRecursive(true);
      while (walk.next()) listing.append(walk.getPathString());
    }
    result = listing.toString();
  }
}
