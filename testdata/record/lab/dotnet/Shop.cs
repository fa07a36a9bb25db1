// An ASP.NET Core service that prices orders, with one fault or none: Shop FAULT CATALOG_MIB
// It prints its address, and ends at a request for /stop.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text.Json;
using System.Threading;
using Microsoft.AspNetCore.Builder;
using Microsoft.Extensions.Logging;

record Product(int Id, string Name, string[] Tags, double Price);
record Order(long Id, List<Product> Lines);

class Receipt(byte[] text) {
  readonly byte[] text = text;

  ~Receipt() {
    Thread.Sleep(text.Length > 0 ? 2 : 0);
  }
}

static class Shop {
  const int ProductsPerMiB = 4400;
  static Product[] catalog;
  static string fault;
  static long served;
  static readonly ConcurrentDictionary<long, Order> Seen = new();
  static readonly Order[] Recent = new Order[4000];
  static readonly GCHandle[] Pinned = new GCHandle[3000];

  static Product Make(int id) => new(id, $"Product number {id}", [$"size-{id % 9}", $"colour-{id % 31}"], id % 500);

  static string Price() {
    long number = Interlocked.Increment(ref served);
    var lines = Enumerable.Range(0, 60).Select(_ => catalog[Random.Shared.Next(catalog.Length)]).ToList();
    Order order = JsonSerializer.Deserialize<Order>(JsonSerializer.Serialize(new Order(number, lines)));
    catalog[number * 7919 % catalog.Length] = order.Lines[0];
    Misbehave(number, order);
    return JsonSerializer.Serialize(order.Lines.GroupBy(line => line.Tags[0]).Select(same => same.Sum(line => line.Price)));
  }

  static void Misbehave(long number, Order order) {
    switch (fault) {
      case "leak":
        Seen[number] = order;
        break;
      case "recent":
        Recent[number % Recent.Length] = order;
        break;
      case "finalizers":
        for (int i = 0; i < 10; i++) _ = new Receipt(new byte[1000]);
        break;
      case "collect" when number % 1000 == 0:
        GC.Collect();
        break;
      case "pins":
        lock (Pinned) {
          ref GCHandle slot = ref Pinned[number % Pinned.Length];
          if (slot.IsAllocated) slot.Free();
          slot = GCHandle.Alloc(new byte[256], GCHandleType.Pinned);
        }
        break;
      case "buffers" when number % 4 == 0:
        JsonSerializer.SerializeToUtf8Bytes(order).CopyTo(new byte[400_000], 0);
        break;
    }
  }

  static void Main(string[] args) {
    fault = args[0];
    catalog = Enumerable.Range(0, int.Parse(args[1]) * ProductsPerMiB).Select(Make).ToArray();
    WebApplicationBuilder builder = WebApplication.CreateBuilder();
    builder.Logging.ClearProviders();
    WebApplication app = builder.Build();
    app.MapGet("/price", Price);
    app.MapGet("/stop", app.Lifetime.StopApplication);
    app.Lifetime.ApplicationStarted.Register(() => Console.WriteLine(app.Urls.First()));
    app.Run("http://127.0.0.1:0");
  }
}
