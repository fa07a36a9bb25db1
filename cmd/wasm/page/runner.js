// Runs gcconv in a worker: a new one for each command, so that ending it frees all that it holds.
import { unpacked } from "../../../emitters/html/page/unpack.js";

/**
 * One of the files that the build has put into the page.
 * @param {string} name
 */
export function embedded(name) {
  return unpacked(document.getElementById(name)?.textContent ?? "");
}

/** @type {Promise<[program: ArrayBuffer, workerAddress: string]> | undefined} */
let parts;

async function workerAddress() {
  return URL.createObjectURL(
    new Blob([await embedded("worker").text()], { type: "text/javascript" }),
  );
}

/**
 * @param {Job} job
 * @param {(bytesRead: number) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<Result | null>} null if it was cancelled
 */
export async function run(job, onProgress, signal) {
  parts ??= Promise.all([embedded("program").arrayBuffer(), workerAddress()]);
  const [program, address] = await parts;
  if (signal.aborted) return null;
  const worker = new Worker(address);
  /** @type {Blob[]} */
  const output = [];
  /** @type {string[]} */
  const messages = [];
  /** @type {Promise<Result | null>} */
  const result = new Promise((resolve) => {
    const crash = (/** @type {string} */ why) =>
      resolve({
        status: 2,
        output: new Blob(),
        messages: [...messages, `gcconv stopped early: ${why}`],
      });
    signal.addEventListener("abort", () => resolve(null));
    worker.onerror = ({ message }) => crash(message ?? "the browser would not start its worker");
    worker.onmessage = (/** @type {MessageEvent<WorkerNews>} */ { data: news }) => {
      if ("bytesRead" in news) onProgress(news.bytesRead);
      else if ("message" in news) messages.push(news.message);
      else if ("output" in news) output.push(news.output);
      else if ("crash" in news) crash(news.crash);
      else resolve({ status: news.status, output: new Blob(output), messages });
    };
  });
  worker.postMessage({ ...job, program });
  return result.finally(() => worker.terminate());
}
