// Where a leak is heading, and what the work would do in other heaps.
import { chartCard } from "./chart.js";
import { momentText } from "./clock.js";
import { badge, card, command, element, note } from "./dom.js";
import { table } from "./tables.js";
import { floorSeries, heapPoints } from "./heap_charts.js";
import { millisText, secondsText, sizeText } from "./units.js";

/**
 * @param {Run} run
 * @param {Records} records
 */
export function leakChart({ leak, live, clock }, records) {
  if (!leak || !live || !clock) return null;
  const [first, last] = live.map(([x, y]) => ({ x, y }));
  const [soonest, likely, latest] = leak.secondsLeft.map((seconds) => last.x + seconds * 1e9);
  const end = Math.max(latest, clock.to) + (latest - clock.from) * 0.02;
  const describe = (/** @type {Point} */ { x, y }) => `${sizeText(y)}\n${momentText(clock, x)}`;
  const [least, left, most] = leak.secondsLeft.map(secondsText);
  return chartCard("Where the leak is heading", () => ({
    x: { range: [clock.from, end], text: String, clock },
    y: { text: sizeText, binary: true },
    bands: [{ from: soonest, to: latest, colour: "stopped" }],
    series: [
      {
        label: "after GC",
        colour: "sky",
        draw: "circle",
        points: heapPoints(records.cycles, "after"),
      },
      floorSeries(records, clock),
      {
        label: leak.roomIsLimit ? "limit" : "most committed",
        colour: "grey",
        draw: "line",
        points: [clock.from, end].map((x) => ({ x, y: leak.room })),
      },
      {
        label: "live set",
        colour: "red",
        draw: "line",
        width: 2.5,
        points: [first, last],
        describe,
      },
      {
        label: "if it goes on",
        colour: "red",
        draw: "line",
        dash: [6, 4],
        points: [last, { x: likely, y: leak.room }],
        describe,
      },
    ],
    note: `At this rate the heap is full ${left} after the last measure of the live set. The shading, from ${least} to ${most}, allows for error in the rate, and for a collector that gives up early.`,
  }));
}

/** @param {Run} run */
export function heapSizes({ sizing }) {
  if (!sizing) return null;
  const best = sizing.heaps.find(({ recommended }) => recommended);
  const hasPauses = sizing.heaps.some(({ paused }) => paused !== null);
  /** @type {Record<string, string>} */
  const tones = { "too-small": "critical", tight: "warning", fits: "good" };
  const rows = sizing.heaps.map(
    ({ heap, outlook, cycles: [low, likely, high], paused, recommended, flags }) => [
      element(recommended ? "strong" : "span", "", sizeText(heap)),
      element(
        "span",
        "",
        badge(tones[outlook], outlook.replace("-", " ")),
        recommended ? element("strong", "", " recommended") : null,
      ),
      String(likely ?? "-"),
      likely === null ? "-" : `${low} to ${high}`,
      ...(hasPauses ? [paused === null ? "-" : millisText(paused)] : []),
      ...(sizing.listsFlags ? [flags.length > 0 ? command(flags) : "-"] : []),
    ],
  );
  const titles = [
    "Heap",
    "Outlook",
    "Cycles",
    "Range",
    ...(hasPauses ? ["Paused"] : []),
    ...(sizing.listsFlags ? ["With"] : []),
  ];
  return card(
    "Heap sizes",
    best ? "What the same work would do in other heaps, by a model of the collector." : "",
    sizing.warning ? element("p", "lead", badge("warning"), " ", sizing.warning) : null,
    best
      ? element(
          "p",
          sizing.warning ? "" : "lead",
          sizing.warning ? "For a run no longer than this one, use " : "Use ",
          command(best.flags),
          best.container
            ? ` in a container of ${sizing.containerBound}${sizeText(best.container)}`
            : null,
        )
      : null,
    best
      ? element("div", "sizes", table("Heap sizes", titles, rows, [1, titles.indexOf("With")]))
      : null,
    ...sizing.notes.map(note),
  );
}
