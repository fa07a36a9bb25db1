// A run's heap over time, and how fast it fills. Each chart is null if the run has nothing for it.
import { chartCard } from "./chart.js";
import { momentText } from "./clock.js";
import { timedLosses } from "./figures.js";
import { describeValue, inView, overTime, PLACE_STEP } from "./time_charts.js";
import { rateText, sizeText } from "./units.js";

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
 * @param {"start" | "end"} measuredAt
 */
export function heapPoints(cycles, size, measuredAt = "end") {
  return cycles
    .filter((cycle) => !Number.isNaN(cycle[size]))
    .map((cycle) => ({ x: cycle[measuredAt], y: cycle[size], cycle }))
    .sort((a, b) => a.x - b.x);
}

/**
 * A floor has the time at which its collection began. It is drawn at the end, with the size after.
 * @param {Records} records
 * @param {Clock | null} clock
 * @returns {Series}
 */
export function floorSeries({ cycles, tables: { floors } }, clock) {
  const ends = new Map(cycles.map(({ start, end }) => [start, end]));
  const points = Array.from(floors.time, (time, i) => ({
    x: ends.get(time) ?? time,
    y: floors.live[i],
  }));
  return {
    label: "floor (live, as far as is known)",
    colour: "red",
    draw: "ring",
    points: clock ? points.sort((a, b) => a.x - b.x) : [],
    describe: ({ x, y }) => `A floor of ${sizeText(y)}\n${clock ? momentText(clock, x) : ""}`,
  };
}

/**
 * @param {() => View} viewNow
 * @param {Zoom} [zoom]
 */
export function heapChart(viewNow, zoom) {
  const { run, records } = viewNow();
  const { cycles } = records;
  const before = heapPoints(cycles, "before", run.heapBeforeIsAtEnd ? "end" : "start");
  const [after, committed] = [heapPoints(cycles, "after"), heapPoints(cycles, "committed")];
  if (before.length + after.length + committed.length === 0) return null;
  const describe = (/** @type {{ cycle: Cycle }} */ { cycle }) => describeCycle(cycle, run.clock);
  const floors = floorSeries(records, run.clock);
  const trend = (run.live ?? []).map(([x, y]) => ({ x, y }));
  const chart = chartCard(
    "Heap",
    () => {
      const view = viewNow();
      const hasTrendInView =
        trend.length > 0 &&
        (!view.zoom || (trend[0].x < view.zoom.to && trend[1].x > view.zoom.from));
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
          { ...floors, points: inView(floors.points, view.zoom, 0) },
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
            width: 2,
            dash: [8, 4],
            points: hasTrendInView ? trend : [],
          },
        ],
      };
    },
    zoom,
  );
  chart.node.classList.add("heap");
  return chart;
}

/**
 * Bytes a second, over stretches of at least `least`: collections that follow each other at once
 * would make a spike of the little between them. A cycle has the bytes since the one before. So
 * those of the first, and of the first after a loss, came over a time that is not known, and are
 * left out.
 * @param {View} view
 * @param {"allocated" | "promoted"} flow
 * @param {number} least
 */
function ratePoints({ run, records: { cycles } }, flow, least) {
  const losses = timedLosses(run)
    .map(({ from }) => from)
    .sort((a, b) => b - a);
  /** @type {Point[]} */
  const points = [];
  let [since, bytes] = [NaN, 0];
  for (const cycle of cycles) {
    for (; (losses.at(-1) ?? Infinity) < cycle.end; losses.pop()) since = NaN;
    if (Number.isNaN(since)) {
      [since, bytes] = [cycle.end, 0];
      points.push({ x: since, y: NaN });
      continue;
    }
    if (Number.isNaN(cycle[flow])) continue;
    bytes += cycle[flow];
    if (cycle.end - since < least) continue;
    const y = bytes / ((cycle.end - since) / 1e9);
    if (Number.isNaN(points.at(-1)?.y)) points.push({ x: since, y });
    points.push({ x: cycle.end, y });
    [since, bytes] = [cycle.end, 0];
  }
  return points.some(({ y }) => y >= 0) ? points.slice(1) : [];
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
    cycles.some(({ promoted }) => promoted >= 0) ? "Allocation and promotion" : "Allocation",
    () => {
      const view = viewNow();
      const { from, to } = zoom.shown();
      /** @type {(flow: "allocated" | "promoted", colour: string, dash: number[]) => Series} */
      const series = (flow, colour, dash) => ({
        label: flow,
        colour,
        dash,
        draw: "steps",
        points: inView(ratePoints(view, flow, (to - from) / 100), view.zoom, 1),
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
