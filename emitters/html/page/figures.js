// The metrics of a zoom, as `summary --since --until` gives them. What the page lacks the records
// for stays unknown.
import { KINDS, startingIn } from "./records.js";

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} numberOf
 * @returns {number | null} null if no item has the number
 */
function knownSum(items, numberOf) {
  const numbers = items.map(numberOf).filter((number) => !Number.isNaN(number));
  return numbers.length > 0 ? numbers.reduce((a, b) => a + b) : null;
}

/** @param {{ duration: number }[]} spans */
function totalOf(spans) {
  return spans.reduce((sum, { duration }) => sum + duration, 0);
}

/**
 * How much of `zoom` these take up. They do not overlap each other.
 * @param {{ start: number, duration: number }[]} spans
 * @param {Span} zoom
 */
function timeWithin(spans, { from, to }) {
  return spans.reduce(
    (sum, { start, duration }) =>
      sum + (Math.max(Math.min(start + duration, to) - Math.max(start, from), 0) || 0),
    0,
  );
}

/**
 * The stopped time in `zoom`: that of the stops that start in it, less what the last has past its
 * end, and with the rest of one that began earlier.
 * @param {{ start: number, duration: number }[]} stops in time order
 * @param {Span} zoom
 * @param {number} atStart that rest, if the stop began before the report does
 */
function stoppedIn(stops, zoom, atStart) {
  const inside = startingIn(stops, zoom);
  const earlier = stops.filter(({ start }) => start < zoom.from).slice(-1);
  const last = inside.slice(-1);
  return (
    totalOf(inside) - totalOf(last) + timeWithin(last, zoom) + timeWithin(earlier, zoom) + atStart
  );
}

/**
 * @param {number} stopped
 * @param {number} duration
 */
function runningPercent(stopped, duration) {
  return duration > 0 ? (100 * Math.max(duration - stopped, 0)) / duration : null;
}

/**
 * @param {Pause[]} pauses
 * @returns {Metrics}
 */
function pauseMetrics(pauses) {
  const sorted = Float64Array.from(pauses, ({ duration }) => duration).sort();
  const perMille = (/** @type {number} */ share) =>
    sorted.length > 0 ? sorted[Math.ceil((sorted.length * share) / 1000) - 1] / 1e6 : null;
  return {
    pauses: pauses.length,
    pause_total_ms: totalOf(pauses) / 1e6,
    pause_p50_ms: perMille(500),
    pause_p99_ms: perMille(990),
    pause_max_ms: perMille(1000) ?? 0,
  };
}

/**
 * @param {Cycle[]} cycles
 * @param {number | null} allocatedAtEnd
 * @param {number} duration
 * @returns {Metrics}
 */
function cycleMetrics(cycles, allocatedAtEnd, duration) {
  const completed = cycles.filter(({ complete }) => complete);
  const byCycles = knownSum(cycles, (cycle) => cycle.allocated);
  const allocated = allocatedAtEnd === null ? byCycles : allocatedAtEnd + (byCycles ?? 0);
  const mostAfter = completed.reduce((most, { after }) => (after > most ? after : most), -1);
  return {
    cycles: completed.length,
    cycles_full: completed.filter(({ kind }) => kind === KINDS.full).length,
    allocated_bytes: allocated,
    allocation_rate_bytes_per_s:
      allocated !== null && duration > 0 ? allocated / (duration / 1e9) : null,
    heap_after_max_bytes: mostAfter < 0 ? null : mostAfter,
  };
}

/**
 * Whether the page has every pause of the run, and so can work out figures from them.
 * @param {Run} run
 */
export function hasAllPauses(run) {
  return run.covers.pauses && !run.records.thinned.pauses;
}

/** @param {Run} run */
export function hasAllCycles(run) {
  return run.covers.cycles && !run.records.cyclesInOutline;
}

/**
 * The times that are missing from the log, and do not count as running time.
 * @param {Run} run
 */
export function gapsOf(run) {
  return run.records.losses.flatMap(([start, duration, kind]) =>
    kind === "gap" && start !== null ? { start, duration } : [],
  );
}

/**
 * The losses of any kind that have a time.
 * @param {Run} run
 * @returns {Span[]}
 */
export function timedLosses(run) {
  return run.records.losses.flatMap(([start, duration]) =>
    start === null ? [] : { from: start, to: start + duration },
  );
}

/**
 * The kinds of the losses that may fall in the time in view.
 * @param {View} view
 */
export function lossesInView({ run, zoom }) {
  return run.records.losses
    .filter(
      ([start, duration]) =>
        !zoom || start === null || (start < zoom.to && start + duration >= zoom.from),
    )
    .map(([, , kind]) => kind);
}

/**
 * @param {View} view
 * @returns {Bounds}
 */
export function boundsInView(view) {
  const { run, zoom } = view;
  if (!zoom || !run.clock) return run.bounds;
  const losses = lossesInView(view);
  const lacksRecords = run.logsOnly !== "" || losses.some((kind) => kind !== "gap");
  if (!lacksRecords && losses.length === 0)
    return { allocated_bytes: "estimate", allocation_rate_bytes_per_s: "estimate" };
  const totals = [
    "pauses",
    "pause_total_ms",
    "pause_max_ms",
    "cycles",
    "cycles_full",
    "allocation_stalls",
    "allocation_stall_total_ms",
    "allocated_bytes",
    "heap_after_max_bytes",
  ];
  return {
    ...Object.fromEntries(totals.map((name) => [name, "at_least"])),
    pause_p50_ms: "estimate",
    pause_p99_ms: "estimate",
    throughput_pct: lacksRecords ? "at_most" : "estimate",
    stopped_pct: lacksRecords ? "at_least" : "estimate",
    allocation_rate_bytes_per_s: lacksRecords ? "at_least" : "estimate",
  };
}

/**
 * Whether all of the time in view is missing from the log.
 * @param {View} view
 */
export function isMissing({ run, zoom }) {
  return (
    zoom !== null &&
    gapsOf(run).some(({ start, duration }) => start < zoom.from && zoom.to <= start + duration)
  );
}

/**
 * @param {View} view
 * @returns {Metrics}
 */
export function metricsInView(view) {
  const { run, records, zoom } = view;
  if (!zoom || !run.clock) return run.metrics;
  if (isMissing(view)) return {};
  const { thinned, pausedAtStart, inSafepointAtStart, allocatedAtEnd } = run.records;
  const inRun = { from: Math.max(zoom.from, run.clock.from), to: Math.min(zoom.to, run.clock.to) };
  const duration = inRun.to - inRun.from - timeWithin(gapsOf(run), inRun);
  const { from: runStart } = run.clock;
  const leftOf = (/** @type {number} */ overhang) =>
    timeWithin([{ start: runStart, duration: overhang }], inRun);
  /** @type {Metrics} */
  const metrics = { duration_s: duration / 1e9, heap_max_bytes: run.metrics.heap_max_bytes };

  const paused = stoppedIn(records.pauses, zoom, leftOf(pausedAtStart));
  if (hasAllPauses(run)) {
    Object.assign(metrics, pauseMetrics(startingIn(records.pauses, zoom)), {
      throughput_pct: runningPercent(paused, duration),
    });
  }
  if (!thinned.pauses && !thinned.safepoints) {
    const inSafepoints = stoppedIn(records.safepoints, zoom, leftOf(inSafepointAtStart));
    const running = runningPercent(Math.max(inSafepoints, paused), duration);
    metrics.stopped_pct = running === null ? null : 100 - running;
  }
  if (hasAllCycles(run)) {
    Object.assign(
      metrics,
      cycleMetrics(
        startingIn(records.cycles, zoom),
        zoom.to >= run.clock.to ? allocatedAtEnd : null,
        duration,
      ),
    );
  }
  if (!thinned.stalls) {
    const stalls = startingIn(records.stops, zoom).filter(({ isForMemory }) => isForMemory);
    metrics.allocation_stalls = stalls.length;
    metrics.allocation_stall_total_ms = totalOf(stalls) / 1e6;
  }
  // What the input cannot tell of the whole run, it cannot tell of a part.
  return Object.fromEntries(Object.entries(metrics).filter(([name]) => run.metrics[name] !== null));
}

/**
 * Cycles and pause time in a zoom, by a name that both have.
 * @param {View} view
 * @param {(record: Pause | Cycle) => string} nameOf
 * @returns {TallyRow[]}
 */
export function talliesInView({ records, zoom }, nameOf) {
  /** @type {Map<string, TallyRow>} */
  const rows = new Map();
  const rowOf = (/** @type {Pause | Cycle} */ record) => {
    const name = nameOf(record);
    const row = rows.get(name) ?? [name, 0, 0, null, null];
    rows.set(name, row);
    return row;
  };
  for (const cycle of startingIn(records.cycles, zoom)) {
    if (cycle.complete) ++rowOf(cycle)[1];
  }
  for (const pause of startingIn(records.pauses, zoom)) {
    const row = rowOf(pause);
    ++row[2];
    row[3] = (row[3] ?? 0) + pause.duration / 1e6;
    row[4] = Math.max(row[4] ?? 0, pause.duration / 1e6);
  }
  return [...rows.values()];
}
