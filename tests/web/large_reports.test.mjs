// Reports on more pauses than a page can hold exactly.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { drawnStops, figures, goTo, summaryTexts, textOf, withReport } from "./browser.mjs";
import {} from "./program.mjs";
import { writeLog } from "./reader.mjs";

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

test("200,000 pauses are all there, in 3 MB", () => {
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

test("past that it keeps the longest, says so, and gives the command for the window", () => {
  // The 200 longest come in one burst, where thinning by time alone would keep one of them.
  const log = longLog(
    "longer.log",
    300000,
    (i, random) => (i >= 1e5 && i < 1e5 + 200 ? 50000 : 1000) + random(10000),
  );
  return withReport([log], async (page, file) => {
    assert.ok(fs.statSync(file).size < 3e6, `${fs.statSync(file).size} bytes`);
    assert.match(await textOf(".figures"), /Of 300,000 pauses this page holds the 200,000 longest/);
    await goTo("from=29000&to=31000");
    assert.equal((await drawnStops()).filter(({ duration }) => duration >= 50e6).length, 200);
    assert.ok(
      (await textOf(".figures")).includes(
        `gcconv report ${log} --since +29000s --until +31000s -o window.html`,
      ),
    );
    assert.equal(await page.$(".tiles [data-metric=pauses]"), null);
  });
});
