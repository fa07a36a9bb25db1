// gcconv.html: takes what is dropped, pasted or chosen, and shows its report.
import { command, fill } from "../../../emitters/html/page/dom.js";
import { showReport } from "../../../emitters/html/page/report_view.js";
import { fileOfText, filesOfDialog, filesOfTransfer, needsFolderInput } from "./chosen_files.js";
import { convertJob, reportJob } from "./jobs.js";
import { embedded } from "./runner.js";
import { byId, cancel, runWithProgress, showMessages } from "./status.js";

/** @typedef {"logs" | "requests" | "after"} Role */

/** @type {Record<Role, string>} */
const WANTED = {
  logs: "Drop logs, an archive or a folder here",
  requests: "Drop the request log here: an access log, CSV or JSON Lines",
  after: "Drop the logs from after the change here",
};

const form = /** @type {HTMLFormElement} */ (document.querySelector("#options form"));

/**
 * The report on the page, and what it was made from.
 * @type {{ inputs: Inputs, file: Blob } | null}
 */
let shown = null;
/**
 * What was last tried, so that options can mend what failed.
 * @type {Inputs | null}
 */
let tried = null;
/**
 * What the next files are taken for.
 * @type {Role}
 */
let role = "logs";

/** The state of the steps in the history that belong to the report on the page. */
let reportId = 0;

/** @param {Role} next */
function awaitFiles(next) {
  role = next;
  const { logs = [], after = [], requests = [] } = shown?.inputs ?? {};
  const isShown = {
    tools: shown !== null,
    title: !shown,
    prompt: !shown,
    help: !shown,
    chooser: !shown || role !== "logs",
    "try-sample": !shown,
    "never-mind": shown !== null,
    "choose-folder": role !== "requests",
    // The command joins requests to the runs of one side only.
    "add-requests": after.length === 0,
    "add-after": requests.length === 0,
    swap: after.length > 0,
    "folder-note": [...logs, ...after].some(({ path }) => path.includes("/")),
  };
  for (const [id, is] of Object.entries(isShown)) byId(id).hidden = !is;
  fill(byId("wanted"), WANTED[role]);
}

/**
 * @param {Inputs | null} inputs
 * @param {Blob} file as `gcconv report` wrote it
 * @param {GcReport | null} report
 */
function present(inputs, file, report) {
  shown = inputs && { inputs, file };
  history.replaceState((reportId = Math.random()), "", "#");
  awaitFiles("logs");
  showReport(report);
  scrollTo(0, 0);
}

function clear() {
  present(null, new Blob(), null);
}

/**
 * @param {Blob} file
 * @returns {Promise<GcReport | null>} null if it has nothing to show
 */
async function reportIn(file) {
  const page = new DOMParser().parseFromString(await file.text(), "text/html");
  /** @type {GcReport | null} */
  const report = JSON.parse(page.getElementById("report")?.textContent ?? "null");
  return report && (report.runs > 0 || report.comparison) ? report : null;
}

/**
 * If it fails, the earlier report stays.
 * @param {Omit<Inputs, "options">} files
 */
async function makeReport(files) {
  const text = (/** @type {string} */ name) => String(new FormData(form).get(name));
  const inputs = (tried = {
    ...files,
    options: { reading: text("reading"), report: text("report") },
  });
  showMessages([], false);
  const result = await runWithProgress(reportJob(inputs));
  if (!result) return;
  const report = await reportIn(result.output);
  if (tried !== inputs) return;
  if (report) present(inputs, result.output, report);
  const messages =
    !report && result.messages.length === 0 ? ["It holds no GC data."] : result.messages;
  showMessages(
    !report && shown ? ["The report below is still the earlier one.", ...messages] : messages,
    !report || result.status > 1,
  );
}

/** How many reports are being made. All but the last are about to be given up. */
let makings = 0;

/** @param {() => Promise<void>} make */
async function whileBusy(make) {
  const desk = /** @type {HTMLElement} */ (document.querySelector(".desk"));
  desk.ariaBusy = String(++makings > 0);
  try {
    await make();
  } catch (error) {
    showMessages([error instanceof Error ? error.message : String(error)], true);
  }
  desk.ariaBusy = String(--makings > 0);
}

/** @param {Omit<Inputs, "options">} files */
function remake(files) {
  return whileBusy(() => makeReport(files));
}

/** @param {InputFile[] | Promise<InputFile[]>} chosen */
function take(chosen) {
  return whileBusy(async () => {
    const files = await chosen;
    if (files.length === 0) throw new Error("There is no file or text in that.");
    // Options such as --since were meant for the earlier logs.
    if (shown && role === "logs") form.reset();
    await makeReport(
      shown && role !== "logs"
        ? { ...shown.inputs, [role]: files }
        : { logs: files, after: [], requests: [] },
    );
  });
}

/**
 * @param {Blob} data
 * @param {string} name
 */
function save(data, name) {
  const href = URL.createObjectURL(data);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60e3);
}

/**
 * @param {string} format
 * @param {string} name
 */
async function saveConverted(format, name) {
  const result = shown && (await runWithProgress(convertJob(shown.inputs, format)));
  if (!result) return;
  if (result.output.size > 0) save(result.output, name);
  // Otherwise its messages are those that the report has given.
  if (result.status !== 0) showMessages(result.messages, true);
}

/** @type {Record<string, () => unknown>} */
const BUTTONS = {
  "choose-files": () => byId("files").click(),
  "choose-folder": () => byId("folder").click(),
  "try-sample": () =>
    take(
      embedded("sample")
        .blob()
        .then((data) => [{ path: "sample-leak.log.gz", data }]),
    ),
  "add-requests": () => awaitFiles("requests"),
  "add-after": () => awaitFiles("after"),
  "never-mind": () => awaitFiles("logs"),
  swap: () =>
    shown && remake({ ...shown.inputs, logs: shown.inputs.after, after: shown.inputs.logs }),
  restart: () => {
    cancel();
    tried = null;
    form.reset();
    showMessages([], false);
    clear();
  },
  cancel,
  "save-report": () => shown && save(shown.file, "gc-report.html"),
  "save-csv": () => saveConverted("csv", "gc-cycles.csv"),
  "save-trace": () => saveConverted("chrome-trace", "gc-trace.json"),
  "save-notices": async () => save(await embedded("notices").blob(), "gcconv-licences.txt"),
};
for (const [id, act] of Object.entries(BUTTONS)) byId(id).addEventListener("click", act);

for (const input of /** @type {HTMLInputElement[]} */ ([byId("files"), byId("folder")])) {
  input.addEventListener("change", () => {
    if (input.files) take(filesOfDialog(input.files));
    input.value = ""; // so that the same file can be chosen again
  });
}
// A new step has no state yet. The run and zoom of an earlier report's step mean nothing in this one.
addEventListener("popstate", ({ state }) =>
  history.replaceState(reportId, "", state === null || state === reportId ? null : "#"),
);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (tried) remake(tried);
});

addEventListener("paste", (event) => {
  if (!event.clipboardData || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  take(filesOfTransfer(event.clipboardData));
});
// A phone's keyboard pastes without that event.
const lines = /** @type {HTMLTextAreaElement} */ (byId("lines"));
lines.addEventListener("input", () => {
  if (!lines.value.includes("\n")) return;
  take(fileOfText(lines.value));
  lines.value = "";
});

// A link or text of the page itself is no input, when it is dragged.
let isOwnDrag = false;
const showDrag = (/** @type {boolean} */ on) =>
  document.documentElement.classList.toggle("dragging", on);
addEventListener("dragstart", () => (isOwnDrag = true));
addEventListener("dragend", () => (isOwnDrag = false));
addEventListener("dragenter", () => showDrag(!isOwnDrag));
addEventListener("dragover", (event) => showDrag(!isOwnDrag) && event.preventDefault());
byId("folder").addEventListener("dragleave", () => showDrag(false));
addEventListener("drop", (event) => {
  if (isOwnDrag || !event.dataTransfer) return;
  setTimeout(() => showDrag(false));
  if (event.target === byId("folder") && needsFolderInput(event.dataTransfer)) return;
  event.preventDefault();
  take(filesOfTransfer(event.dataTransfer));
});

for (const code of document.querySelectorAll("#help code"))
  code.replaceWith(command([code.textContent]));
clear();
/** @type {HTMLElement} */ (document.querySelector("main")).ariaBusy = "false";
