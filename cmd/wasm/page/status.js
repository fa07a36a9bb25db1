// What the page says of a command: its progress while it runs, and its messages after.
import { badge, element, fill, note, paragraph, signed } from "../../../emitters/html/page/dom.js";
import { countText, sizeText } from "../../../emitters/html/page/units.js";
import { run } from "./runner.js";

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * The command does not say which of its messages are errors, only whether any was.
 * @param {string[]} messages
 * @param {boolean} hasFailed
 */
export function showMessages(messages, hasFailed) {
  const [SHOWN, MOST] = [4, 500];
  const lines = messages.slice(0, MOST).map((message) => paragraph(message));
  const rest = element(
    "details",
    "",
    element("summary", "", `${messages.length - SHOWN} more`),
    ...lines.slice(SHOWN),
    note(messages.length > MOST ? `Only the first ${MOST} are listed.` : ""),
  );
  fill(
    byId("messages"),
    signed(
      hasFailed ? badge("critical", "error") : badge("warning"),
      ...lines.slice(0, SHOWN),
      messages.length > SHOWN ? rest : null,
    ),
  );
  byId("messages").hidden = messages.length === 0;
}

/** @type {AbortController | undefined} */
let running;

export function cancel() {
  running?.abort();
}

/**
 * Ends any command that still runs.
 * @param {Job} job
 * @returns {Promise<Result | null>} null if it was cancelled
 */
export async function runWithProgress(job) {
  cancel();
  const own = (running = new AbortController());
  const files = Object.values(job.folders).flat();
  const size = files.reduce((sum, { data }) => sum + data.size, 0);
  const bar = /** @type {HTMLProgressElement} */ (byId("work").querySelector("progress"));
  bar.removeAttribute("value");
  fill(byId("work-text"), `Reading ${countText(files.length, "file")}, ${sizeText(size)}`);
  byId("work").hidden = false;
  try {
    // Some options read a file twice. The bar then starts again.
    return await run(job, (bytesRead) => (bar.value = (bytesRead % size) / size), own.signal);
  } finally {
    if (running === own) byId("work").hidden = true;
  }
}
