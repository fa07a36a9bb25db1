// What a run's page says beside its stops: leaks, heap sizes, allocation and requests.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { gunzipSync } from "node:zlib";
import { chartNamed, drawnStops, figures, settled, textOf, withReport } from "./browser.mjs";
import { attempt, gcconv, testdata } from "./program.mjs";
import {
  cellsOf,
  LEAK,
  pointsOf,
  press,
  PRESSURE,
  REQUESTS,
  timeRanges,
  writeLog,
} from "./reader.mjs";

test("a leak has its projection, and the heap sizes of `size`", () =>
  withReport([LEAK], async () => {
    const [, left] = gcconv("diagnose", LEAK, "--format", "json").match(
      /is full ([\d.]+ \w+) after/,
    );
    assert.ok(await chartNamed("Where the leak"));
    assert.ok((await textOf()).includes(`the heap is full ${left} after`));
    const { flags } = JSON.parse(gcconv("size", LEAK, "--format", "json")).sizes.find(
      ({ recommended }) => recommended,
    );
    assert.match(
      await textOf(),
      new RegExp(`still growing.*\\s+For a run no longer than this one, use ${flags.join(" ")}`),
    );
  }));

test("the flame graph has the weights of `allocations`, and widens by keyboard", () =>
  withReport(["allocations/leak.jfr.gz"], async (page) => {
    const heaviest = JSON.parse(
      gcconv("allocations", "allocations/leak.jfr.gz", "--by", "type", "--format", "json"),
    ).allocations[0];
    const share = await page.$$eval(
      ".flame .type",
      (boxes, type) =>
        boxes
          .filter((box) => box.ariaLabel.startsWith(`${type}:`))
          .reduce((sum, box) => sum + parseFloat(box.style.width), 0),
      heaviest.type,
    );
    assert.ok(Math.abs(share - heaviest.share_pct) < 2, `${share} against ${heaviest.share_pct}`);
    await page.focus('.flame [tabindex="0"]');
    await press(page, ...Array(12).fill("ArrowDown"));
    const widthOfFocused = () => page.evaluate(() => document.activeElement.style.width);
    assert.notEqual(await widthOfFocused(), "100%");
    await press(page, "Enter");
    assert.equal(await widthOfFocused(), "100%");
  }));

test("requests stand over the stops that `requests` blames", () =>
  withReport(REQUESTS, async () => {
    const [row] = JSON.parse(gcconv("requests", ...REQUESTS, "--format", "json")).runs;
    assert.ok((await textOf()).includes(row.verdict));
    const series = await (
      await chartNamed("Requests over")
    ).evaluate(({ drawn }) =>
      drawn.series.map(({ points }) => points.map(({ x, end }) => [x, end])),
    );
    assert.deepEqual(
      [series.flat().length, series[1].length + series[2].length, series[2].length],
      [row.requests, row.slow_requests, row.slow_explained],
    );
    const stops = await drawnStops();
    assert.ok(
      series[2].every(([from, to]) =>
        stops.some(({ start, duration }) => start < to && start + duration > from),
      ),
    );
  }));

test("a leak's link shows all of the rise, with its floors and its line", () =>
  withReport(
    [LEAK],
    async (page) => {
      const floors = JSON.parse(gcconv("convert", LEAK, "--to", "json", "--table", "floors")).rows;
      assert.deepEqual(
        (await pointsOf("Heap", "floor")).map(([, bytes]) => bytes),
        floors.map((floor) => floor.live_bytes),
      );
      const line = await pointsOf("Heap", "live set");
      await page.click(".finding a");
      await settled();
      const [from, to] = (await timeRanges(page))[0].split(" ").map(Number);
      assert.ok(from > 0 && from < line[0][0] && line[1][0] < to);
      assert.match(await page.evaluate(() => document.activeElement.ariaLabel), /^Heap/);
      await press(page, "+", "+");
      assert.deepEqual(await pointsOf("Heap", "live set"), line);
    },
    { width: 1200, height: 700 },
  ));

test("what holds the survivors is there, with the doubts of `allocations --retained`", async () => {
  await withReport(["allocations/jdk25-roots.jfr.gz"], async (page) => {
    assert.deepEqual((await cellsOf(page, "[aria-label=Holders] td")).slice(0, 2), [
      "Sessions.ALL",
      "91",
    ]);
  });
  const { stderr } = attempt("allocations", "--retained", "allocations/jdk8-lost.jfr.gz");
  const doubts = stderr
    .trim()
    .split("\n")
    .map((line) => line.replace(/^.*?\.gz: ./, "").replaceAll("`", ""));
  assert.ok(doubts[0]);
  await withReport(["allocations/jdk8-lost.jfr.gz"], async () => {
    for (const doubt of doubts) assert.ok((await textOf()).includes(doubt), doubt);
  });
});

test("a concurrent cycle's size before is drawn at its start", () =>
  withReport(
    [
      writeLog("concurrent.log", [
        "[0.010s][info][gc] Using The Z Garbage Collector",
        "[1.000s][info][gc] GC(0) Major Collection (Warmup)",
        "[2.000s][info][gc] GC(1) Minor Collection (Allocation Rate)",
        "[2.100s][info][gc] GC(1) Minor Collection (Allocation Rate) 64M(100%)->60M(94%) 0.100s",
        "[3.000s][info][gc] GC(0) Major Collection (Warmup) 22M(34%)->52M(81%) 2.000s",
      ]),
    ],
    async () => {
      assert.deepEqual(await pointsOf("Heap", "before"), [
        [0.99e9, 22 * 2 ** 20],
        [1.99e9, 64 * 2 ** 20],
      ]);
    },
  ));

test("what Go allocated before its first cycle makes no spike", () => {
  // It allocates 500 MiB in the first 10 s, and then 50 MiB a second.
  const cycle = (number) =>
    `gc ${number} @${9 + number}.000s 1%: 0.01+100+0.01 ms clock, 0.02+1/50/50+0.02 ms cpu, 495->500->450 MB, 500 MB goal, 0 MB stacks, 0 MB globals, 2 P`;
  return withReport([writeLog("go.log", [1, 2, 3, 4, 5].map(cycle))], async () => {
    assert.deepEqual(
      new Set(
        (await pointsOf("Allocation", "allocated")).map(([, rate]) => Math.round(rate / 2 ** 20)),
      ),
      new Set([50]),
    );
  });
});

test("no rate is drawn for a time whose collections are missing", () => {
  const line = (id) =>
    `[${id + 1}.000s][info][gc] GC(${id}) Pause Young (Allocation Failure) 9M->1M(40M) 2.000ms`;
  return withReport([writeLog("hole.log", [0, 1, 2, 3, 20, 21, 22].map(line))], async () => {
    const rates = (await pointsOf("Allocation", "allocated")).map(
      ([, rate]) => rate && Math.round(rate / 2 ** 20),
    );
    assert.deepEqual(rates, [8, 8, 8, 8, null, 8, 8, 8]);
  });
});

test("under GOMEMLIMIT the live heap has one peak, and each heap names the limit", () =>
  withReport(["runtimes/go-memory-limit.before.log.gz"], async (page) => {
    const { heap_after_max_bytes: peak } = Object.fromEntries(await figures(".tiles"));
    const peaks = [...(await textOf()).matchAll(/live heap \D+([\d.]+ MiB)/g)].map(
      ([, size]) => size,
    );
    assert.deepEqual(new Set(peaks), new Set([peak]));
    assert.match(await textOf(".tiles"), /Live set at the end/);
    const settings = await cellsOf(page, '[aria-label="Heap sizes"] td:last-child');
    assert.ok(
      settings.length >= 3 && settings.every((text) => /^GOGC=\d+ GOMEMLIMIT=\d+MiB$/.test(text)),
      settings.join(),
    );
  }));

test("generic names of .NET are parted only outside their brackets", () =>
  withReport([PRESSURE], async (page) => {
    const shortened = await page.evaluate(async () => {
      const { shortCodeName } = await import("names.js");
      return [
        shortCodeName(
          "System.Collections.Generic.Dictionary`2[System.__Canon,System.Int32].Resize",
          2,
        ),
        shortCodeName("System.Func`2[Shop.Cart,System.Collections.Generic.List`1[Shop.Item]][]", 1),
        shortCodeName("Shop.Orders.Cart..ctor", 2),
        shortCodeName("java.util.ArrayList.<init>", 2),
      ];
    });
    assert.deepEqual(shortened, [
      "Dictionary`2[__Canon,Int32].Resize",
      "Func`2[Cart,List`1[Item]][]",
      "Cart..ctor",
      "ArrayList.<init>",
    ]);
  }));

test("the slowest requests are listed, and follow the zoom", () =>
  withReport(REQUESTS, async (page) => {
    const [titles, ...rows] = gunzipSync(fs.readFileSync(path.join(testdata, REQUESTS[2])))
      .toString()
      .trim()
      .split("\n")
      .map((line) => line.split(","));
    const slow = rows
      .map((row) => Number(row[titles.indexOf("elapsed")]))
      .filter((millis) => millis >= 100)
      .sort((a, b) => b - a);
    assert.deepEqual(
      await cellsOf(page, ".request-list td:first-child"),
      slow.slice(0, 8).map((millis) => `${millis} ms`),
    );
    assert.match(await textOf(".request-list"), new RegExp(`of ${slow.length} slow requests`));
    await page.click(".request-list a");
    await settled();
    assert.ok(
      Number((await textOf(".request-list")).match(/(\d+) slow request/)[1]) < slow.length / 2,
    );
  }));
