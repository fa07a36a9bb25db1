// The first page of a report on a fleet, and of one on before and after.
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
  hash,
  settled,
  summaryTexts,
  textOf,
  withPage,
  withReport,
} from "./browser.mjs";
import { attempt, gcconv, scratch, testdata } from "./program.mjs";
import {
  cellsOf,
  CHANGE,
  chromiumOnly,
  click,
  goBack,
  press,
  LEAK,
  sideOf,
  writeLog,
} from "./reader.mjs";

test("before and after has the verdicts of `compare`", () =>
  withReport(CHANGE, async (page) => {
    const { changes } = JSON.parse(
      gcconv("compare", ...CHANGE, "--format", "json", "--fail-if", "allocated_bytes<0"),
    );
    const shown = await page.$$eval("[aria-label=Changes] tbody tr", (rows) =>
      rows.map((row) => [
        row.querySelector("[data-metric]").dataset.metric,
        row.querySelector(".badge").textContent,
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
    assert.match(await textOf(), /3,000 runs[^]*The first 100 of those have a page/);
    await click(page, "Show more");
    assert.deepEqual(
      await page.$$eval(".runs tr:has(a) [data-metric=pause_max_ms]", (cells) =>
        cells.map((cell) => cell.textContent),
      ),
      Array(100).fill("900 ms"),
    );
  });
});

const namesInTable = (page) => cellsOf(page, ".runs td:first-child");

test("runs that ran out come first, then leaks, then those that lost the most time", () => {
  // By their names and by their leading findings' severity, they would be in another order.
  const inNeed = [
    "runtimes/node-old-space.before.log.gz",
    "service/g1-leak.log.gz",
    "jdk8/serial-pressure.log",
    "jdk8/cms-failure.log",
    "service/g1-steady.log.gz",
  ];
  return withReport(inNeed.toSorted(), async (page) => {
    assert.deepEqual(await namesInTable(page), inNeed);
    const diagnosis = gcconv("diagnose", ...inNeed.toSorted());
    const named = [...new Set([...diagnosis.matchAll(/such as (\S+)/g)].map(([, name]) => name))];
    assert.deepEqual(named.slice(0, 3), inNeed.slice(0, 3));
    const tally = await textOf(".findings .message");
    assert.match(
      tally,
      /^1 run ran out of memory or was killed\. 1 run may run out of memory\. Of 5 runs, 3 critical/,
    );
    assert.ok(diagnosis.replaceAll("\n", " ").startsWith(tally));
  });
});

test("one leak among 120 slower runs has a page", chromiumOnly, () => {
  const folder = path.join(scratch, "copies");
  fs.mkdirSync(folder);
  for (let copy = 0; copy < 120; ++copy)
    fs.copyFileSync(
      path.join(testdata, "scenarios/fleet/pod7.log.gz"),
      path.join(folder, `pod${copy}.log.gz`),
    );
  fs.copyFileSync(
    path.join(testdata, "scenarios/fleet/pod3.log.gz"),
    path.join(folder, "the-last.log.gz"),
  );
  return withReport([folder], async (page) => {
    assert.equal((await cellsOf(page, ".counts a"))[0], "memory-leak in 1");
    await page.click(".runs td a");
    await settled();
    assert.match(await textOf("h1"), /the-last/);
  });
});

test("the counts of findings filter the table, also by a finding that does not lead", () =>
  withReport(["scenarios/fleet"], async (page) => {
    const { findings } = JSON.parse(gcconv("diagnose", "scenarios/fleet", "--format", "json"));
    const having = (rule) =>
      findings
        .filter((finding) => finding.rule === rule)
        .map(({ source }) => path.basename(source))
        .sort();
    const counts = await cellsOf(page, ".counts a");
    assert.deepEqual(
      counts.toSorted(),
      [...new Set(findings.map(({ rule }) => `${rule} in ${having(rule).length}`))].sort(),
    );
    const { rule } = findings.find(
      (finding) => finding.caused_by && having(finding.rule).length < 12,
    );
    await click(page, `${rule} in`);
    assert.deepEqual((await namesInTable(page)).sort(), having(rule));
    assert.ok((await cellsOf(page, ".runs td:nth-child(2)")).every((cell) => cell.includes(rule)));
  }));

test("the sort and the filter are in the address, and Back keeps the place in the table", () =>
  withReport(
    ["scenarios/fleet"],
    async (page) => {
      await (await page.$(".runs th:nth-child(9) button")).click();
      await page.type(".runs input", "pod");
      assert.equal(await hash(), "#sort=-pause_max_ms&filter=pod");
      await page.reload();
      await settled();
      const longest = (await figures(".runs"))
        .filter(([metric]) => metric === "pause_max_ms")
        .map(([, text]) => parseFloat(text));
      assert.deepEqual(
        longest,
        longest.toSorted((a, b) => b - a),
      );
      const last = await page.$(".runs tr:last-child td a");
      await last.evaluate((link) => link.scrollIntoView({ block: "center" }));
      const placeNow = () =>
        page.evaluate(() => [
          location.hash,
          Math.round(scrollY),
          document.activeElement.textContent,
        ]);
      await last.focus();
      const place = await placeNow();
      assert.ok(place[1] > 300);
      for (const leave of [() => goBack(page), () => click(page, "← All")]) {
        await press(page, "Enter");
        assert.match(await textOf("h1"), /pod/);
        await leave();
        assert.deepEqual(await placeNow(), place);
      }
    },
    { width: 1200, height: 400 },
  ));

test("the map keeps what differs in a name, and takes a click at the edge of a stop", () => {
  const pods = ["checkout-7d9f8b6c4-x2x9z", "checkout-7d9f8b6c4-q8m4t", "payments-5c6b7f9d8-a1b2c"];
  pods.forEach((pod, i) =>
    writeLog(
      `pods/shop_${pod}/application-container/rotated-output/0.log`,
      [1000, 5000 + 1000 * i, 20000].map((end, id) => datedPause(end, id, 600)),
    ),
  );
  return withReport([path.join(scratch, "pods")], async (page) => {
    const map = await chartNamed("When each run");
    const labels = await map.evaluate(({ drawn: { plot } }) =>
      plot.axes[1].values(plot, [0, 1, 2]),
    );
    assert.deepEqual(labels.toSorted(), pods.map((pod) => `shop_${pod}`).sort());
    const corner = await map.evaluate(({ drawn: { plot, series } }) => {
      const { x, y } = series.at(-1).points[1];
      const { left, top } = plot.over.getBoundingClientRect();
      return [left + plot.valToPos(x, "x") + 1, top + plot.valToPos(y + 0.4, "y")];
    });
    await page.mouse.move(...corner);
    await page.mouse.click(...corner);
    await settled();
    assert.match(await textOf("h1"), /q8m4t/);
  });
});

const conclusionOfCompare = (args) =>
  attempt("compare", ...args)
    .stdout.trim()
    .split("\n")
    .at(-1);

test("two runs of the same code open with no regression, and nothing in red", () => {
  const args = ["--base", sideOf("base")[0], "--new", sideOf("base")[1]];
  return withReport(args, async (page) => {
    assert.match(await textOf(".findings .message"), /^No regression/);
    assert.equal(await textOf(".findings .message"), conclusionOfCompare(args));
    assert.match(await textOf("[aria-label=Changes]"), /worse/);
    assert.equal(await page.$(".findings .is-critical, [aria-label=Changes] .is-critical"), null);
  });
});

test("a regression comes first, and its metric is marked", () =>
  withReport(CHANGE, async (page) => {
    assert.equal(await textOf(".findings .message"), "Regression: allocated_bytes>+10%");
    assert.deepEqual(
      await cellsOf(page, "[aria-label=Changes] tr:has(.is-critical) td:first-child"),
      ["Allocated"],
    );
  }));

test("a release that allocates less because it dies fails, or with leave to die is unsure", async () => {
  const sides = [
    "--base",
    "service/serial-steady.log.gz",
    "--new",
    "advice/out-of-memory-serial.before.log.gz",
  ];
  await withReport(sides, async () => {
    assert.match(await textOf(".findings"), /fails\s+Regression: out_of_memory_logged>0/);
  });
  await withReport([...sides, "--fail-if", "out_of_memory_logged>1"], async (page) => {
    assert.match(
      await textOf(".findings"),
      /unsure\s+No regression[^]*Only after the change: .*out-of-memory/,
    );
    assert.equal(await page.$(".findings .is-good"), null);
  });
});

test("only with --fail-if does the verdict set the exit status", () => {
  const file = path.join(scratch, "gate.html");
  const statusWith = (...options) => attempt("report", ...CHANGE, "-o", file, ...options).status;
  assert.deepEqual([statusWith(), statusWith("--fail-if", "allocated_bytes>+1%")], [0, 1]);
  assert.equal(attempt("report", LEAK, "--fail-if", "pauses>1").status, 2);
  return withReport([...CHANGE, "--fail-if", "allocated_bytes>+90%"], async () => {
    assert.equal(await textOf(".findings .message"), "No regression by allocated_bytes>+90%");
  });
});

test("a page says that an input could not be read, and then passes nothing", async () => {
  const [file, bad] = [path.join(scratch, "unread.html"), writeLog("notes.txt", ["No GC."])];
  const [base, candidate] = sideOf("base");
  assert.equal(attempt("report", "--base", base, "--new", candidate, bad, "-o", file).status, 2);
  await withPage(file, async (page) => {
    assert.match(await textOf(), /^warning\s+Some input could not be read/);
    assert.equal(await page.$(".findings .is-good"), null);
  });
});

test("collections that were cut out of the new side are no improvement", () => {
  const lines = gunzipSync(fs.readFileSync(path.join(testdata, sideOf("cand")[0])))
    .toString()
    .split("\n");
  const cut = writeLog(
    "cut.log",
    lines.filter((line) => !/GC\(([5-9]|1\d)\)/.test(line)),
  );
  return withReport(["--base", sideOf("base")[0], "--new", cut], async (page) => {
    const verdict = await textOf(".findings");
    assert.match(
      verdict,
      /Cannot tell: allocated_bytes>\+10%[^]*and at least [\d.]+ MiB after[^]*15 collections are missing/,
    );
    assert.doesNotMatch(verdict + (await textOf("[aria-label=Changes]")), /better|-\d\d\.\d%/i);
    assert.deepEqual(
      await cellsOf(
        page,
        ".runs tr:has(.is-quiet:not(:first-child), td:nth-child(2) .is-quiet) td:first-child .badge",
      ),
      ["new"],
    );
    await goTo("run=2");
    assert.match(await textOf(".findings"), /Incomplete: 15 collections are missing/);
  });
});
