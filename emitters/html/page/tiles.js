// The headline figures of the time in view.
import { commandFor } from "./commands.js";
import { element, fill, note, withAttributes } from "./dom.js";
import { boundsInView, hasAllCycles, isMissing, lossesInView, metricsInView } from "./figures.js";
import { stopsInView } from "./records.js";
import { boundText, countText, metricText, percentText, spanText } from "./units.js";

/** @typedef {import("./dom.js").Child} Child */

/** @typedef {[label: string, value: Child, ...detail: Child[]]} Tile left out if its value is null */

/** @param {View} view */
function figuresOf(view) {
  const metrics = metricsInView(view);
  const bounds = boundsInView(view);
  const bounded = (/** @type {string | undefined} */ bound, /** @type {Child} */ amount) =>
    element("span", "", bound ? element("span", "bound", boundText(bound)) : null, amount);
  const figure = (/** @type {string} */ name) =>
    typeof metrics[name] === "number"
      ? bounded(
          bounds[name],
          withAttributes(element("span", "", metricText(name, metrics[name])), {
            "data-metric": name,
          }),
        )
      : null;
  /** Words around a figure, if that is known. @type {(before: string, name: string, after?: string) => Child} */
  const phrase = (before, name, after = "") =>
    figure(name) && element("p", "", before, figure(name), after);

  return { metrics, bounds, bounded, figure, phrase };
}

/**
 * How many of these began before the time in view. The metrics do not count them, but the charts show
 * them.
 * @param {{ start: number, duration: number }[]} spans
 * @param {View} view
 */
function reachingInto(spans, { zoom }) {
  return spans.filter(
    ({ start, duration }) => zoom && start < zoom.from && start + duration > zoom.from,
  ).length;
}

/**
 * For how long the program stood still.
 * @param {View} view
 * @returns {Tile[]}
 */
function timeTiles(view) {
  const { metrics, bounds, bounded, figure, phrase } = figuresOf(view);
  const {
    throughput_pct: throughput,
    pause_max_ms: longestPause,
    stopped_pct: stopped,
    duration_s: seconds,
  } = metrics;
  const stops = stopsInView(view);
  const longestStop = stops.reduce(
    (most, { sort, duration }) => (sort !== "stall" && duration > most ? duration : most),
    0,
  );
  const hasLongerStop = longestStop > 1.2e6 * (longestPause ?? 0);
  const pausedOnly = typeof stopped !== "number" && typeof throughput === "number";
  // Unlike the totals of pauses, this has only the part of each stop that is in view.
  const stoppedTime =
    typeof stopped === "number" && seconds
      ? element("p", "", boundText(bounds.stopped_pct), spanText((stopped / 100) * seconds * 1e9))
      : null;
  // Throughput leaves out the stops that are not for GC, and so would seem to gainsay that figure.
  const hasOtherStops =
    typeof stopped === "number" && typeof throughput === "number" && stopped + throughput >= 101;
  const gcShare = hasOtherStops
    ? element("p", "", `${percentText(100 - throughput)} in GC pauses, the rest in other stops`)
    : phrase("throughput ", "throughput_pct");
  const hasEarlierPause = reachingInto(view.records.pauses, view) > 0;
  return [
    ["GC's share of CPU", figure("go_gc_cpu_pct")],
    ["Stopped, in all", figure("stopped_pct"), stoppedTime, gcShare],
    [
      "Paused for GC",
      pausedOnly
        ? bounded(
            bounds.throughput_pct?.replace("at_most", "at_least"),
            percentText(100 - throughput),
          )
        : null,
      phrase("throughput ", "throughput_pct"),
      element("p", "", "other stops unknown"),
    ],
    [
      "Longest stop",
      hasLongerStop ? bounded(bounds.pause_max_ms, spanText(longestStop)) : null,
      hasEarlierPause ? null : phrase("longest pause ", "pause_max_ms"),
      phrase("p99 pause ", "pause_p99_ms"),
    ],
    [
      "Longest pause",
      hasLongerStop ? null : figure("pause_max_ms"),
      phrase("p99 ", "pause_p99_ms"),
      phrase("median ", "pause_p50_ms"),
    ],
  ];
}

/**
 * How often.
 * @param {View} view
 * @returns {Tile[]}
 */
function countTiles(view) {
  const { metrics, bounds, bounded, figure, phrase } = figuresOf(view);
  const { run, records } = view;
  const stops = stopsInView(view);
  /** @type {(name: string, totalName: string, earlier: number) => [Child, ...Child[]]} */
  const counted = (name, totalName, earlier) => {
    const count = metrics[name];
    if (typeof count !== "number" || earlier === 0)
      return [figure(name), phrase("", totalName, " in all")];
    return [
      bounded(bounds[name], `${count + earlier} in view`),
      element("p", "", `${earlier} began earlier`),
      count > 0 ? phrase("", name, " began in it, with") : null,
      count > 0 ? phrase("", totalName, " in all") : null,
    ];
  };
  const [stalls, ...stallDetails] = counted(
    "allocation_stalls",
    "allocation_stall_total_ms",
    reachingInto(
      stops.filter(({ isForMemory }) => isForMemory),
      view,
    ),
  );
  const otherStalls = stops.filter(
    ({ sort, isForMemory }) => sort === "stall" && !isForMemory,
  ).length;
  return [
    ["Pauses", ...counted("pauses", "pause_total_ms", reachingInto(records.pauses, view))],
    [
      "Allocation stalls",
      run.covers.stalls ? stalls : null,
      ...stallDetails,
      otherStalls > 0 ? element("p", "", `and ${countText(otherStalls, "other stall")}`) : null,
    ],
    ["Collections", figure("cycles"), phrase("", "cycles_full", ` ${run.fullWord}`)],
  ];
}

/**
 * @param {View} view
 * @returns {Tile[]}
 */
function memoryTiles(view) {
  const { metrics, figure, phrase } = figuresOf(view);
  return [
    ["Allocation", figure("allocation_rate_bytes_per_s"), phrase("", "allocated_bytes", " in all")],
    ["Most heap after GC", figure("heap_after_max_bytes"), phrase("limit ", "heap_max_bytes")],
    [
      "Live set at the end",
      figure("live_bytes"),
      metrics.live_growth_bytes_per_s === 0
        ? element("p", "", "level")
        : phrase("trend ", "live_growth_bytes_per_s"),
    ],
  ];
}

/**
 * What the page left out to stay small.
 * @param {Run} run
 */
function thinningText({ records: { thinned, cyclesInOutline } }) {
  const nouns = { pauses: "pauses", safepoints: "other safepoints", stalls: "stalls" };
  const sentences = Object.entries(thinned).map(
    ([list, [kept, all, longestDropped]]) =>
      `Of ${all.toLocaleString("en")} ${nouns[/** @type {StopList} */ (list)]} this page holds the ${kept.toLocaleString("en")} longest: ` +
      `every stop over ${spanText(longestDropped)} is here.`,
  );
  if (cyclesInOutline) sentences.push("The heap is drawn in outline.");
  return sentences.join(" ");
}

/**
 * @param {View} view
 * @returns {Child[]}
 */
function notesOn(view) {
  const { run, zoom } = view;
  if (isMissing(view))
    return [
      element("p", "card lead", "This time is missing from the log, so nothing is known of it."),
    ];
  const thinning = thinningText(run);
  const lacks = run.logsOnly
    ? `The runtime logs only ${run.logsOnly}`
    : lossesInView(view).length > 0 && `In this run ${run.losses}`;
  const partial = lacks ? note(`${lacks}, so counts and totals are lower bounds.`) : null;
  if (!zoom)
    return [
      partial,
      note(
        thinning &&
          `${thinning} The figures are those of all. Zoom in to get the command for a page with every record of that time.`,
      ),
    ];
  const command = (/** @type {string} */ words, /** @type {HTMLElement} */ code) =>
    element("p", "note", words, code);
  const hasAll = !thinning && (hasAllCycles(run) || run.metrics.cycles === null);
  return [
    partial,
    thinning
      ? command(
          `${thinning} For a page with every record of this time: `,
          commandFor("report", run, zoom, "-o window.html"),
        )
      : null,
    command(
      hasAll ? "The same figures, and more: " : "For the figures that this page cannot work out: ",
      commandFor("summary", run, zoom),
    ),
  ];
}

/**
 * @param {() => View} viewNow
 * @returns {Part}
 */
export function tiles(viewNow) {
  const node = element("div", "figures");
  const update = () => {
    const view = viewNow();
    const made = [...timeTiles(view), ...countTiles(view), ...memoryTiles(view)]
      .filter(([, value]) => value !== null)
      .map(([label, value, ...detail]) =>
        element(
          "div",
          "card tile",
          element("p", "", label),
          element("p", "value", value),
          ...detail,
        ),
      );
    fill(node, element("div", "tiles", ...made), ...notesOn(view));
  };
  return { node, update };
}
