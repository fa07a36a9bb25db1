// The page of one run.
import { currentAddress, fitted, zoomOn } from "./address.js";
import { allocations, retained } from "./allocations.js";
import { chartCard } from "./chart.js";
import { card, chapter, element, factList, pair } from "./dom.js";
import { findings } from "./findings.js";
import { heapSizes, leakChart } from "./forecasts.js";
import { heapChart, ratesChart } from "./heap_charts.js";
import { recordsOf } from "./records.js";
import { requestsChart, requestVerdict, slowRequestList } from "./requests.js";
import { table, tallyTable, wrappable } from "./tables.js";
import { tiles } from "./tiles.js";
import { sampleCharts, stopsChart } from "./time_charts.js";
import { millisText, numberText } from "./units.js";
import { breakdowns, lengthsChart, stopList } from "./view_tables.js";
import { zoomBar } from "./zoom_bar.js";

/** @param {Run} run */
function mmuChart({ mmu }) {
  if (mmu.length < 2) return null;
  return chartCard("Minimum mutator utilisation", () => ({
    x: {
      text: (millis) => (millis >= 1e3 ? `${millis / 1e3} s` : millisText(millis)),
      logarithmic: true,
      range: [mmu[0][0], mmu[mmu.length - 1][0]],
    },
    y: { text: (percent) => `${percent}%`, range: [0, 100], size: 52 },
    series: [
      {
        label: "",
        colour: "blue",
        draw: "line",
        width: 2,
        points: mmu.map(([x, y]) => ({ x, y })),
        describe: ({ x, y }) => `${y}% of the worst ${millisText(x)}`,
      },
    ],
    note: "The share of time that pauses left to the program, in the worst window of each length.",
  }));
}

/** @param {Run} run */
function statistics({ statistics: rows }) {
  if (rows.length === 0) return null;
  const cells = rows.map(([row, mean, most, unit]) => [
    row,
    numberText(mean),
    numberText(most),
    unit,
  ]);
  return card(
    "Its own statistics",
    "Over the whole run, from the last table in the log.",
    element(
      "details",
      "",
      element("summary", "", `${rows.length} rows`),
      table("Statistics", ["Row", "Mean", "Max", "Unit"], cells),
    ),
  );
}

/**
 * The rules that could not decide. Those with one reason share a row.
 * @param {Run} run
 * @returns {Fact[]}
 */
function undecidedByReason({ undecided }) {
  const reasons = [...new Set(undecided.map(([, reason]) => reason))];
  return reasons.map((reason) => [
    undecided
      .filter(([, own]) => own === reason)
      .map(([rule]) => rule)
      .join(", "),
    reason,
  ]);
}

/**
 * @param {Run} run
 * @returns {Promise<Part>}
 */
export async function runPage(run) {
  const records = await recordsOf(run);
  const zoom = run.clock ? zoomOn(run.clock) : undefined;
  /** @returns {View} */
  const viewNow = () => {
    const address = currentAddress();
    return { run, records, zoom: run.clock && fitted(address.zoom, run.clock), at: address.at };
  };
  /** @type {Part[]} */
  const parts = [];
  const use = (/** @type {Part | null | undefined} */ part) =>
    part && parts.push(part) ? part.node : null;

  const node = element(
    "div",
    "",
    element("h1", "", wrappable(run.name)),
    element(
      "p",
      "about",
      run.side && `${run.side === "base" ? "Before" : "After"} the change. `,
      run.about,
      run.extent === "window"
        ? element("strong", "", ". This page knows only that window of the run.")
        : null,
    ),
    findings(run),
    requestVerdict(run),
    element(
      "div",
      "over-time",
      element("h2", "unseen", "Over time"),
      use(zoom && zoomBar(zoom, run.extent)),
      use(tiles(viewNow)),
      use(zoom && requestsChart(viewNow, zoom)),
      use(stopsChart(viewNow, zoom)),
      use(heapChart(viewNow, zoom)),
      use(zoom && ratesChart(viewNow, zoom)),
      use(zoom && slowRequestList(viewNow, zoom)),
      use(stopList(viewNow)),
      use(breakdowns(viewNow)),
      use(lengthsChart(viewNow)),
      chapter(
        run.runtimeTitle || "The runtime",
        card(`In the whole ${run.extent}`, "", factList(run.runtimeFacts)),
        ...(zoom ? sampleCharts(viewNow, zoom).map(use) : []),
        statistics(run),
      ),
    ),
    chapter("What lies ahead", use(leakChart(run, records)), heapSizes(run)),
    retained(run),
    allocations(run),
    chapter(
      `The whole ${run.extent}`,
      pair(card("In figures", "", factList(run.facts)), use(mmuChart(run))),
      pair(
        card("Phases of pauses", "", tallyTable("Phase", "Times", run.pausePhases)),
        card(
          "Concurrent phases",
          "",
          tallyTable("Concurrent phase", "Times", run.concurrentPhases),
        ),
      ),
      card(
        "What this input cannot tell",
        "",
        factList([...run.missing, ...undecidedByReason(run)]),
      ),
    ),
  );
  return { node, update: () => parts.forEach((part) => part.update()) };
}
