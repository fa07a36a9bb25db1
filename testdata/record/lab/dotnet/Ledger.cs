// A job that keeps accounts in a DataSet, and queries and compresses them: Ledger SECONDS [STATEMENTS]
// With STATEMENTS it does not rest, and ends after that many.
using System;
using System.Data;
using System.Diagnostics;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Threading;

static class Ledger {
  static void Main(string[] args) {
    var random = new Random(1);
    var table = new DataTable("entries");
    table.PrimaryKey = [table.Columns.Add("id", typeof(int))];
    table.Columns.Add("account", typeof(string));
    table.Columns.Add("amount", typeof(decimal));
    for (int id = 0; id < 200_000; id++) table.Rows.Add(id, $"account {id % 5000}", random.Next(1000));
    table.AcceptChanges();
    long left = args.Length > 1 ? long.Parse(args[1]) : long.MaxValue;
    for (var clock = Stopwatch.StartNew(); clock.Elapsed.TotalSeconds < double.Parse(args[0]) && left-- > 0;) {
      if (args.Length == 1) Thread.Sleep(5);
      DataTable statement = table.Clone();
      foreach (int id in Enumerable.Range(random.Next(199_000), 200)) statement.ImportRow(table.Rows.Find(id));
      using var packed = new GZipStream(new MemoryStream(), CompressionLevel.Fastest);
      statement.WriteXml(packed);
      DataRow changed = table.Rows.Find(random.Next(200_000));
      changed["amount"] = statement.Compute("sum(amount)", "amount > 900") as decimal? ?? 0;
      changed.AcceptChanges();
    }
  }
}
