// Sends Shop requests at a fixed pace, and prints what its users would have seen: Load ADDRESS SECONDS PER_SECOND
// A request's time counts from when it was due, so a backlog shows. The first quarter of the run is warm-up.
using System;
using System.Collections.Concurrent;
using System.Diagnostics;
using System.Linq;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;

static class Load {
  static void Main(string[] args) {
    var client = new HttpClient(new SocketsHttpHandler { UseProxy = false }) { BaseAddress = new Uri(args[0]) };
    double seconds = double.Parse(args[1]), pace = double.Parse(args[2]);
    var millis = new ConcurrentBag<double>();
    var clock = Stopwatch.StartNew();
    long sent = 0;
    async Task Ask() {
      while (clock.Elapsed.TotalSeconds < seconds) {
        double due = Interlocked.Increment(ref sent) / pace;
        await Task.Delay(TimeSpan.FromSeconds(Math.Max(due - clock.Elapsed.TotalSeconds, 0)));
        using HttpResponseMessage answer = await client.GetAsync("/price");
        double now = clock.Elapsed.TotalSeconds;
        if (answer.IsSuccessStatusCode && now >= seconds / 4) millis.Add(1000 * (now - due));
      }
    }
    Task.WaitAll(Enumerable.Range(0, 16).Select(_ => Ask()).ToArray());
    double[] sorted = millis.Order().ToArray();
    Console.WriteLine($"{{\"requests_per_s\": {sorted.Length / (0.75 * seconds):F0}, " +
                      $"\"p99_ms\": {sorted[(int)(0.99 * sorted.Length)]:F1}, \"max_ms\": {sorted[^1]:F1} }}");
    client.GetAsync("/stop").Wait();
  }
}
