// Runs the program on the machine's own files and streams.
import fs from "node:fs";
import { createRequire } from "node:module";
import tty from "node:tty";
import { parentPort, workerData } from "node:worker_threads";
import { allowAnyFileName } from "./file_names.mjs";

/** @type {ThreadData} */
const { words, terminalWidth, signal } = workerData;
/** @type {StartProgram} */
const startProgram = createRequire(import.meta.url)("./program.cjs");

// As Emscripten numbers them.
const EAGAIN = 6;
const EINVAL = 28;
const ENOENT = 44;
const O_EXCL = 0o200;

/** @type {Program} */
let program;

/** @param {unknown} error */
function errnoOf(error) {
  return /** @type {{ errno?: number }} */ (error).errno;
}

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
        if (errnoOf(error) !== EAGAIN) throw error;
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
  const { lookup, open } = FS;
  // A log can be rotated away while its folder is listed. With this error only that name is passed
  // over, and with its own the list would silently end.
  FS.lookup = (...parts) => {
    try {
      return lookup(...parts);
    } catch (error) {
      throw errnoOf(error) === ENOENT ? new FS.ErrnoError(EINVAL) : error;
    }
  };
  FS.open = (...parts) => {
    const stream = open(...parts);
    // Emscripten reads all that it opens by position, which a named pipe refuses.
    stream.seekable = fs.fstatSync(stream.nfd).isFile();
    // Only the unfinished file of -o is opened so.
    if (parts[1] & O_EXCL) parentPort?.postMessage(stream.path);
    return stream;
  };
}

allowAnyFileName();
await startProgram({
  arguments: words,
  preRun: [prepare],
  host: { isTerminal: tty.isatty, terminalWidth, sleep, umask: process.umask() },
});
