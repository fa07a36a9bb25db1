// The report of every recording in testdata/ draws each stop once, and its figures are those of `summary`.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { drawnStops, figures, goTo, hash, settled, summaryTexts, withReport } from "./browser.mjs";
import { gcconv, testdata } from "./program.mjs";

// SHARD is "1/2" for every second recording from the first, so that a sample or two halves can be run.
const [shard, shards] = (process.env.SHARD ?? "1/1").split("/").map(Number);
const notRecordings =
  /^(fuzz\/|saved\/.*summary|requests\/(?!.*\.log))|record\/|\.(md|tsv|jfc)$|(faults|expected)\.json$|print-events|empty\.log|not-gc|profiler\.jfr/;
const recordings = fs
  .readdirSync(testdata, { recursive: true })
  .filter((name) => fs.statSync(path.join(testdata, name)).isFile() && !notRecordings.test(name))
  .sort()
  .filter((_name, i) => i % shards === shard - 1);
assert.ok(recordings.length > 200 / shards);

function listedStops(input, { source, run }) {
  const { stops } = JSON.parse(
    gcconv(
      "top",
      input,
      "--limit",
      "1000000",
      "--format",
      "json",
      "--columns",
      "source,run,duration_ms",
    ),
  );
  return stops
    .filter((stop) => stop.source === source && stop.run === run)
    .map((stop) => Math.round(stop.duration_ms * 1e6));
}

const ascending = (numbers) => [...numbers].sort((a, b) => a - b);

async function assertDrawn(durations, when) {
  const drawn = await drawnStops();
  assert.deepEqual(ascending(drawn.map(({ duration }) => duration)), ascending(durations), when);
  assert.deepEqual(
    drawn.filter(({ visible }) => !visible),
    [],
    when,
  );
  return drawn;
}

async function assertFigures(args, { source, run }, when) {
  const shown = Object.fromEntries(await figures(".tiles"));
  const sources = JSON.parse(
    gcconv("summary", ...args, "--format", "json", "--columns", "source,run"),
  ).runs;
  const row = sources.findIndex((other) => other.source === source && other.run === run);
  const known = JSON.parse(
    gcconv("summary", ...args, "--format", "json", "--columns", "pauses,pause_max_ms,cycles"),
  ).runs[row];
  if (when === "on load")
    assert.deepEqual(
      Object.keys(known).filter((name) => known[name] !== null && !(name in shown)),
      [],
      "figures not shown",
    );
  else if (known.pauses > 0) assert.ok("pauses" in shown, when);
  assert.deepEqual(
    { run: String(run), ...shown },
    summaryTexts(args, ["run", ...Object.keys(shown)])[row],
    when,
  );
}

// Events made in the page are much quicker than the browser's own, which the other tests use.
const drag = (chart, from, to) =>
  chart.evaluate(
    (box, ...shares) => {
      const { left, width } = box.drawn.plot.over.getBoundingClientRect();
      ["pointerdown", "pointerup"].forEach((type, i) =>
        box.dispatchEvent(
          new PointerEvent(type, { pointerId: 1, clientX: left + width * shares[i] }),
        ),
      );
    },
    from,
    to,
  );

async function checkRun(page, input, run) {
  const durations = listedStops(input, run);
  const all = await assertDrawn(durations, "on load");
  await assertFigures([input], run, "on load");
  const charts = await page.$$('.chart[aria-label*="zoom"]');
  for (const [i, chart] of charts.entries()) {
    await drag(chart, 0.05 + 0.11 * (i % 5), 0.97 - 0.09 * (i % 4));
    await settled();
    const { from, to } = Object.fromEntries(new URLSearchParams((await hash()).slice(1)));
    if (!from) continue; // the run lasts a millisecond
    const inView = all.filter(
      ({ start, duration }) =>
        start < Math.round(to * 1e9) && start + duration >= Math.round(from * 1e9),
    );
    await assertDrawn(
      inView.map(({ duration }) => duration),
      `from ${from} to ${to}`,
    );
    if (i < 2)
      await assertFigures(
        [input, "--since", `+${from}s`, "--until", `+${to}s`],
        run,
        `from ${from} to ${to}`,
      );
    await chart.evaluate((box) => box.dispatchEvent(new MouseEvent("dblclick")));
    await settled();
    await assertDrawn(durations, `after a reset on chart ${i}`);
  }
}

for (const input of recordings) {
  test(input, () =>
    withReport(
      [input],
      async (page) => {
        const { runs } = JSON.parse(
          gcconv("summary", input, "--format", "json", "--columns", "source,run"),
        );
        for (const [index, run] of runs.entries()) {
          if (runs.length > 1) await goTo(`run=${index + 1}`);
          await checkRun(page, input, run);
        }
      },
      { width: 700, height: 500 },
    ),
  );
}
