// The buttons and options of gcconv.html, and its policy.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import test from "node:test";
import {
  downloads,
  figures,
  goTo,
  settled,
  summaryTexts,
  takeComplaints,
  textOf,
  withPage,
} from "./browser.mjs";
import {
  assertAsCommand,
  contentOf,
  drop,
  finished,
  onPage,
  PAGE,
  withServer,
} from "./dropping.mjs";
import { gcconv } from "./program.mjs";
import { click, goBack, LEAK, PRESSURE, REQUESTS, sideOf, writeLog } from "./reader.mjs";

test("it is one file under 4 MB", () => assert.ok(fs.statSync(PAGE).size < 4e6));

test("the sample shows a leak, and the next drop takes its place", () =>
  onPage(async (page) => {
    await page.click("#try-sample");
    await finished(page);
    await assertAsCommand(page, LEAK);
    await drop(page, PRESSURE);
    assert.equal(await textOf("main h1"), "serial-pressure.log");
    await click(page, "Start again");
    assert.equal(await textOf(), "");
    assert.match(await textOf("#help"), /-Xlog:gc\*/);
  }));

test("the options and the zoom of an earlier report do not reach the next", () =>
  onPage(async (page) => {
    await drop(page, LEAK);
    await page.click("#options summary");
    await page.type("[name=reading]", "--since +30s\n");
    await finished(page);
    await goTo("from=1&to=2");
    await goTo("from=1&to=3");
    await drop(page, PRESSURE);
    await goBack(page);
    await assertAsCommand(page, PRESSURE);
  }));

test("options reach the command, and a wrong one leaves the report", () =>
  onPage(async (page) => {
    await drop(page, LEAK);
    await page.click("#options summary");
    await page.type("[name=reading]", "--since '+30s'\n");
    await finished(page);
    const shown = Object.fromEntries(await figures(".tiles"));
    assert.deepEqual([shown], summaryTexts([LEAK, "--since", "+30s"], Object.keys(shown)));
    await page.type("[name=report]", "--gaol throughput\n");
    await finished(page);
    assert.match(await textOf("#messages"), /error[^]*--gaol/);
    assert.deepEqual(Object.fromEntries(await figures(".tiles")), shown);
  }));

test("a request log can be added", () =>
  onPage(async (page) => {
    await drop(page, REQUESTS[0]);
    await page.click("#add-requests");
    await drop(page, REQUESTS[2]);
    const [{ verdict }] = JSON.parse(gcconv("requests", ...REQUESTS, "--format", "json")).runs;
    assert.ok((await textOf()).includes(verdict));
  }));

test("before and after can be compared, and swapped", () =>
  onPage(async (page) => {
    await drop(page, ...sideOf("base"));
    await page.click("#add-after");
    await drop(page, ...sideOf("cand"));
    assert.match(await textOf("main .message"), /^Regression/);
    await page.click("#swap");
    await finished(page);
    assert.match(await textOf("main .message"), /^No regression/);
  }));

async function saved(page, button, name) {
  await page.click(button);
  const file = path.join(downloads, name);
  // Firefox makes an empty file first.
  for (let waits = 0; !fs.existsSync(file) || fs.statSync(file).size === 0; ++waits) {
    assert.ok(waits < 600, `${name} was not saved`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  await page.bringToFront();
  return file;
}

test("the report, CSV and a Chrome trace can be saved", async () => {
  let report;
  await onPage(async (page) => {
    await drop(page, PRESSURE);
    const asCommand = (format) =>
      gcconv("convert", "--to", format, PRESSURE).replaceAll(PRESSURE, path.basename(PRESSURE));
    assert.equal(contentOf(await saved(page, "#save-csv", "gc-cycles.csv")), asCommand("csv"));
    assert.equal(
      contentOf(await saved(page, "#save-trace", "gc-trace.json")),
      asCommand("chrome-trace"),
    );
    assert.match(
      contentOf(await saved(page, "#save-notices", "gcconv-licences.txt")),
      /== libarchive[^]*== emscripten/,
    );
    report = await saved(page, "#save-report", "gc-report.html");
  });
  await withPage(report, (page) => assertAsCommand(page, PRESSURE));
});

test("a long read shows its progress, and can be cancelled", () =>
  onPage(async (page) => {
    const long = writeLog("long.log", [contentOf(PRESSURE)]);
    fs.appendFileSync(
      long,
      "A line of the program's own, of which there are very many\n".repeat(5e6),
    );
    await drop(page, LEAK);
    // A test's own click could come too late.
    const cancelled = page.evaluate(
      () =>
        new Promise((resolve) => {
          const bar = document.querySelector("progress");
          new MutationObserver(() => {
            if (!(bar.value > 0)) return;
            resolve([bar.value, document.querySelector("#work-text").textContent]);
            document.querySelector("#cancel").click();
          }).observe(bar, { attributes: true });
        }),
    );
    await drop(page, long);
    const [share, text] = await cancelled;
    assert.ok(share < 0.1);
    assert.match(text, /^Reading 1 file, 27\d MiB$/);
    assert.equal(await textOf("main h1"), path.basename(LEAK));
  }));

test("its policy stops a request from the page and from a worker", async () => {
  const served = await withServer((address) =>
    onPage(async (page) => {
      const outcomes = await page.evaluate((target) => {
        const inWorker = `fetch("${target}", { mode: "no-cors" }).then(() => "sent", () => "stopped").then(postMessage)`;
        const worker = new Worker(URL.createObjectURL(new Blob([inWorker])));
        return Promise.all([
          new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data))),
          fetch(target, { mode: "no-cors" }).then(
            () => "sent",
            () => "stopped",
          ),
        ]);
      }, address);
      assert.deepEqual(outcomes, ["stopped", "stopped"]);
      await settled();
      takeComplaints();
    }),
  );
  assert.deepEqual(served, []);
});

test("axe-core finds nothing above minor, before and after a drop", () =>
  onPage(async (page) => {
    await page.addScriptTag({
      path: createRequire(import.meta.url).resolve("axe-core/axe.min.js"),
    });
    for (const files of [[], [PRESSURE, writeLog("empty.txt", ["x"])]]) {
      if (files.length > 0) await drop(page, ...files);
      const { violations } = await page.evaluate(() =>
        globalThis.axe.run({ resultTypes: ["violations"] }),
      );
      assert.deepEqual(
        violations
          .filter(({ impact }) => impact !== "minor")
          .map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        [],
      );
    }
  }));
