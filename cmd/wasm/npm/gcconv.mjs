#!/usr/bin/env node
// The command. The program runs in a second thread, since Node.js hears of a signal only in a main
// thread that is idle.
import fs from "node:fs";
import os from "node:os";
import tty from "node:tty";
import { Worker } from "node:worker_threads";

/** How long the program gets to take a signal. It cannot while it waits for a pipe. */
const PATIENCE_MILLIS = 1000;

const terminal = tty.isatty(1) ? process.stdout : tty.isatty(2) ? process.stderr : null;
/** @type {ThreadData} */
const workerData = {
  words: process.argv.slice(2),
  terminalWidth: terminal?.columns ?? 0,
  signal: new Int32Array(new SharedArrayBuffer(4)),
};
// With the last two, Node.js leaves the real streams alone. It would make a pipe non-blocking.
const thread = new Worker(new URL("thread.mjs", import.meta.url), {
  workerData,
  resourceLimits: { stackSizeMb: 32 },
  stdout: true,
  stderr: true,
});

/** @type {string | undefined} */
let unfinishedFile;
thread.on("message", (path) => (unfinishedFile = path));

/** @param {NodeJS.Signals} name */
function dieOf(name) {
  if (unfinishedFile) fs.rmSync(unfinishedFile, { force: true });
  process.removeAllListeners(name);
  process.kill(process.pid, name);
}

for (const name of /** @type {NodeJS.Signals[]} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  const number = os.constants.signals[name];
  process.on(name, () => {
    Atomics.store(workerData.signal, 0, number);
    Atomics.notify(workerData.signal, 0);
    setTimeout(() => Atomics.load(workerData.signal, 0) && dieOf(name), PATIENCE_MILLIS).unref();
  });
  thread.on("exit", (status) => status === 128 + number && dieOf(name));
}

thread.on("exit", (status) => (process.exitCode ??= status));
// Status 1 would say that a condition held.
thread.on("error", (error) => {
  console.error(`gcconv: stopped by an error in WebAssembly: ${error.message}`);
  process.exitCode = 2;
});
