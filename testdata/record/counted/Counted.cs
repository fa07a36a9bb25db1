// For each number that it reads, allocates that many MiB and prints its collections so far.
using System;

static class Counted {
  static byte[] last;

  static void Main() {
    for (string line; (line = Console.ReadLine()) != null;) {
      for (int i = 0; i < int.Parse(line) * 256; i++) last = new byte[4096];
      GC.Collect();
      Console.WriteLine(GC.CollectionCount(0));
    }
  }
}
