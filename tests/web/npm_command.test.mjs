// The npm package, installed from its tarball in GCCONV_DIST, as a Unix command.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { attempt, scratch, testdata } from "./program.mjs";

const tarball = fs.readdirSync(process.env.GCCONV_DIST).find((name) => name.endsWith(".tgz"));
execFileSync("npm", [
  "install",
  "--global",
  "--offline",
  "--silent",
  "--prefix",
  scratch,
  path.join(process.env.GCCONV_DIST, tarball),
]);
const COMMAND = path.join(scratch, "bin/gcconv");
const LOG = path.join(testdata, "jdk8/serial-pressure.log"); // has 44 pauses
const PAUSES = "--format csv --no-header --columns pauses";

function shell(script) {
  const env = { ...process.env, PATH: `${scratch}/bin:${process.env.PATH}`, LOG };
  const { stdout, stderr } = spawnSync("bash", ["-c", script], {
    cwd: scratch,
    env,
    encoding: "utf8",
  });
  return stdout + stderr;
}

const pause = (id) =>
  `[${id + 1}.000s][info][gc] GC(${id}) Pause Young (Allocation Failure) 9M->1M(40M) 1.000ms\n`;

async function until(isDone) {
  for (let waits = 0; !isDone(); ++waits) {
    assert.ok(waits < 600, `never: ${isDone}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

function start(...args) {
  const child = Object.assign(spawn(COMMAND, args, { cwd: scratch }), { said: "" });
  child.stdout.on("data", (bytes) => (child.said += bytes));
  return child;
}

for (const words of [
  "summary",
  "diagnose --format json",
  "size",
  "top",
  "allocations",
  "convert --to jsonl --table all",
  "check --fail-if pauses>50",
]) {
  test(`${words} is as the native program's, on every recording`, () => {
    const args = [...words.split(" "), ".", "--exclude", "fuzz"];
    const own = spawnSync(COMMAND, args, { cwd: testdata, encoding: "utf8", maxBuffer: 1 << 28 });
    const native = attempt(...args);
    assert.ok(native.stdout.length > 500);
    const lines = native.stdout.split("\n");
    assert.deepEqual(
      own.stdout
        .split("\n")
        .filter((line, i) => line !== lines[i])
        .slice(0, 3),
      [],
    );
    assert.deepEqual(
      [own.stdout.length, own.stderr, own.status],
      [native.stdout.length, native.stderr, native.status],
    );
  });
}

test("it reads a pipe, a slow one, a named one and a redirection", () => {
  assert.equal(
    shell(`gzip <"$LOG" | gcconv summary ${PAUSES}
    { head -c 9000 "$LOG"; sleep 1; tail -c +9001 "$LOG"; } | gcconv summary ${PAUSES}
    gcconv summary <(cat "$LOG") ${PAUSES}
    gcconv summary ${PAUSES} <"$LOG"`),
    "44\n44\n44\n44\n",
  );
});

test("it waits for a slow reader, and ends quietly at a closed pipe", () => {
  fs.writeFileSync(
    path.join(scratch, "long.log"),
    Array.from({ length: 20000 }, (_, id) => pause(id)).join(""),
  );
  assert.equal(
    shell(`gcconv convert --to csv --no-header long.log | { sleep 1; wc -l; }
    gcconv convert --to csv long.log | head -c 6; echo " \${PIPESTATUS[0]}"`),
    "20000\nsource 0\n",
  );
});

test("it has colour and a width on a terminal only, and heeds the environment", () => {
  const onTerminal = (before) =>
    shell(`script -qec '${before} gcconv diagnose "$LOG"' /dev/null </dev/null`);
  assert.ok(!shell('gcconv diagnose "$LOG"').includes("\x1b"));
  assert.ok(onTerminal("TERM=xterm").includes("\x1b["));
  const narrow = onTerminal("stty cols 60; TERM=xterm NO_COLOR=1");
  assert.ok(!narrow.includes("\x1b"));
  assert.deepEqual(
    narrow.split("\r\n").filter((line) => line.length > 60 && !line.includes(LOG)),
    [],
  );
});

test("-o heeds the umask, spares an input, and takes any name", () => {
  assert.match(
    shell(`umask 077; cp "$LOG" größe.log
    gcconv summary größe.log ${PAUSES} -o 日本.csv; cat 日本.csv; stat -c %a 日本.csv
    gcconv summary größe.log -o ./größe.log; echo $?; cmp größe.log "$LOG"`),
    /^44\n600\n2\ngcconv: [^\n]*\n$/,
  );
});

test("it follows a log over a rotation, and Ctrl+C gets the result", async () => {
  const live = path.join(scratch, "live.log");
  fs.writeFileSync(live, pause(0) + pause(1));
  const child = start(
    ..."convert live.log --follow --to json --table pauses --columns gc_id".split(" "),
  );
  await until(() => child.said.includes('"gc_id":1'));
  fs.renameSync(live, `${live}.0`);
  fs.writeFileSync(live, pause(2));
  await until(() => child.said.includes('"gc_id":2'));
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "close"), [0, null]);
  assert.deepEqual(
    JSON.parse(child.said).rows.map((row) => row.gc_id),
    [0, 1, 2],
  );
});

test("a signal ends it and removes its unfinished file, also while it waits for a pipe", async () => {
  const unfinished = () => fs.readdirSync(scratch).filter((name) => /^\.gcconv-|^never/.test(name));
  const child = start("convert", "--to", "csv", "-o", "never.csv");
  child.stdin.write(pause(0));
  await until(() => unfinished().length > 0);
  // By then it is in the read, where it cannot take the signal itself.
  await new Promise((resolve) => setTimeout(resolve, 500));
  child.kill("SIGTERM");
  assert.deepEqual(await once(child, "exit"), [null, "SIGTERM"]);
  assert.deepEqual(unfinished(), []);
});

test("a name that is not UTF-8 is read, with all else in its folder", () => {
  assert.equal(
    shell(`mkdir -p latin/$'\\xe9t\\xe9'; for name in a.log $'\\xe9.log' $'\\xe9t\\xe9/é.log'; do cp "$LOG" "latin/$name"; done
    gcconv summary latin ${PAUSES}`),
    "44\n44\n44\n",
  );
});

test("record is refused in a sentence", () => {
  assert.match(
    shell("gcconv record -- true; echo $?"),
    /^2\ngcconv: record does not run as WebAssembly/,
  );
});
