// A run's stops and figures, as its readers use them.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { gunzipSync } from "node:zlib";
import {
  chartNamed,
  drawnStops,
  figures,
  goTo,
  settled,
  summaryTexts,
  textOf,
  withReport,
} from "./browser.mjs";
import { gcconv, testdata } from "./program.mjs";
import {
  areaOf,
  dragAcross,
  LEAK,
  PRESSURE,
  REQUESTS,
  timeRanges,
  tipOfLongest,
  writeLog,
} from "./reader.mjs";

test("the longest pauses are on the chart, also after a zoom and a reset on another", () =>
  withReport([PRESSURE], async (page) => {
    // As the log has them: grep -c 'real=' gives 44, and the longest took 0.190 s.
    const assertAllThere = async () => {
      const drawn = (await drawnStops()).filter(({ visible }) => visible);
      assert.equal(drawn.length, 44);
      assert.equal(Math.round(Math.max(...drawn.map(({ duration }) => duration)) / 1e6), 190);
    };
    await assertAllThere();
    const [whole] = await timeRanges(page);
    await dragAcross(page, "Heap");
    const zoomed = new Set(await timeRanges(page));
    assert.ok(zoomed.size === 1 && !zoomed.has(whole), [...zoomed].join());
    const { x, y } = await areaOf("Heap");
    await page.mouse.click(x + 300, y + 60, { count: 2 });
    await settled();
    await assertAllThere();
  }));

test("each stall is drawn once", () =>
  withReport(["scenarios/zgc-stalls.log.gz"], async () => {
    const log = gunzipSync(
      fs.readFileSync(path.join(testdata, "scenarios/zgc-stalls.log.gz")),
    ).toString();
    assert.equal(
      (await drawnStops()).filter(({ label }) => label === "stall").length,
      log.match(/\] (Allocation|Relocation) Stall \(.*ms$/gm).length,
    );
  }));

test("the command under a zoom gives its figures, also in a report on a window", () =>
  withReport([LEAK, "--since", "+10.0005s"], async (page) => {
    await dragAcross(page, "Pauses and other");
    const [, name, ...args] = (await textOf(".figures code")).split(" ");
    const shown = Object.fromEntries(await figures(".tiles"));
    assert.equal(name, "summary");
    assert.ok(Object.keys(shown).length >= 9 && shown.pauses > 10);
    assert.deepEqual([shown], summaryTexts(args, Object.keys(shown)));
    const counted = await (
      await chartNamed("Pauses by length")
    ).evaluate(({ drawn }) => drawn.series[0].points.reduce((sum, { y }) => sum + y, 0));
    assert.equal(String(counted), shown.pauses);
    const [longest] = JSON.parse(gcconv("top", ...args, "--format", "json")).stops;
    assert.match(await textOf(".stop-list tbody tr"), new RegExp(`:${longest.line}$`));
  }));

test("the leading cause comes first, and its time takes the charts there", () =>
  withReport(
    [REQUESTS[0]],
    async (page) => {
      const [cause] = JSON.parse(gcconv("diagnose", REQUESTS[0], "--format", "json")).findings;
      assert.ok((await textOf(".finding")).includes(cause.message.split(". ")[0]));
      await page.click(".finding a");
      await settled();
      assert.match(await textOf(".zoom-bar"), /Zoomed/);
      const [stop] = (await drawnStops()).sort((a, b) => b.duration - a.duration);
      assert.equal(stop.duration, 1876572200); // the time for which the log says that threads were stopped
      assert.ok(await page.evaluate(() => scrollY > 0 && document.activeElement.matches(".chart")));
    },
    { width: 1200, height: 700 },
  ));

test("rules that are undecided for one reason share a row", () =>
  withReport(["fragments/jstat-jdk17-g1.txt"], async () => {
    const text = await textOf();
    assert.equal(text.match(/this input shows too little/g).length, 1);
    assert.match(text, /memory-leak, rising-heap, soft-references, /);
  }));

test("a tip names the file of a rotated set, and the time to safepoint", async () => {
  await withReport(["unified/jdk21-g1-rotated"], async (page) => {
    const [, name, line] = (await tipOfLongest(page)).match(/(gc\.log[.\d]*):(\d+)/);
    assert.match(
      fs.readFileSync(path.join(testdata, "unified/jdk21-g1-rotated", name), "utf8").split("\n")[
        line - 1
      ],
      /Pause|Safepoint/,
    );
    await goTo("from=0.1&to=0.2");
    assert.equal(
      await textOf(".figures code"),
      "gcconv summary unified/jdk21-g1-rotated/gc.log{,.0,.1,.2,.3} --since +0.1s --until +0.2s",
    );
  });
  await withReport(["scenarios/slow-safepoints.log"], async (page) => {
    assert.match(await tipOfLongest(page), /^[\d.]+ m?s: Time to safepoint\n/);
    assert.match(await textOf(".tiles"), /Stopped, in all[^]*Longest stop/);
  });
});

test("a zoom's command names only the files that were read, and how", () =>
  withReport(
    [
      ...[1, 2].map((number) => `unified/jdk21-g1-rotated/gc.log.${number}`),
      "--input-format",
      "hotspot-unified",
    ],
    async () => {
      await goTo("from=0.1&to=0.2");
      assert.match(
        await textOf(".figures code"),
        /gc\.log\.\{1,2\} --input-format=hotspot-unified --since/,
      );
    },
  ));

test("the stopped time is the part in view, also in a log of safepoints only", () =>
  withReport(
    [
      writeLog(
        "safepoints.log",
        [2, 12, 22].map(
          (end) =>
            `[${end}.000s][safepoint] Safepoint "ThreadDump", Time since last: 8000000000 ns, Reaching safepoint: 0 ns, At safepoint: 2000000000 ns, Total: 2000000000 ns`,
        ),
      ),
    ],
    async () => {
      await goTo("from=10.5&to=15.5");
      assert.match(await textOf(".tile"), /Stopped, in all\s+30(\.0)?%\s+1\.50 s/);
    },
  ));

test("nothing is said of a time that the log lacks", () => {
  const pause = (second) =>
    `[${second}.000s][gc] GC(${second}) Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(40M) 5.000ms`;
  const files = [
    writeLog("holed.log.0", [1, 2, 3].map(pause)),
    writeLog("holed.log.2", [51, 52, 53].map(pause)),
  ];
  return withReport(files, async (page) => {
    await goTo("from=20&to=30");
    assert.match(await textOf(".figures"), /missing from the log/);
    assert.equal(await page.$(".tile"), null);
    assert.doesNotMatch(await textOf(".over-time"), /no stop|0 stops/);
  });
});

test("figures are bounds where collections are missing, and only there", () => {
  const line = (id) =>
    `[${id + 1}.000s][info][gc] GC(${id}) Pause Young (Allocation Failure) 9M->1M(40M) 2.000ms`;
  return withReport([writeLog("skipped.log", [0, 1, 2, 3, 20, 21].map(line))], async () => {
    assert.match(await textOf(".tiles"), /Pauses\s+at least 6/);
    assert.match(await textOf(".figures"), /16 collections are missing/);
    assert.match(await textOf(".findings"), /too little to rule any out/);
    await goTo("from=0&to=2.5");
    assert.match(await textOf(".tiles"), /Pauses\s+3/);
    assert.doesNotMatch(await textOf(".figures"), /at least|missing/);
  });
});

test("a report on a window does not speak for the whole run", () =>
  withReport(["scenarios/healthy.log", "--since", "+2s"], async () => {
    assert.match(await textOf(".about"), /only that window/);
    assert.doesNotMatch(await textOf(), /whole run/);
  }));

test("the header, the findings and the charts are in the log's zone", () =>
  withReport(
    [
      writeLog(
        "zone.log",
        [1, 9].map(
          (second) =>
            `[2026-03-14T03:11:0${second}.500+0530][gc] GC(${second}) Pause Full (System.gc()) 9M->1M(40M) 500.000ms`,
        ),
      ),
    ],
    async (page) => {
      assert.match(await textOf(".about"), /from 2026-03-14 03:11:01\.000 \+0530/);
      assert.match(await textOf(".finding a"), /03:11:0.\.000 \+0530/);
      assert.match(await tipOfLongest(page), /03:11:0.\.000 \+0530/);
      assert.doesNotMatch(await textOf(), /UTC/);
    },
  ));

test("a .NET page has .NET's words, and agrees with itself", () =>
  withReport(["dotnet/net8-server-background.v6.nettrace"], async () => {
    const text = await textOf();
    assert.match(text, /1 blocking gen2 \(1 announced as background\)/);
    assert.match(text, /gen0 before GC/);
    assert.doesNotMatch(text, /0 blocking|(?<!-)\b(young|full)\b/);
    assert.deepEqual(
      new Set((await drawnStops()).map(({ label }) => label)),
      new Set([
        "gen0",
        "gen1",
        "background gen2",
        "gen0 and background gen2",
        "blocking gen2",
        "safepoint",
      ]),
    );
  }));

test("JFR's phases have evacuation", () =>
  withReport(["jfr/jdk21-g1-churn.jfr"], async () => {
    assert.match(await textOf('[aria-label="Time by phase"] tbody tr'), /^Evacuation/);
  }));

test("markup in the input stays text", () => {
  const cause = "</script><img src=x onerror=console.log`1`>";
  return withReport(
    [writeLog("<b>.log", [`[1.000s][info][gc] GC(0) Pause Young (${cause}) 9M->1M(40M) 1.000ms`])],
    async (page) => {
      assert.equal(await page.$("img, b"), null);
      assert.ok((await textOf()).includes(cause));
    },
  );
});

test("a name cannot reverse the text", () => {
  const line = "[1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 9M->1M(40M) 1.000ms";
  return withReport([writeLog("a\u202egol.exe", [line])], async () => {
    const text = await textOf();
    assert.ok(text.includes("a\\u202egol.exe") && !text.includes("\u202e"));
  });
});

test("stalls and pauses that reach into a zoom are not said to be none", async () => {
  const stall = (thread) => `[5.000s][info][gc] Allocation Stall (${thread}) 3000.000ms`;
  const cycle = (id, end) =>
    `[${end}.000s][info][gc] GC(${id}) Garbage Collection (Allocation Stall) 64M(100%)->20M(31%)`;
  await withReport(
    [
      writeLog("stalls.log", [
        "[0.010s][info][gc] Using The Z Garbage Collector",
        cycle(0, 1),
        ...["a", "b", "c"].map(stall),
        cycle(1, 6),
      ]),
    ],
    async () => {
      await goTo("from=3&to=4");
      assert.match(await textOf(".tiles"), /Allocation stalls\s+3 in view\s+3 began earlier/);
    },
  );
  await withReport(
    [
      writeLog(
        "full.log",
        [1, 9].map(
          (end, id) =>
            `[${end}.000s][info][gc] GC(${id}) Pause Full (System.gc()) 9M->1M(40M) ${end}00.000ms`,
        ),
      ),
    ],
    async () => {
      await goTo("from=7.5&to=7.8");
      assert.match(await textOf(".tiles"), /Longest stop\s+900 ms\s+Pauses\s+1 in view/);
    },
  );
});

test("a stop that is not for GC has no throughput of 100% beside it", () =>
  withReport(["scenarios/slow-safepoints.log"], async () => {
    const [{ start, duration }] = (await drawnStops()).sort((a, b) => b.duration - a.duration);
    await goTo(`from=${(start + duration * 0.2) / 1e9}&to=${(start + duration * 0.6) / 1e9}`);
    assert.match(await textOf(".tile"), /Stopped, in all\s+100%[^]*\s0% in GC pauses/);
    assert.doesNotMatch(await textOf(".tiles"), /throughput/);
  }));
