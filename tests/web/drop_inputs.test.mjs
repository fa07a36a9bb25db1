// What gcconv.html reads, opened from a file.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { settled, takeComplaints, textOf } from "./browser.mjs";
import {
  assertAsCommand,
  contentOf,
  drop,
  finished,
  onPage,
  paste,
  withServer,
} from "./dropping.mjs";
import { attempt, gcconv, scratch, testdata } from "./program.mjs";
import { cellsOf, chromiumOnly, LEAK, PRESSURE, writeLog } from "./reader.mjs";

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

test("a folder can be chosen", chromiumOnly, () =>
  onPage(async (page) => {
    await (await page.$("#folder")).uploadFile(path.join(testdata, "scenarios/fleet"));
    await page.waitForSelector("main h1");
    await finished(page);
    await assertFleet(page);
  }),
);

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
