// The ranges, ticks and labels of charts, as uPlot takes them.
import { roundTimes, tickText, TIME_STEPS } from "./clock.js";
import { colourOf } from "./theme.js";

const POWERS_OF_TWO = Array.from({ length: 60 }, (_, power) => 2 ** power);

/**
 * A range that holds every point. It is worked out here and not in uPlot's callbacks, which run
 * before the new range of x is set.
 * @param {Axis} axis
 * @param {Series[]} series
 * @returns {[number, number]}
 */
export function rangeFor(axis, series) {
  if (axis.range) return axis.range;
  let [least, most] = [Infinity, 0];
  for (const { points } of series) {
    for (const { y } of points) {
      if (y > 0 && y < least) least = y;
      if (y > most) most = y;
    }
  }
  if (most === 0) return [axis.logarithmic ? 0.1 : 0, 1];
  return axis.logarithmic ? [least / 1.5, most * 1.5] : [0, most * 1.08];
}

/**
 * @param {number} least
 * @param {number} most
 * @param {number} room for this many
 */
function logarithmicTicks(least, most, room) {
  const decades = Array.from({ length: 24 }, (_, i) => 10 ** (i - 6));
  const ticksAt = (/** @type {number[]} */ factors) =>
    decades
      .flatMap((decade) => factors.map((factor) => factor * decade))
      .filter((tick) => tick >= least && tick <= most);
  const ticks =
    [
      [1, 1.5, 2, 3, 4, 5, 7],
      [1, 2, 5],
      [1, 3],
    ]
      .map(ticksAt)
      .find(({ length }) => length <= room) ?? ticksAt([1]);
  return ticks.filter((_tick, i) => i % Math.ceil(ticks.length / room) === 0);
}

/**
 * @param {Axis} axis
 * @param {number} room for this many ticks
 * @returns {import("uplot").Axis}
 */
export function axisOptions({ text, ticks, logarithmic, binary, clock }, room) {
  const lines = { stroke: colourOf("line"), width: 1 };
  // "20.0 ms" is "20 ms" on an axis.
  const label = (/** @type {number} */ value) =>
    ticks ? text(value) : text(value).replace(/(\.\d*[1-9])0+\b|\.0+\b/, "$1");
  /** @type {import("uplot").Axis} */
  const options = {
    stroke: colourOf("quiet"),
    font: "12px system-ui, sans-serif",
    grid: lines,
    ticks: { ...lines, size: 4 },
    filter: (_plot, values) => values,
    values: (_plot, values) => values.map(label),
  };
  if (binary) options.incrs = POWERS_OF_TWO;
  if (logarithmic)
    options.splits = (_plot, _axis, least, most) => logarithmicTicks(least, most, room);
  if (ticks) options.splits = () => ticks;
  if (clock) {
    options.space = 95;
    options.incrs = TIME_STEPS;
    options.splits = (_plot, _axis, from, to, step) => roundTimes(clock, from, to, step);
    options.values = (_plot, values, _axis, _space, step) =>
      values.map((value) => tickText(clock, value, step));
  }
  return options;
}
