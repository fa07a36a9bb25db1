// A worker that parses news feeds and keeps an index of the latest: Feeds SECONDS
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Text.RegularExpressions;
using System.Threading;
using System.Xml.Linq;

static class Feeds {
  static void Main(string[] args) {
    var random = new Random(1);
    var latest = new Dictionary<string, string>();
    string Words(int count) => string.Join(' ', Enumerable.Range(0, count).Select(_ => $"word{random.Next(50_000)}"));
    for (var clock = Stopwatch.StartNew(); clock.Elapsed.TotalSeconds < double.Parse(args[0]); Thread.Sleep(5)) {
      var items = Enumerable.Range(0, 20).Select(_ => new XElement("item", new XElement("title", Words(4)), Words(60)));
      foreach (XElement item in XDocument.Parse(new XElement("feed", items).ToString()).Descendants("item")) {
        Match rare = Regex.Matches(item.Value, @"word\d+").MaxBy(word => word.Value.GetHashCode() % 1000);
        latest.TryAdd(rare.Value, item.Element("title").Value);
      }
    }
  }
}
