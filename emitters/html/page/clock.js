// Moments, on the clock of the log: its dates in its own zone, or else its uptime.

const SECOND = 1e9;
const HOUR = 3600 * SECOND;

/** The distances between ticks that an axis of time may have. */
export const TIME_STEPS = [
  ...[
    0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600,
    900, 1800,
  ].map((seconds) => Math.round(seconds * SECOND)),
  ...[1, 2, 3, 6, 12, 24, 48, 168, 720, 8760, 87600].map((hours) => hours * HOUR),
];

/**
 * What the clock reads at time 0, in milliseconds.
 * @param {Clock} clock
 */
function readingAtZero(clock) {
  return clock.date === null ? clock.uptime / 1e6 : clock.date + (clock.zoneMinutes ?? 0) * 60e3;
}

/**
 * "2026-03-14 03:11:58.123"
 * @param {Clock} clock with dates
 * @param {number} time
 */
function dateText(clock, time) {
  // The last term makes up for what a double loses of so large a number.
  return new Date(Math.floor(readingAtZero(clock) + time / 1e6 + 0.001))
    .toISOString()
    .replace("T", " ")
    .slice(0, -1);
}

/**
 * "UTC", "+0100" or "local"
 * @param {Clock} clock
 */
export function zoneText({ zoneMinutes }) {
  if (zoneMinutes === null) return "local";
  if (zoneMinutes === 0) return "UTC";
  const minutes = Math.abs(zoneMinutes);
  return (
    (zoneMinutes < 0 ? "-" : "+") +
    String(Math.floor(minutes / 60) * 100 + (minutes % 60)).padStart(4, "0")
  );
}

/**
 * "2026-03-14 03:11:58.123 +0100" or "12.345 s"
 * @param {Clock} clock
 * @param {number} time
 */
export function momentText(clock, time) {
  if (clock.date === null) return `${((clock.uptime + time) / SECOND).toFixed(3)} s`;
  return `${dateText(clock, time)} ${zoneText(clock)}`;
}

/**
 * The same without the zone, and without the date where the whole run has one.
 * @param {Clock} clock
 * @param {number} time
 */
export function shortMomentText(clock, time) {
  if (clock.date === null) return momentText(clock, time);
  const isOneDay =
    dateText(clock, clock.from).slice(0, 10) === dateText(clock, clock.to).slice(0, 10);
  return dateText(clock, time).slice(isOneDay ? 11 : 5);
}

/**
 * The times within a range at which the clock reads a multiple of `step`.
 * @param {Clock} clock
 * @param {number} from
 * @param {number} to
 * @param {number} step
 */
export function roundTimes(clock, from, to, step) {
  const offset = (readingAtZero(clock) % (step / 1e6)) * 1e6;
  const first = Math.ceil((from + offset) / step) * step - offset;
  return Array.from(
    { length: Math.max(Math.floor((to - first) / step) + 1, 0) },
    (_, i) => first + i * step,
  );
}

/**
 * As much of a round time as ticks that are `step` apart need.
 * @param {Clock} clock
 * @param {number} time
 * @param {number} step
 */
export function tickText(clock, time, step) {
  const decimals = step >= SECOND ? 0 : step >= SECOND / 10 ? 1 : step >= SECOND / 100 ? 2 : 3;
  if (clock.date === null) return `${((clock.uptime + time) / SECOND).toFixed(decimals)} s`;
  const end =
    step >= 24 * HOUR ? 10 : step >= 60 * SECOND ? 16 : decimals === 0 ? 19 : 20 + decimals;
  return dateText(clock, time + 0.4e6).slice(step >= 3 * HOUR ? 5 : 11, end);
}
