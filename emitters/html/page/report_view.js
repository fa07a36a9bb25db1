// Keeps <main> on the page of a report that the address asks for.
import { addressText, currentAddress } from "./address.js";
import { comparisonPage } from "./comparison_page.js";
import { element, fill, link, warning, withAttributes } from "./dom.js";
import { fleetPage } from "./fleet_page.js";
import { runPage } from "./run_page.js";
import { fitTables } from "./tables.js";
import { manageTheme } from "./theme.js";
import { countText } from "./units.js";

const [main, navigation] = ["main", "nav"].map(
  (tag) => /** @type {HTMLElement} */ (document.querySelector(tag)),
);
const plainTitle = document.title;

/** @type {GcReport | null} */
let report = null;
/** @type {{ run: Run | undefined, page: Part, at: number | null } | undefined} */
let shown;
/** Where the reader was on the first page. */
let firstPage = { address: "#", scroll: 0 };

/** @param {GcReport} report */
function hasFirstPage({ comparison, runs }) {
  return comparison !== undefined || runs !== 1;
}

/** @param {GcReport} report */
function runInAddress(report) {
  return hasFirstPage(report)
    ? report.pages.find(({ index }) => index === currentAddress().run)
    : report.pages[0];
}

/**
 * @param {GcReport} report
 * @param {Run | undefined} run
 * @returns {Promise<Part>}
 */
async function pageFor(report, run) {
  if (run) return runPage(run);
  if (report.comparison) return comparisonPage(report, report.comparison);
  if (report.runs > 0) return fleetPage(report);
  return { node: element("h1", "", "The input holds no run"), update: () => {} };
}

function redraw() {
  shown?.page.update();
  fitTables();
}

/**
 * @param {GcReport} report
 * @param {Run | undefined} run
 * @param {Part} page
 */
function turnTo(report, run, page) {
  const left = shown;
  const back = report.comparison ? "Before and after" : `All ${countText(report.runs, "run")}`;
  const unread = "Some input could not be read, so runs or records may be missing here.";
  fill(navigation, run && hasFirstPage(report) ? link(firstPage.address, `← ${back}`) : plainTitle);
  fill(
    main,
    report.hasUnreadInput ? element("div", "card unread", warning(unread)) : null,
    page.node,
  );
  const title = /** @type {HTMLElement} */ (main.querySelector("h1"));
  document.title = `${title.textContent}: ${plainTitle}`;
  shown = { run, page, at: null };
  redraw();
  if (!left) return;
  const rowOfLeft =
    left.run && !run
      ? main.querySelector(`.runs a[href="${addressText({ run: left.run.index })}"]`)
      : null;
  /** @type {HTMLElement} */ (rowOfLeft ?? withAttributes(title, { tabindex: -1 })).focus({
    preventScroll: true,
  });
  scrollTo(0, run ? 0 : firstPage.scroll);
}

/** A link to a moment leads to the charts, and one to a rise to the heap's. */
function bringChartsIntoView() {
  const heap = currentAddress().chart === "heap" ? main.querySelector(".heap") : null;
  (heap ?? main.querySelector(".over-time"))?.scrollIntoView();
  /** @type {HTMLElement | null} */ ((heap ?? main).querySelector(".chart"))?.focus({
    preventScroll: true,
  });
}

async function follow() {
  const followed = report;
  if (!followed) return;
  main.ariaBusy = "true";
  const run = runInAddress(followed);
  if (shown && shown.run === run) {
    redraw();
  } else {
    const page = await pageFor(followed, run);
    if (followed !== report || run !== runInAddress(followed)) return; // the reader has moved on
    turnTo(followed, run, page);
  }
  const { at, chart } = currentAddress();
  if (shown && (chart !== null || (at !== null && at !== shown.at))) bringChartsIntoView();
  if (shown) shown.at = at;
  requestAnimationFrame(() => (main.ariaBusy = "false"));
}

/** @param {GcReport | null} next null for none */
export function showReport(next) {
  [report, shown, firstPage] = [next, undefined, { address: "#", scroll: 0 }];
  if (next) return follow();
  fill(main);
  fill(navigation, (document.title = plainTitle));
}

// The browser would scroll before the page is there.
history.scrollRestoration = "manual";
addEventListener("hashchange", ({ oldURL }) => {
  if (shown && !shown.run) firstPage = { address: new URL(oldURL).hash || "#", scroll: scrollY };
  follow();
});
main.addEventListener("click", ({ target }) => {
  // A link to where the address already is changes nothing.
  const clicked = target instanceof Element ? target.closest("a") : null;
  if (clicked?.hash.match(/(at|chart)=/) && clicked.hash === location.hash) bringChartsIntoView();
});
main.addEventListener("toggle", fitTables, { capture: true });
let width = innerWidth;
addEventListener("resize", () => {
  // A phone's height changes as it scrolls.
  if (width !== innerWidth) redraw();
  width = innerWidth;
});
manageTheme(redraw);
