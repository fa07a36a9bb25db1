// The report as its readers use it, with the browser's own mouse, keyboard and touch.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import test from "node:test";
import { gunzipSync } from "node:zlib";
import {
  chartNamed,
  drawnStops,
  figures,
  goTo,
  hash,
  isFirefox,
  settled,
  summaryTexts,
  textOf,
  withReport,
} from "./browser.mjs";
import { gcconv, scratch, testdata } from "./program.mjs";

const PRESSURE = "jdk8/serial-pressure.log";
const LEAK = "service/g1-leak.log.gz";
const REQUESTS = ["requests/half.log.gz", "--from", "requests/half.jtl.gz"];
const sideOf = (name) =>
  [1, 2, 3, 4, 5].map((number) => `scenarios/release/${name}${number}.log.gz`);
const CHANGE = ["--base", ...sideOf("base"), "--new", ...sideOf("cand")];
const PHONE = { width: 360, height: 740, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };
const chromiumOnly = { skip: isFirefox };

const areaOf = async (title) => (await (await chartNamed(title)).$(".u-over")).boundingBox();
const timeRanges = (page) =>
  page.$$eval('.chart[aria-label*="zoom"]', (boxes) =>
    boxes.map(({ drawn: { plot } }) => `${plot.scales.x.min} ${plot.scales.x.max}`),
  );

async function click(page, text) {
  await (await page.$(`::-p-text(${text})`)).click();
  await settled();
}

async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await settled();
  }
}

async function dragAcross(page, title) {
  const { x, y, width } = await areaOf(title);
  await page.mouse.move(x + 0.3 * width, y + 60);
  await page.mouse.down();
  await page.mouse.move(x + 0.5 * width, y + 60, { steps: 3 });
  await page.mouse.up();
  await settled();
}

// Where the longest stop is on the screen.
const placeOfLongest = (chart) =>
  chart.evaluate(({ drawn: { plot, series } }) => {
    const { x, end, y } = series
      .flatMap(({ points }) => points)
      .reduce((a, b) => (b.y > a.y ? b : a));
    const { left, top } = plot.over.getBoundingClientRect();
    return [left + plot.valToPos((x + end) / 2, "x"), top + plot.valToPos(y, "y")];
  });

async function tipOfLongest(page) {
  await page.mouse.move(...(await placeOfLongest(await chartNamed("Pauses and other"))));
  return textOf(".tip:not([hidden])");
}

function writeLog(name, lines) {
  const file = path.join(scratch, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `${lines.join("\n")}\n`);
  return file;
}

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

test("links, Back and reload keep the run and the zoom", () =>
  withReport(["scenarios/fleet"], async (page) => {
    await click(page, "pod3.");
    assert.equal(await textOf("h1"), "scenarios/fleet/pod3.log.gz");
    const [whole] = await timeRanges(page);
    await dragAcross(page, "Heap");
    const [address, [zoomed]] = [await hash(), await timeRanges(page)];
    assert.match(address, /^#run=\d+&from=[\d.]+&to=[\d.]+$/);
    await page.reload();
    await settled();
    assert.deepEqual(
      [await textOf("h1"), (await timeRanges(page))[0]],
      ["scenarios/fleet/pod3.log.gz", zoomed],
    );
    await click(page, "Show the whole run");
    assert.equal((await timeRanges(page))[0], whole);
    const back = async () => {
      await page.evaluate(
        () =>
          new Promise((resolve) => {
            addEventListener("hashchange", () => resolve(), { once: true });
            history.back();
          }),
      );
      await settled();
    };
    await back();
    assert.equal((await timeRanges(page))[0], zoomed);
    await back();
    await back();
    assert.equal(await textOf("h1"), "12 runs");
    await goTo("run=99&from=x&to=-1");
    assert.equal(await textOf("h1"), "12 runs");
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

test("the keyboard reads points, zooms, moves and goes back", () =>
  withReport([PRESSURE], async (page) => {
    for (
      let presses = 0;
      !(await page.evaluate(() => document.activeElement.matches(".chart")));
      ++presses
    ) {
      assert.ok(presses < 30);
      await page.keyboard.press("Tab");
    }
    await press(page, "ArrowRight", "ArrowRight");
    assert.match(await textOf(".tip:not([hidden])"), /ms: Pause .*\n[^]*serial-pressure\.log:\d+/);
    await press(page, "+", "+");
    const zoomed = await hash();
    assert.match(zoomed, /from=/);
    await page.keyboard.down("Shift");
    await press(page, "ArrowRight");
    await page.keyboard.up("Shift");
    assert.notEqual(await hash(), zoomed);
    await press(page, "Escape");
    assert.equal(await hash(), "");
  }));

test("rules that are undecided for one reason share a row", () =>
  withReport(["fragments/jstat-jdk17-g1.txt"], async () => {
    const text = await textOf();
    assert.equal(text.match(/this input shows too little/g).length, 1);
    assert.match(text, /memory-leak, rising-heap, soft-references, /);
  }));

test("a finger zooms, and tips and tables fit a phone", chromiumOnly, async () => {
  await withReport(
    ["scenarios/slow-safepoints.log"],
    async (page) => {
      const chart = await chartNamed("Pauses and other");
      await chart.evaluate((box) => box.scrollIntoView({ block: "center" }));
      await page.touchscreen.tap(...(await placeOfLongest(chart)));
      const tip = await (await page.$(".tip:not([hidden])")).boundingBox();
      assert.ok(tip.x >= 0 && tip.x + tip.width <= PHONE.width);
      const { x, y } = await areaOf("Pauses and other");
      await page.touchscreen.touchStart(x + 40, y + 50);
      for (const across of [70, 100, 130]) await page.touchscreen.touchMove(x + across, y + 50);
      // A finger that lifts while it moves starts a fling, and the next tap then only stops that.
      await new Promise((resolve) => setTimeout(resolve, 300));
      await page.touchscreen.touchEnd();
      await settled();
      assert.match(await hash(), /from=/);
      await page.tap(".reset");
      await page.waitForFunction(() => location.hash === "");
      assert.ok(
        await page.$eval(".stop-list .scroll", (box) => box.scrollWidth <= box.clientWidth),
      );
    },
    PHONE,
  );
  for (const args of [["scenarios/fleet"], ["allocations/leak.jfr.gz"], REQUESTS, CHANGE]) {
    await withReport(
      args,
      async (page) => {
        assert.equal(
          await page.evaluate(() => document.documentElement.scrollWidth),
          PHONE.width,
          args[0],
        );
        const squeezed = await page.$$eval("td, dd", (cells) =>
          cells
            .filter((cell) => cell.innerText.length > 12 && cell.offsetWidth < 90)
            .map((cell) => cell.innerText),
        );
        assert.deepEqual(squeezed, []);
        assert.ok(
          await page.$$eval(".scroll", (boxes) =>
            boxes.every((box) => box.scrollHeight <= box.clientHeight + 1),
          ),
        );
      },
      PHONE,
    );
  }
});

test("axe-core finds nothing above minor, in light and dark", async () => {
  const axe = fs.readFileSync(
    createRequire(import.meta.url).resolve("axe-core/axe.min.js"),
    "utf8",
  );
  for (const [args, address] of [
    [["scenarios/fleet"], ""],
    [["allocations/leak.jfr.gz"], "from=1&to=2"],
    [REQUESTS, ""],
    [CHANGE, ""],
  ]) {
    await withReport(args, async (page) => {
      await goTo(address);
      await page.addScriptTag({ content: axe });
      for (const theme of ["light", "dark"]) {
        const { violations } = await page.evaluate(() =>
          globalThis.axe.run({ resultTypes: ["violations"] }),
        );
        const faults = violations
          .filter(({ impact }) => impact !== "minor")
          .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
        assert.deepEqual(faults, [], `${args[0]}, ${theme}`);
        await page.click("#theme");
      }
    });
  }
});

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

test("before and after has the verdicts of `compare`", () =>
  withReport(CHANGE, async (page) => {
    const { changes } = JSON.parse(
      gcconv("compare", ...CHANGE, "--format", "json", "--fail-if", "allocated_bytes<0"),
    );
    const shown = await page.$$eval("[aria-label=Changes] tbody tr", (rows) =>
      rows.map((row) => [
        row.querySelector("[data-metric]").dataset.metric,
        row.cells[1].textContent,
      ]),
    );
    assert.ok(shown.length > 10 && shown.some(([, verdict]) => verdict === "worse"));
    for (const [metric, verdict] of shown)
      assert.equal(verdict, changes.find((change) => change.metric === metric).verdict, metric);
    await click(page, "cand2.");
    assert.match(await textOf(".about"), /^After the change/);
  }));

test("the table of runs has the figures of `summary`, and sorts pod2 before pod10", () =>
  withReport(["scenarios/fleet"], async (page) => {
    await page.click(".runs th button");
    const names = await page.$$eval(".runs td:first-child", (cells) =>
      cells.map((cell) => cell.textContent),
    );
    assert.deepEqual(
      names,
      Array.from({ length: 12 }, (_, i) => `pod${i}.log.gz`),
    );
    const shown = Object.fromEntries(await figures(".runs tr:nth-child(11)"));
    assert.deepEqual([shown], summaryTexts(["scenarios/fleet/pod10.log.gz"], Object.keys(shown)));
  }));

const datedPause = (millis, id, length) =>
  `[${new Date(1773457200000 + millis).toISOString().replace("Z", "+0000")}][gc] GC(${id}) Pause Young (Allocation Failure) 9M->1M(40M) ${length}.000ms`;

test("the map shows which runs stopped together, and leads to them", () => {
  // Each has long pauses at times of its own. The first four also stop at 03:05:00.
  for (let pod = 0; pod < 8; ++pod) {
    const ends = Array.from({ length: 20 }, (_, i) => [
      1000 + i * 30000 + pod * 3100 + 2000,
      150,
    ]).concat(pod < 4 ? [[300900, 900]] : []);
    writeLog(
      `host/pod${pod}.log`,
      ends.sort(([a], [b]) => a - b).map(([end, length], id) => datedPause(end, id, length)),
    );
  }
  return withReport([path.join(scratch, "host")], async (page) => {
    assert.match(
      await textOf(".shared"),
      /^2026-03-14 03:05:00\.000 UTC: 4 of 8 runs, each for 900 ms or more\s+pod0.log, pod1.log, pod2.log, pod3.log$/,
    );
    await page.click(".shared a");
    await settled();
    await press(page, "Home");
    while (!(await textOf(".tip")).includes("900 ms")) await press(page, "ArrowRight");
    await press(page, "Enter");
    assert.match(await textOf("h1"), /pod[0-3]\.log$/);
    assert.ok((await drawnStops()).some(({ duration }) => duration === 900e6));
  });
});

test("of many runs, the hundred worst have a page", chromiumOnly, () => {
  const restarts = Array.from({ length: 3000 }, (_, run) => [
    "[0.005s][info][gc] Using Serial",
    `[2.000s][info][gc] GC(0) Pause Young (Allocation Failure) 9M->1M(40M) ${run % 30 === 7 ? 900 : 1}.0${String(run).padStart(4, "0")}ms`,
  ]);
  return withReport([writeLog("restarts.log", restarts.flat())], async (page, file) => {
    assert.ok(fs.statSync(file).size < 1.5e6);
    assert.match(await textOf(), /3,000 runs[^]*The 100 worst have a page/);
    assert.deepEqual(
      await page.$$eval(".runs tr:has(a) [data-metric=pause_max_ms]", (cells) =>
        cells.map((cell) => cell.textContent),
      ),
      Array(100).fill("900 ms"),
    );
  });
});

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

// A log with safepoints, in which every length, time and size varies at random.
function longLog(name, pauses, lengthOf) {
  let seed = 19;
  const random = (below) => Math.floor(((seed = (seed * 48271) % 2147483647) / 2147483647) * below);
  let time = 1;
  return writeLog(
    name,
    Array.from({ length: pauses }, (_, i) => {
      const [nanos, reach] = [lengthOf(i, random) * 1000, 20000 + random(100000)];
      time += 0.2 + random(200) / 1000;
      const [stamp, kind] = [`[${time.toFixed(3)}s]`, random(10) === 0 ? "Mixed" : "Normal"];
      const inside = nanos + 30000 + random(60000);
      return `${stamp}[gc] GC(${i}) Pause Young (${kind}) (G1 Evacuation Pause) ${700 + random(60)}M->${200 + random(60)}M(1024M) ${(nanos / 1e6).toFixed(3)}ms
${stamp}[safepoint] Safepoint "G1CollectForAllocation", Time since last: 1 ns, Reaching safepoint: ${reach} ns, At safepoint: ${inside} ns, Total: ${reach + inside} ns`;
    }),
  );
}

test("200,000 pauses are all there, in 3 MB", chromiumOnly, () => {
  const log = longLog("long.log", 200000, (_i, random) => 2000 + random(16000));
  return withReport([log], async (_page, file) => {
    assert.ok(fs.statSync(file).size < 3e6, `${fs.statSync(file).size} bytes`);
    assert.match(await textOf(".stop-list"), /of 200,000 stops/);
    await goTo("from=30000.1&to=30100");
    const shown = Object.fromEntries(await figures(".tiles"));
    assert.deepEqual(
      [shown],
      summaryTexts([log, "--since", "+30000.1s", "--until", "+30100s"], Object.keys(shown)),
    );
  });
});

test(
  "past that it keeps the longest, says so, and gives the command for the window",
  chromiumOnly,
  () => {
    // The 200 longest come in one burst, where thinning by time alone would keep one of them.
    const log = longLog(
      "longer.log",
      300000,
      (i, random) => (i >= 1e5 && i < 1e5 + 200 ? 50000 : 1000) + random(10000),
    );
    return withReport([log], async (page, file) => {
      assert.ok(fs.statSync(file).size < 3e6, `${fs.statSync(file).size} bytes`);
      assert.match(
        await textOf(".figures"),
        /Of 300,000 pauses this page holds the 200,000 longest/,
      );
      await goTo("from=29000&to=31000");
      assert.equal((await drawnStops()).filter(({ duration }) => duration >= 50e6).length, 200);
      assert.ok(
        (await textOf(".figures")).includes(
          `gcconv report ${log} --since +29000s --until +31000s -o window.html`,
        ),
      );
      assert.equal(await page.$(".tiles [data-metric=pauses]"), null);
    });
  },
);
