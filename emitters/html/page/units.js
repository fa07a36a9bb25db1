// Quantities for people. These give the same texts as model/records/quantities.cc.

/**
 * Like toFixed(), but an exact half goes to the even digit, as in C.
 * @param {number} number
 * @param {number} decimals
 */
function fixed(number, decimals) {
  const isHalf = Math.abs(number * 2 ** (decimals + 1)) % 2 === 1;
  const scale = 10 ** decimals;
  return (isHalf ? (2 * Math.round((number * scale) / 2)) / scale : number).toFixed(decimals);
}

/** @param {number} number */
export function numberText(number) {
  const size = Math.abs(number);
  if (size < 0.001) return String(Number(number.toPrecision(3)));
  return fixed(number, size >= 99.95 ? 0 : size >= 9.995 ? 1 : size >= 0.9995 ? 2 : 3);
}

/** @param {number} percent */
export function percentText(percent) {
  if (percent >= 100 || percent <= 0) return `${numberText(percent)}%`;
  if (percent > 99.99) return `${fixed(Math.min(percent, 99.999), 3)}%`;
  return `${fixed(percent, percent >= 90 || percent < 1 ? 2 : 1)}%`;
}

/** @param {number} bytes */
export function sizeText(bytes) {
  if (Math.abs(bytes) < 1024) return `${Math.round(bytes)} B`;
  const units = ["KiB", "MiB", "GiB", "TiB"];
  const fitting = units.findIndex((_unit, i) => Math.abs(bytes) < 1024 ** (i + 2));
  const index = fitting < 0 ? units.length - 1 : fitting;
  return `${numberText(bytes / 1024 ** (index + 1))} ${units[index]}`;
}

/** @param {number} bytes */
export function rateText(bytes) {
  return `${sizeText(bytes)}/s`;
}

/** @param {number} seconds */
export function secondsText(seconds) {
  const size = Math.abs(seconds);
  if (size > 0 && size < 1e-6) return `${numberText(seconds * 1e9)} ns`;
  if (size > 0 && size < 1e-5) return `${numberText(seconds * 1e6)} us`;
  if (size < 0.9995) return `${numberText(seconds * 1e3)} ms`;
  if (size < 180) return `${numberText(seconds)} s`;
  if (size < 3 * 3600) return `${numberText(seconds / 60)} min`;
  if (size < 72 * 3600) return `${numberText(seconds / 3600)} h`;
  return `${numberText(seconds / (24 * 3600))} days`;
}

/** @param {number} millis */
export function millisText(millis) {
  return secondsText(millis / 1e3);
}

/** @param {number} nanos */
export function spanText(nanos) {
  return millisText(nanos / 1e6);
}

/**
 * In the unit that ends the name of a metric or a sample.
 * @param {string} name
 * @param {number | string | null | undefined} value
 */
export function metricText(name, value) {
  if (typeof value !== "number") return value ?? "-";
  if (name.endsWith("_bytes_per_s")) return rateText(value);
  if (name.endsWith("_bytes")) return sizeText(value);
  if (name.endsWith("_ms")) return millisText(value);
  if (name.endsWith("_s")) return secondsText(value);
  if (name.endsWith("_pct")) return percentText(value);
  return Number.isInteger(value) ? String(value) : numberText(value);
}

/**
 * The words that go before a figure that is not exact.
 * @param {string | undefined} bound
 */
export function boundText(bound) {
  return { at_least: "at least ", at_most: "at most ", estimate: "about " }[bound ?? ""] ?? "";
}

/**
 * "1 pause", "1,200 pauses"
 * @param {number} count
 * @param {string} noun
 */
export function countText(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
