// Runs the program on the machine's own files and streams.
import fs from "node:fs";
import { createRequire } from "node:module";
import tty from "node:tty";
import { parentPort, workerData } from "node:worker_threads";

/** @type {ThreadData} */
const { words, terminalWidth, signal } = workerData;
/** @type {StartProgram} */
const startProgram = createRequire(import.meta.url)("./program.cjs");

// As Emscripten numbers them.
const EAGAIN = 6;
const O_EXCL = 0o200;

/** @type {Program} */
let program;

function takeSignal() {
  const number = Atomics.exchange(signal, 0, 0);
  if (number !== 0) program._raise(number);
}

/** @param {number} millis */
function sleep(millis) {
  Atomics.wait(signal, 0, 0, millis);
  takeSignal();
}

/**
 * Makes a read or a write wait also on a stream that another program has made non-blocking.
 * @param {Transfer} transfer
 * @returns {Transfer}
 */
function blocking(transfer) {
  return (...parts) => {
    for (takeSignal(); ; sleep(2)) {
      try {
        return transfer(...parts);
      } catch (error) {
        if (/** @type {{ errno?: number }} */ (error).errno !== EAGAIN) throw error;
      }
    }
  };
}

/** @param {Program} started */
function prepare(started) {
  program = started;
  const { FS, ENV } = program;
  Object.assign(ENV, process.env);
  FS.read = blocking(FS.read);
  FS.write = blocking(FS.write);
  const open = FS.open;
  FS.open = (...parts) => {
    const stream = open(...parts);
    // Emscripten reads all that it opens by position, which a named pipe refuses.
    stream.seekable = fs.fstatSync(stream.nfd).isFile();
    // Only the unfinished file of -o is opened so.
    if (parts[1] & O_EXCL) parentPort?.postMessage(stream.path);
    return stream;
  };
}

await startProgram({
  arguments: words,
  preRun: [prepare],
  host: { isTerminal: tty.isatty, terminalWidth, sleep, umask: process.umask() },
});
