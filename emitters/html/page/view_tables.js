// What follows the zoom besides the charts over time: the list of stops, their lengths and their causes.
import { addressOfEvent } from "./address.js";
import { chartCard } from "./chart.js";
import { shortMomentText } from "./clock.js";
import { button, card, element, fill, link, note, pair } from "./dom.js";
import { hasAllCycles, hasAllPauses, isMissing, talliesInView } from "./figures.js";
import { startingIn, stopsInView } from "./records.js";
import { stopName, stopParts, stopPosition } from "./stop_text.js";
import { table, tallyTable, wrappable } from "./tables.js";
import { countText, spanText } from "./units.js";

/**
 * @param {Run} run
 * @param {Stop} stop
 */
function stopRow(run, stop) {
  const { start, duration } = stop;
  const moment =
    run.clock && !Number.isNaN(start)
      ? link(addressOfEvent(run, start, duration), shortMomentText(run.clock, start))
      : "-";
  const what = element("div", "", stopName(stop), note(stopParts(stop).join("; ")));
  return [element("strong", "", spanText(duration)), moment, what, wrappable(stopPosition(stop))];
}

/**
 * A card that lists the longest of the things in view, and more of them on request.
 * @template {{ duration: number }} Item
 * @param {string} title
 * @param {() => Item[]} itemsNow
 * @param {(shown: Item[], all: number) => import("./dom.js").Child[]} contentFor
 * @returns {Part}
 */
export function longestList(title, itemsNow, contentFor) {
  const FIRST_ROWS = 8;
  const list = element("div", "");
  /** @type {Item[]} */
  let longest = [];
  let [rows, rowsAreFor] = [FIRST_ROWS, location.hash];
  const show = () => {
    fill(list, ...contentFor(longest.slice(0, rows), longest.length));
    more.hidden = rows >= longest.length;
  };
  const more = button(
    "button more",
    () => {
      rows += 50;
      show();
    },
    "Show more",
  );
  const update = () => {
    longest = [...itemsNow()].sort((a, b) => b.duration - a.duration);
    // Rows that were asked for stay when the page is only drawn again, as for paper.
    if (rowsAreFor !== location.hash) [rows, rowsAreFor] = [FIRST_ROWS, location.hash];
    show();
  };
  return { node: element("section", "card", element("h3", "", title), list, more), update };
}

/**
 * "The 8 longest of 120 stops."
 * @param {number} shown
 * @param {number} all
 * @param {string} noun
 */
export function longestText(shown, all, noun) {
  return `${shown < all ? `The ${shown} longest of ` : ""}${countText(all, noun)}.`;
}

/** @param {() => View} viewNow */
export function stopList(viewNow) {
  const { run, records } = viewNow();
  if (records.stops.length === 0) return null;
  const title = "The longest stops";
  const list = longestList(
    title,
    () => stopsInView(viewNow()),
    (shown, all) => {
      const columns = shown.some(stopPosition) ? 4 : 3;
      const cells = shown.map((stop) => stopRow(run, stop).slice(0, columns));
      return [
        note(isMissing(viewNow()) ? "Unknown." : longestText(shown.length, all, "stop")),
        shown.length > 0
          ? table(title, ["Length", "Start", "What", "Where"].slice(0, columns), cells, [2, 3])
          : null,
      ];
    },
  );
  list.node.classList.add("stop-list");
  return list;
}

/**
 * Counts of pauses, in classes whose bounds grow by one factor.
 * @param {Pause[]} pauses
 */
function histogram(pauses) {
  const CLASSES = 30;
  const logarithms = pauses.map(({ duration }) => Math.log(Math.max(duration, 1e3)));
  const low = logarithms.reduce((a, b) => Math.min(a, b), logarithms[0] ?? Math.log(1e6));
  const step =
    Math.max(logarithms.reduce((a, b) => Math.max(a, b), low) - low, Math.log(3)) / CLASSES;
  const bars = Array.from({ length: CLASSES }, (_, i) => ({
    x: Math.exp(low + i * step),
    end: Math.exp(low + (i + 1) * step),
    y: 0,
  }));
  for (const logarithm of logarithms)
    ++bars[Math.min(Math.floor((logarithm - low) / step), CLASSES - 1)].y;
  return bars;
}

/** @param {() => View} viewNow */
export function lengthsChart(viewNow) {
  if (viewNow().records.pauses.length === 0) return null;
  return chartCard("Pauses by length", () => {
    const { run, records, zoom } = viewNow();
    const bars = histogram(startingIn(records.pauses, zoom));
    return {
      x: { text: spanText, logarithmic: true, range: [bars[0].x, bars[bars.length - 1].end] },
      y: { text: (count) => (Number.isInteger(count) ? String(count) : ""), size: 52 },
      series: [
        {
          label: "",
          colour: "blue",
          draw: "bars",
          points: bars.filter(({ y }) => y > 0),
          describe: ({ x, end, y }) =>
            `${countText(y, "pause")} from ${spanText(x)} to ${spanText(end)}`,
        },
      ],
      height: 170,
      note: run.records.thinned.pauses ? "Only the longest, which this page holds." : "",
    };
  });
}

/**
 * Pause time by kind and by cause.
 * @param {() => View} viewNow
 * @returns {Part}
 */
export function breakdowns(viewNow) {
  const node = element("div", "");
  const update = () => {
    const view = viewNow();
    const { run } = view;
    const follows = view.zoom !== null && hasAllPauses(run) && hasAllCycles(run);
    const scope = view.zoom && !follows ? `Of the whole ${view.run.extent}.` : "";
    const kinds = follows ? talliesInView(view, ({ word }) => word || "(unknown)") : run.kinds;
    const causes =
      follows && run.causes.length > 0
        ? talliesInView(view, ({ cause }) => cause || "(none given)")
        : run.causes;
    fill(
      node,
      pair(
        card("Pause time by kind", scope, tallyTable("Kind", "Cycles", kinds)),
        card("Pause time by cause", scope, tallyTable("Cause", "Cycles", causes)),
      ),
    );
  };
  return { node, update };
}
