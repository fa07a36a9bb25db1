// Every recording's Chrome trace loads in the DevTools engine with no slice lost.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { gcconv, here, scratch } from "./program.mjs";

const check = (file) =>
  spawnSync(process.execPath, [path.join(here, "tracecheck.mjs"), file], { encoding: "utf8" });

for (const folder of ["unified", "jdk8", "jfr", "dotnet", "field", "scenarios"]) {
  test(`the trace of testdata/${folder}`, () => {
    const file = path.join(scratch, `${folder}.json`);
    gcconv("convert", "--to", "chrome-trace", folder, "-o", file);
    const { status, stdout } = check(file);
    assert.equal(status, 0, stdout);
    assert.match(stdout, /: \d{3,} events/);
  });
}

test("the check fails on slices that overlap", () => {
  const file = path.join(scratch, "overlap.json");
  const slice = (ts) => ({ ph: "X", cat: "pause", name: "Pause", pid: 1, tid: 2, ts, dur: 10 });
  fs.writeFileSync(file, JSON.stringify({ traceEvents: [slice(0), slice(5)] }));
  assert.equal(check(file).status, 1);
});
