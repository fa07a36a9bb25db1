// Shows the page that the address asks for.
import { addressText, currentAddress } from "./address.js";
import { comparisonPage } from "./comparison_page.js";
import { element, fill, link, withAttributes } from "./dom.js";
import { fleetPage } from "./fleet_page.js";
import { runPage } from "./run_page.js";
import { manageTheme } from "./theme.js";
import { countText } from "./units.js";

/** @type {GcReport} */
const report = JSON.parse(document.getElementById("report")?.textContent ?? "");
const [main, navigation] = ["main", "nav"].map(
  (tag) => /** @type {HTMLElement} */ (document.querySelector(tag)),
);
const hasFirstPage = report.comparison !== undefined || report.runs !== 1;

/** @type {{ run: Run | undefined, page: Part, at: number | null } | undefined} */
let shown;

function runInAddress() {
  return hasFirstPage
    ? report.pages.find(({ index }) => index === currentAddress().run)
    : report.pages[0];
}

/**
 * @param {Run | undefined} run
 * @returns {Promise<Part>}
 */
async function pageFor(run) {
  if (run) return runPage(run);
  if (report.comparison) return comparisonPage(report, report.comparison);
  if (report.runs > 0) return fleetPage(report);
  return { node: element("h1", "", "The input holds no run"), update: () => {} };
}

/**
 * @param {Run | undefined} run
 * @param {Part} page
 */
function turnTo(run, page) {
  const back = report.comparison ? "Before and after" : `All ${countText(report.runs, "run")}`;
  fill(navigation, run && hasFirstPage ? link(addressText({}), `← ${back}`) : "GC report");
  fill(main, page.node);
  const title = /** @type {HTMLElement} */ (main.querySelector("h1"));
  document.title = `${title.textContent}: GC report`;
  if (shown) {
    withAttributes(title, { tabindex: -1 }).focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  shown = { run, page, at: null };
}

/** A link to a moment leads to the charts. */
function bringChartsIntoView() {
  main.querySelector(".over-time")?.scrollIntoView();
  /** @type {HTMLElement | null} */ (main.querySelector(".chart"))?.focus({ preventScroll: true });
}

async function follow() {
  main.ariaBusy = "true";
  const run = runInAddress();
  if (!shown || shown.run !== run) {
    const page = await pageFor(run);
    if (run !== runInAddress()) return; // the address has moved on meanwhile
    turnTo(run, page);
  }
  if (!shown) return;
  shown.page.update();
  const { at } = currentAddress();
  if (at !== null && at !== shown.at) bringChartsIntoView();
  shown.at = at;
  // uPlot draws once this task is over.
  requestAnimationFrame(() => (main.ariaBusy = "false"));
}

addEventListener("hashchange", follow);
main.addEventListener("click", ({ target }) => {
  const clicked = target instanceof Element ? target.closest("a") : null;
  if (clicked?.hash.includes("at=") && shown?.at !== null) bringChartsIntoView();
});
let width = innerWidth;
addEventListener("resize", () => {
  // A phone's height changes as it scrolls.
  if (width !== innerWidth) shown?.page.update();
  width = innerWidth;
});
manageTheme(() => shown?.page.update());
follow();
