// A run's stops and cycles, from the tables that run_records_json.cc writes.
import { unpackTables } from "./unpack.js";

/** The numbers of CycleKind. */
export const KINDS = { young: 0, mixed: 1, old: 2, full: 3, unknown: 4 };

/**
 * In the order of StopClass in page_records.h.
 * @type {StopClass[]}
 */
const STOP_CLASSES = [
  { sort: "pause" },
  { sort: "safepoint" },
  { sort: "pause", isSlowToReach: true },
  { sort: "safepoint", isSlowToReach: true },
  { sort: "stall", isForMemory: true },
  { sort: "stall" },
];

/**
 * @param {number} time
 * @param {number} unit
 */
function floored(time, unit) {
  return Math.floor((time || 0) / unit) * unit;
}

/**
 * @param {Pause[]} pauses
 * @param {Safepoint | undefined} safepoint
 * @param {StopClass} stopClass
 * @param {string} file
 * @returns {Stop}
 */
function joined(pauses, safepoint, stopClass, file) {
  const paused = pauses.reduce((sum, pause) => sum + pause.duration, 0);
  const longest =
    pauses.length > 0 ? pauses.reduce((a, b) => (b.duration > a.duration ? b : a)) : undefined;
  const { start } = safepoint ?? pauses[0];
  const duration = Math.max(safepoint?.duration ?? 0, paused);
  const { sort, isSlowToReach = false, isForMemory = false } = stopClass;
  return { start, duration, sort, isSlowToReach, isForMemory, pauses, longest, safepoint, file };
}

/**
 * @param {Table} table
 * @param {PackedRecords} packed
 */
function stopsIn(table, { texts, timeUnit }) {
  /** @type {Stop[]} */
  const stops = [];
  /** @type {Pause[]} */
  let pauses = [];
  table.goesOn.forEach((goesOn, i) => {
    const [start, duration, line] = [table.start[i], table.duration[i], table.line[i]];
    if (!Number.isNaN(duration)) {
      pauses.push({
        start,
        duration,
        line,
        name: texts[table.name[i]],
        cause: texts[table.detail[i]],
        word: texts[table.word[i]],
        kind: table.kind[i],
        gcId: table.gcId[i],
      });
    }
    if (goesOn) return;
    const safepoint = Number.isNaN(table.operation[i])
      ? undefined
      : {
          start: floored(start, timeUnit) + table.safepointStart[i],
          duration: (duration || 0) + (table.reach[i] || 0) + table.safepointRest[i],
          reach: table.reach[i],
          operation: texts[table.operation[i]],
          line: (line || 0) + table.safepointLine[i],
        };
    stops.push(joined(pauses, safepoint, STOP_CLASSES[table.class[i]], texts[table.file[i]]));
    pauses = [];
  });
  return stops;
}

/**
 * @param {Table} table
 * @param {Pause[]} pauses
 * @param {PackedRecords} packed
 * @returns {Cycle[]}
 */
function cyclesIn(table, pauses, { texts, timeUnit }) {
  return Array.from(table.pause, (index, i) => {
    /** @type {Pause | undefined} */
    const pause = pauses[index];
    const start = floored(pause?.start, timeUnit) + table.start[i];
    return {
      start,
      end: start + floored(pause?.duration, timeUnit) + table.duration[i],
      name: texts[table.name[i]] ?? pause.name,
      cause: texts[table.cause[i]] ?? pause.cause,
      word: texts[table.word[i]] ?? pause.word,
      kind: Number.isNaN(table.kind[i]) ? pause.kind : table.kind[i],
      gcId: (pause?.gcId || 0) + table.gcId[i],
      complete: table.complete[i] === 1,
      before: table.before[i],
      after: table.after[i],
      committed: table.committed[i],
      allocated: table.allocated[i],
      promoted: table.promoted[i],
    };
  });
}

/**
 * @param {Run} run
 * @returns {Promise<Records>}
 */
async function unpackRecords({ records: packed, clock }) {
  const tables = await unpackTables(packed);
  const withPauses = stopsIn(tables.pauses, packed);
  const pauses = withPauses.flatMap((stop) => stop.pauses);
  const stops = withPauses.concat(
    stopsIn(tables.safepoints, packed),
    stopsIn(tables.stalls, packed),
  );
  const safepoints = stops
    .flatMap(({ safepoint }) => safepoint ?? [])
    .sort((a, b) => a.start - b.start);
  if (clock && packed.pausedAtStart > 0) {
    const rest = {
      start: clock.from,
      duration: packed.pausedAtStart,
      kind: KINDS.unknown,
      gcId: NaN,
      line: NaN,
    };
    stops.push(
      joined(
        [{ ...rest, name: "The end of an earlier pause", cause: "", word: "" }],
        undefined,
        { sort: "pause" },
        "",
      ),
    );
  }
  if (clock && packed.inSafepointAtStart > packed.pausedAtStart + 1e6) {
    stops.push(
      joined(
        [],
        {
          start: clock.from,
          duration: packed.inSafepointAtStart,
          reach: NaN,
          operation: "that began earlier",
          line: NaN,
        },
        { sort: "safepoint" },
        "",
      ),
    );
  }
  const lineOf = (/** @type {Stop} */ stop) => (stop.longest ?? stop.safepoint)?.line ?? 0;
  stops.sort((a, b) => a.start - b.start || lineOf(a) - lineOf(b));
  return {
    stops,
    pauses,
    safepoints,
    cycles: cyclesIn(tables.cycles, pauses, packed).sort((a, b) => a.end - b.end),
    tables,
  };
}

/** @type {WeakMap<Run, Promise<Records>>} */
const unpackedRuns = new WeakMap();

/** @param {Run} run */
export function recordsOf(run) {
  const records = unpackedRuns.get(run) ?? unpackRecords(run);
  unpackedRuns.set(run, records);
  return records;
}

/**
 * The stops that lie in `zoom`, wholly or in part.
 * @param {{ records: Records, zoom: Span | null }} view
 */
export function stopsInView({ records, zoom }) {
  return zoom
    ? records.stops.filter(
        ({ start, duration }) => start < zoom.to && start + duration >= zoom.from,
      )
    : records.stops;
}

/**
 * The records that start in `zoom`, which are those that count in its figures.
 * @template {{ start: number }} Timed
 * @param {Timed[]} records
 * @param {Span | null} zoom
 */
export function startingIn(records, zoom) {
  return zoom ? records.filter(({ start }) => start >= zoom.from && start < zoom.to) : records;
}
