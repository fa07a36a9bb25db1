// The headline figures of the time in view.
import { commandFor } from "./commands.js";
import { element, fill, note, withAttributes } from "./dom.js";
import { boundsInView, hasAllCycles, isMissing, lossesInView, metricsInView } from "./figures.js";
import { stopsInView } from "./records.js";
import { boundText, countText, metricText, percentText, spanText } from "./units.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * @param {View} view
 * @returns {[label: string, value: Child, ...detail: Child[]][]} a tile is left out if its value is null
 */
function tileContents(view) {
  const { run, zoom } = view;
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

  // The metrics count what begins in the time in view. The charts also show what reaches into it.
  const reachingIn = (/** @type {{ start: number, duration: number }[]} */ spans) =>
    spans.filter(({ start, duration }) => zoom && start < zoom.from && start + duration > zoom.from)
      .length;
  const earlierPauses = reachingIn(
    stops.flatMap(({ sort, pauses }) => (sort === "stall" ? [] : pauses)),
  );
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
    reachingIn(stops.filter(({ isForMemory }) => isForMemory)),
  );
  const otherStalls = stops.filter(
    ({ sort, isForMemory }) => sort === "stall" && !isForMemory,
  ).length;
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
      earlierPauses > 0 ? null : phrase("longest pause ", "pause_max_ms"),
    ],
    [
      "Longest pause",
      hasLongerStop ? null : figure("pause_max_ms"),
      phrase("p99 ", "pause_p99_ms"),
      phrase("median ", "pause_p50_ms"),
    ],
    [
      "Pauses",
      ...counted("pauses", "pause_total_ms", earlierPauses),
      hasLongerStop ? phrase("p99 ", "pause_p99_ms") : null,
    ],
    [
      "Allocation stalls",
      run.covers.stalls ? stalls : null,
      ...stallDetails,
      otherStalls > 0 ? element("p", "", `and ${countText(otherStalls, "other stall")}`) : null,
    ],
    ["Collections", figure("cycles"), phrase("", "cycles_full", ` ${run.fullWord}`)],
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
    const made = tileContents(view)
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
