// What a run's charts over time share, and those of its stops and samples. Each is null if the run
// has nothing for it.
import { chartCard } from "./chart.js";
import { momentText } from "./clock.js";
import { isMissing, timedLosses } from "./figures.js";
import { KINDS, stopsInView } from "./records.js";
import { describeStop } from "./stop_text.js";
import { countText, metricText, spanText } from "./units.js";

/** @type {Record<string, [colour: string, shape: Shape]>} */
const STOP_STYLES = {
  [KINDS.young]: ["blue", "circle"],
  [KINDS.unknown]: ["sky", "circle"],
  [KINDS.mixed]: ["green", "square"],
  [KINDS.old]: ["orange", "triangle"],
  [KINDS.full]: ["red", "diamond"],
  safepoint: ["grey", "plus"],
  stall: ["purple", "cross"],
};

/** A run without a clock has its records in the order of the log, this far apart. */
export const PLACE_STEP = 1e9;

/**
 * The axis and the shading that all of a run's charts over time have.
 * @param {View} view
 * @param {Zoom | undefined} zoom
 * @param {number} count of the records, for a run without a clock
 * @returns {Pick<Chart, "x" | "bands">}
 */
export function overTime({ run, at }, zoom, count = 0) {
  if (!zoom)
    return {
      x: {
        range: [0, (count + 1) * PLACE_STEP],
        text: (x) => (x % PLACE_STEP === 0 && x > 0 ? String(x / PLACE_STEP) : ""),
      },
    };
  const { from, to } = zoom.shown();
  const gaps = timedLosses(run).map((span) => ({ ...span, colour: "gap" }));
  return {
    x: { range: [from, to], text: String, clock: zoom.clock },
    bands: at === null ? gaps : [...gaps, { from: at, to: at, colour: "pointer" }],
  };
}

/**
 * The points in view. A line also needs the one before and the one after.
 * @template {Point} P
 * @param {P[]} points in the order of x
 * @param {Span | null} zoom
 * @param {number} beyond
 */
export function inView(points, zoom, beyond) {
  if (!zoom) return points;
  const indexOf = (/** @type {number} */ time) => {
    const index = points.findIndex(({ x }) => x >= time);
    return index < 0 ? points.length : index;
  };
  return points.slice(Math.max(indexOf(zoom.from) - beyond, 0), indexOf(zoom.to + 1) + beyond);
}

/**
 * A test of whether a point that has a length lies in `span`, wholly or in part.
 * @param {Span} span
 */
export function overlapping({ from, to }) {
  return (/** @type {{ x: number, end: number }} */ { x, end }) => x <= to && end >= from;
}

/**
 * Whether the longest are so far above the rest that a linear scale would flatten those.
 * @param {{ duration: number }[]} spans
 */
export function needsLogarithm(spans) {
  const lengths = Float64Array.from(spans, ({ duration }) => duration).sort();
  return lengths[lengths.length - 1] > 30 * lengths[lengths.length >> 1];
}

/**
 * A series for each kind of stop, the rarest last so that it is on top.
 * @param {Stop[]} stops
 * @param {Clock | null} clock
 */
function stopSeries(stops, clock) {
  /** @type {Map<string, Series<Point & { stop: Stop }>>} */
  const byLabel = new Map();
  stops.forEach((stop, i) => {
    const { sort, longest, start, duration } = stop;
    const word = sort === "pause" ? longest?.word || "pause" : sort;
    const label = word === "concurrent" ? "pause of a concurrent cycle" : word;
    let series = byLabel.get(label);
    if (!series) {
      const usual = STOP_STYLES[sort === "pause" ? (longest?.kind ?? KINDS.unknown) : sort];
      // A second word for young collections, such as gen1.
      const [colour, draw] =
        longest?.kind === KINDS.young && /1$/.test(label) ? STOP_STYLES[KINDS.mixed] : usual;
      series = {
        label,
        colour,
        draw,
        shaded: sort !== "stall",
        points: [],
        describe: (point) => describeStop(point.stop, clock),
      };
      byLabel.set(label, series);
    }
    series.points.push(
      clock
        ? { x: start, end: start + duration, y: duration, stop }
        : { x: (i + 1) * PLACE_STEP, y: duration, stop },
    );
  });
  return [...byLabel.values()].sort((a, b) => b.points.length - a.points.length);
}

/**
 * @param {() => View} viewNow
 * @param {Zoom} [zoom]
 */
export function stopsChart(viewNow, zoom) {
  const { run, records } = viewNow();
  if (records.stops.length === 0) return null;
  const untimed = run.clock ? records.stops.filter(({ start }) => Number.isNaN(start)).length : 0;
  return chartCard(
    "Pauses and other stops",
    () => {
      const view = viewNow();
      const stops = stopsInView(view).filter(({ start }) => !run.clock || !Number.isNaN(start));
      const logarithmic = needsLogarithm(stops);
      const notes = [
        !zoom && "The log has no times, so they are in its order.",
        stops.length === 0 && !isMissing(view) && "The log has no stop in this time.",
        logarithmic && "The scale is logarithmic.",
        timedLosses(run).length > 0 && "Grey marks a time of which records are missing.",
        untimed > 0 && `The list below also has ${countText(untimed, "stop")} without a time.`,
      ];
      return {
        ...overTime(view, zoom, stops.length),
        y: { text: spanText, logarithmic, range: stops.length === 0 ? [0, 1e6] : undefined },
        series: stopSeries(stops, run.clock),
        height: 240,
        gestures: zoom && "Drag across any chart to zoom.",
        note: notes.filter(Boolean).join(" "),
      };
    },
    zoom,
  );
}

/**
 * @param {Zoom} zoom
 * @param {string} label
 * @param {(value: number) => string} text
 */
export function describeValue(zoom, label, text) {
  return (/** @type {Point} */ { x, y }) => `${label}: ${text(y)}\n${momentText(zoom.clock, x)}`;
}

/**
 * The runtime's own values.
 * @param {() => View} viewNow
 * @param {Zoom} zoom
 */
export function sampleCharts(viewNow, zoom) {
  const colours = ["blue", "orange", "green", "purple", "red", "grey"];
  const dashes = [[], [6, 3], [2, 2], [10, 3, 2, 3]];
  const {
    run,
    records: { tables },
  } = viewNow();
  return run.sampleCharts.map(({ title, labels }) => {
    const [unitName] = Object.keys(labels);
    const text = (/** @type {number} */ value) => metricText(unitName, value);
    const lines = Object.entries(tables)
      .flatMap(([key, { time, value }]) => {
        const [name, detail] = key.split(/:(.*)/);
        if (!(name in labels) || time.length < 2 || value.every((one) => one === 0)) return [];
        return {
          label: [detail, labels[name]].filter(Boolean).join(" "),
          points: Array.from(time, (x, i) => ({ x, y: value[i] / 1000 })),
        };
      })
      .sort((a, b) => a.label.localeCompare(b.label));
    if (lines.length === 0) return null;
    return chartCard(
      title,
      () => {
        const view = viewNow();
        return {
          ...overTime(view, zoom),
          y: { text, binary: unitName.includes("_bytes") },
          series: lines.map(({ label, points }, i) => ({
            label,
            colour: colours[i % colours.length],
            dash: dashes[i % dashes.length],
            draw: "line",
            points: inView(points, view.zoom, 1),
            describe: describeValue(zoom, label, text),
          })),
        };
      },
      zoom,
    );
  });
}
