// A run's charts over time. Each is null if the run has nothing for it.
import { chartCard } from "./chart.js";
import { momentText } from "./clock.js";
import { isMissing } from "./figures.js";
import { KINDS, stopsInView } from "./records.js";
import { describeStop } from "./stop_text.js";
import { countText, metricText, rateText, sizeText, spanText } from "./units.js";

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
const PLACE_STEP = 1e9;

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
  const gaps = run.records.losses.flatMap(([start, duration]) =>
    start === null ? [] : { from: start, to: start + duration, colour: "gap" },
  );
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
function inView(points, zoom, beyond) {
  if (!zoom) return points;
  const indexOf = (/** @type {number} */ time) => {
    const index = points.findIndex(({ x }) => x >= time);
    return index < 0 ? points.length : index;
  };
  return points.slice(Math.max(indexOf(zoom.from) - beyond, 0), indexOf(zoom.to + 1) + beyond);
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
        zoom ? "Drag across any chart to zoom." : "The log has no times, so they are in its order.",
        stops.length === 0 && !isMissing(view) && "The log has no stop in this time.",
        logarithmic && "The scale is logarithmic.",
        run.records.losses.some(([start]) => start !== null) &&
          "Grey marks a time of which records are missing.",
        untimed > 0 && `The list below also has ${countText(untimed, "stop")} without a time.`,
      ];
      return {
        ...overTime(view, zoom, stops.length),
        y: { text: spanText, logarithmic, range: stops.length === 0 ? [0, 1e6] : undefined },
        series: stopSeries(stops, run.clock),
        height: 240,
        note: notes.filter(Boolean).join(" "),
      };
    },
    zoom,
  );
}

/**
 * @param {Cycle} cycle
 * @param {Clock | null} clock
 */
function describeCycle({ name, cause, gcId, before, after, committed, end }, clock) {
  const size = (/** @type {number} */ bytes, /** @type {string} */ words) =>
    !Number.isNaN(bytes) && `${sizeText(bytes)} ${words}`;
  return [
    [size(before, "before"), size(after, "after"), size(committed, "committed")]
      .filter(Boolean)
      .join(", "),
    [name, cause && `(${cause})`, !Number.isNaN(gcId) && `GC ${gcId}`].filter(Boolean).join(" "),
    clock && momentText(clock, end),
  ]
    .filter(Boolean)
    .join("\n");
}

/**
 * @param {Cycle[]} cycles
 * @param {"before" | "after" | "committed"} size
 */
export function heapPoints(cycles, size) {
  return cycles
    .filter((cycle) => !Number.isNaN(cycle[size]))
    .map((cycle) => ({ x: cycle.end, y: cycle[size], cycle }));
}

/**
 * @param {() => View} viewNow
 * @param {Zoom} [zoom]
 */
export function heapChart(viewNow, zoom) {
  const {
    run,
    records: { cycles },
  } = viewNow();
  const [before, after, committed] = [
    heapPoints(cycles, "before"),
    heapPoints(cycles, "after"),
    heapPoints(cycles, "committed"),
  ];
  if (before.length + after.length + committed.length === 0) return null;
  const describe = (/** @type {{ cycle: Cycle }} */ { cycle }) => describeCycle(cycle, run.clock);
  const trend = (run.live ?? []).map(([x, y]) => ({ x, y }));
  return chartCard(
    "Heap",
    () => {
      const view = viewNow();
      return {
        ...overTime(view, zoom, (cycles.at(-1)?.end ?? 0) / PLACE_STEP),
        y: { text: sizeText, binary: true },
        series: [
          {
            label: "committed",
            colour: "grey",
            draw: "line",
            dash: [2, 3],
            points: inView(committed, view.zoom, 1),
          },
          {
            label: "before GC",
            colour: "sky",
            draw: "line",
            width: 1,
            points: inView(before, view.zoom, 1),
          },
          {
            label: "after GC",
            colour: "blue",
            draw: "circle",
            points: inView(after, view.zoom, 0),
            describe,
          },
          {
            label: "live set",
            colour: "red",
            draw: "line",
            width: 2.5,
            dash: [8, 4],
            points: view.zoom ? [] : trend,
          },
        ],
      };
    },
    zoom,
  );
}

/**
 * Bytes a second, over stretches of at least `least`: collections that follow each other at once
 * would make a spike of the little between them.
 * @param {Cycle[]} cycles
 * @param {"allocated" | "promoted"} flow
 * @param {number} start
 * @param {number} least
 */
function ratePoints(cycles, flow, start, least) {
  /** @type {Point[]} */
  const points = [];
  let [since, bytes] = [start, 0];
  for (const cycle of cycles) {
    if (Number.isNaN(cycle[flow])) continue;
    bytes += cycle[flow];
    if (cycle.end - since < least) continue;
    const y = bytes / ((cycle.end - since) / 1e9);
    if (points.length === 0) points.push({ x: since, y });
    points.push({ x: cycle.end, y });
    [since, bytes] = [cycle.end, 0];
  }
  return points;
}

/**
 * @param {Zoom} zoom
 * @param {string} label
 * @param {(value: number) => string} text
 */
function describeValue(zoom, label, text) {
  return (/** @type {Point} */ { x, y }) => `${label}: ${text(y)}\n${momentText(zoom.clock, x)}`;
}

/**
 * @param {() => View} viewNow
 * @param {Zoom} zoom
 */
export function ratesChart(viewNow, zoom) {
  const {
    run,
    records: { cycles },
  } = viewNow();
  if (
    run.metrics.allocated_bytes === null ||
    cycles.filter(({ allocated }) => allocated > 0).length < 2
  )
    return null;
  return chartCard(
    run.metrics.promoted_bytes === null ? "Allocation" : "Allocation and promotion",
    () => {
      const view = viewNow();
      const { from, to } = zoom.shown();
      /** @type {(flow: "allocated" | "promoted", colour: string, dash: number[]) => Series} */
      const series = (flow, colour, dash) => ({
        label: flow,
        colour,
        dash,
        draw: "steps",
        points: inView(ratePoints(cycles, flow, zoom.clock.from, (to - from) / 100), view.zoom, 1),
        describe: describeValue(zoom, flow, rateText),
      });
      return {
        ...overTime(view, zoom),
        y: { text: rateText, binary: true },
        series: [series("allocated", "blue", []), series("promoted", "orange", [5, 3])],
        height: 170,
      };
    },
    zoom,
  );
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
