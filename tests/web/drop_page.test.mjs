// gcconv.html, opened from a file. GCCONV_DIST names the folder that scripts/release wrote it to.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import path from "node:path";
import test from "node:test";
import { gunzipSync } from "node:zlib";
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
import { drop, finished, PAGE, paste } from "./dropping.mjs";
import { attempt, gcconv, scratch, testdata } from "./program.mjs";
import {
  cellsOf,
  chromiumOnly,
  click,
  goBack,
  LEAK,
  PRESSURE,
  REQUESTS,
  sideOf,
  writeLog,
} from "./reader.mjs";

const onPage = (look) => withPage(PAGE, look);
const contentOf = (name) => {
  const bytes = fs.readFileSync(path.resolve(testdata, name));
  return (name.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString();
};

// The page of the first run has the figures and the findings that the command gives.
async function assertAsCommand(page, input) {
  if (await page.$(".runs")) {
    await page.evaluate(() => (location.hash = "run=1"));
    await settled();
  }
  const shown = Object.fromEntries(await figures(".tiles"));
  assert.ok(Object.keys(shown).length > 0);
  assert.deepEqual(shown, summaryTexts([input], Object.keys(shown))[0]);
  const { findings } = JSON.parse(gcconv("diagnose", input, "--format", "json"));
  const text = await textOf(".findings:not(#messages)");
  for (const { rule } of findings.filter(({ run }) => run === 1))
    assert.ok(text.includes(rule), rule);
}

const TEXTS = [
  "scenarios/slow-safepoints.log",
  PRESSURE,
  "runtimes/go-forced.log",
  "runtimes/node-forced.log",
  "runtimes/node-nvp.log",
  "runtimes/written-openj9.log",
  "runtimes/written-graal.log",
  "runtimes/written-art.log",
  "fragments/jstat-jdk17-g1.txt",
  "fragments/hs-err-jdk17-g1.log",
  "fragments/safepoints-jdk8.log",
];
const OTHER_FILES = [
  "jfr/jdk21-g1-churn.jfr",
  "jfr/jdk25-g1-trace.jfr.json",
  "allocations/leak.jfr.gz",
  "dotnet/net8-ws-fill.nettrace.gz",
  "dotnet/net10-server-datas.nettrace",
  "dotnet/synthetic-pmc.etl",
  "dotnet/net10-bench-no-overhead.etl.xml",
  "fragments/hsperfdata-jdk17-g1",
  "field/utf16le-g1-jdk25.log",
];

for (const input of [...TEXTS, ...OTHER_FILES]) {
  test(`dropped: ${input}`, () =>
    onPage(async (page) => {
      await drop(page, input);
      await assertAsCommand(page, input);
    }));
}

for (const input of TEXTS) {
  test(`pasted: ${input}`, () =>
    onPage(async (page) => {
      await paste(page, contentOf(input));
      await assertAsCommand(page, input);
    }));
}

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

test("the files of a rotated set are one run, and two of one name are two", () =>
  onPage(async (page) => {
    const folder = "unified/jdk21-g1-rotated";
    await drop(
      page,
      ...fs.readdirSync(path.join(testdata, folder)).map((name) => `${folder}/${name}`),
    );
    await assertAsCommand(page, folder);
    await drop(
      page,
      ...[LEAK, PRESSURE].map((input, i) => writeLog(`host${i}/-gc.log`, [contentOf(input)])),
    );
    assert.equal(await textOf("main h1"), "2 runs");
  }));

const assertFleet = async (page) => {
  assert.equal(await textOf("main h1"), "12 runs");
  assert.ok(
    gcconv("diagnose", "scenarios/fleet")
      .replaceAll("\n", " ")
      .startsWith(await textOf("main .message")),
  );
  await page.click(".runs td a");
  await settled();
  await assertAsCommand(page, `scenarios/fleet/${path.basename(await textOf("main h1"))}`);
};

// No tool can give Firefox a folder.
test("a folder is read", chromiumOnly, () =>
  onPage(async (page) => {
    await drop(page, "scenarios/fleet");
    await assertFleet(page);
  }),
);

test("no file of a folder is lost for its name, and two folders are refused", chromiumOnly, () =>
  onPage(async (page) => {
    const names = [
      "gc-2026-12-31T10:23:00.log",
      "host:8080/gc.log",
      "aux.log",
      "what?.log~",
      " größe.log",
    ];
    for (const name of names) writeLog(`odd/${name}`, [contentOf(PRESSURE)]);
    await drop(page, path.join(scratch, "odd"));
    assert.deepEqual((await cellsOf(page, ".runs td:first-child")).sort(), names.toSorted());
    assert.match(await textOf(".desk"), /leaves out the links/);
    await drop(page, path.join(scratch, "odd"), "scenarios/fleet");
    assert.match(await textOf("#messages"), /drop one folder alone/);
  }),
);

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

test("a folder can be chosen", chromiumOnly, () =>
  onPage(async (page) => {
    await (await page.$("#folder")).uploadFile(path.join(testdata, "scenarios/fleet"));
    await page.waitForSelector("main h1");
    await finished(page);
    await assertFleet(page);
  }),
);

// Calls `use` with the address of a server of the test's own, which answers with the page.
async function withServer(use) {
  const served = [];
  const server = createServer((request, response) => {
    served.push(request.url);
    response.setHeader("Content-Type", "text/html").end(fs.readFileSync(PAGE));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  try {
    await use(`http://127.0.0.1:${server.address().port}/`);
  } finally {
    server.close();
    server.closeAllConnections();
  }
  return served;
}

test(
  "from a server, a folder is also read as Firefox and Safari give it",
  chromiumOnly,
  async () => {
    const served = await withServer((address) =>
      onPage(async (page) => {
        await page.goto(address);
        await drop(page, "scenarios/fleet");
        await assertFleet(page);
        assert.deepEqual(takeComplaints(), [address]);
      }),
    );
    assert.deepEqual(served, ["/"]);
  },
);

for (const [name, ...command] of [
  ["fleet.zip", "zip", "-qr"],
  ["fleet.tar.xz", "tar", "-cJf"],
  ["fleet.tar.zst", "tar", "--zstd", "-cf"],
]) {
  test(`an archive is read: ${name}`, () =>
    onPage(async (page) => {
      execFileSync(command[0], [...command.slice(1), path.join(scratch, name), "fleet"], {
        cwd: path.join(testdata, "scenarios"),
      });
      await drop(page, path.join(scratch, name));
      await assertFleet(page);
    }));
}

const messagesOfCommand = (file) =>
  attempt("summary", file)
    .stderr.trim()
    .split("\n")
    .map((line) => line.replace("gcconv: ", "").replaceAll(`${scratch}/`, "").replaceAll("`", ""));

test("a bad file gets the command's message, and an earlier report is said to be that", () =>
  onPage(async (page) => {
    const bad = writeLog("<b>notes.txt", ["Nothing about memory."]);
    await drop(page, bad);
    assert.deepEqual(await cellsOf(page, "#messages .badge, #messages p"), [
      "error",
      ...messagesOfCommand(bad),
    ]);
    assert.equal(await textOf(), "");
    await drop(page, LEAK);
    await drop(page, bad);
    assert.match(await textOf("#messages"), /still the earlier one/);
    await assertAsCommand(page, LEAK);
    await drop(page, bad, PRESSURE);
    assert.match(await textOf("#messages"), /error\s+<b>notes\.txt: /);
    await assertAsCommand(page, PRESSURE);
  }));

test("a file that is cut off gets its warning, and a report on what is whole", () =>
  onPage(async (page) => {
    const cut = path.join(scratch, "cut.log.gz");
    fs.writeFileSync(cut, fs.readFileSync(path.join(testdata, LEAK)).subarray(0, 2000));
    await drop(page, cut);
    assert.deepEqual(await cellsOf(page, "#messages .badge, #messages p"), [
      "warning",
      ...messagesOfCommand(cut),
    ]);
    await assertAsCommand(page, cut);
  }));

test("a log that has changed since it was dropped gets a message", chromiumOnly, () =>
  onPage(async (page) => {
    const log = writeLog("growing.log", [contentOf(PRESSURE)]);
    await drop(page, log);
    fs.appendFileSync(log, "More.\n");
    fs.utimesSync(log, 1, 1);
    await page.click("#save-csv");
    await page.waitForSelector("#messages:not([hidden])");
    assert.match(await textOf("#messages"), /growing\.log: it has changed or gone/);
  }),
);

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
