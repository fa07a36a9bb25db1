// For each number that it reads, allocates that many MiB and prints its collections so far. A negative one is kept.
using System;

static class Counted {
  static byte[] last;
  static object[] kept;

  static void Main() {
    for (string line; (line = Console.ReadLine()) != null;) {
      int mebibytes = int.Parse(line);
      for (int i = 0; i < Math.Abs(mebibytes) * 256; i++) {
        last = new byte[4096];
        if (mebibytes < 0) kept = [last, kept];
      }
      GC.Collect();
      Console.WriteLine(GC.CollectionCount(0));
    }
  }
}
