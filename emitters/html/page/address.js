// The state of the page is its address, such as #run=3&from=12.5&to=20, so links, Back and reload work.
// Times there are in seconds, as the offsets of --since and --until are.

const MILLISECOND = 1e6;

/** @param {number} time */
export function offsetText(time) {
  return String(Math.round(time / MILLISECOND) / 1e3);
}

/** @param {Partial<Address>} address */
export function addressText({
  run = null,
  zoom = null,
  at = null,
  chart = null,
  sort = null,
  filter = "",
  rows = null,
}) {
  const parts = [
    run !== null && `run=${run + 1}`,
    zoom && `from=${offsetText(zoom.from)}&to=${offsetText(zoom.to)}`,
    at !== null && `at=${offsetText(at)}`,
    chart && `chart=${encodeURIComponent(chart)}`,
    sort && `sort=${encodeURIComponent(sort)}`,
    filter && `filter=${encodeURIComponent(filter)}`,
    rows && `rows=${rows}`,
  ];
  return `#${parts.filter(Boolean).join("&")}`;
}

/** @returns {Address} */
export function currentAddress() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const number = (/** @type {string} */ name) => {
    const value = Number(parameters.get(name) || NaN);
    return Number.isFinite(value) ? value : null;
  };
  const time = (/** @type {string} */ name) => {
    const seconds = number(name);
    return seconds === null ? null : Math.round(seconds * 1e3) * MILLISECOND;
  };
  const [run, from, to] = [number("run"), time("from"), time("to")];
  return {
    run: run === null ? null : run - 1,
    zoom: from !== null && to !== null && from < to ? { from, to } : null,
    at: time("at"),
    chart: parameters.get("chart"),
    sort: parameters.get("sort"),
    filter: parameters.get("filter") ?? "",
    rows: number("rows"),
  };
}

/**
 * Changes the address without a step that Back would have to undo. No event tells of it.
 * @param {Partial<Address>} changes
 */
export function amendAddress(changes) {
  history.replaceState(history.state, "", addressText({ ...currentAddress(), ...changes }));
}

/**
 * All of a clock's time, in whole milliseconds.
 * @param {Span} clock
 * @returns {Span}
 */
function wholeOf({ from, to }) {
  const first = Math.floor(from / MILLISECOND);
  return {
    from: first * MILLISECOND,
    to: Math.max(Math.ceil(to / MILLISECOND), first + 1) * MILLISECOND,
  };
}

/**
 * `span` in whole milliseconds, moved to lie within the clock's time. Null if it is all of that.
 * @param {Span | null} span
 * @param {Span} clock
 * @returns {Span | null}
 */
export function fitted(span, clock) {
  if (!span) return null;
  const whole = wholeOf(clock);
  const length = Math.max(Math.round((span.to - span.from) / MILLISECOND), 1) * MILLISECOND;
  if (length >= whole.to - whole.from) return null;
  const from = Math.min(
    Math.max(Math.round(span.from / MILLISECOND) * MILLISECOND, whole.from),
    whole.to - length,
  );
  return { from, to: from + length };
}

/**
 * The address that shows an event with some time on each side.
 * @param {Run} run
 * @param {number} start
 * @param {number} duration
 */
export function addressOfEvent({ index, clock }, start, duration) {
  if (!clock) return addressText({ run: index });
  const margin = Math.max(2 * duration, Math.min((clock.to - clock.from) / 40, 30e9));
  return addressText({
    run: index,
    zoom: fitted({ from: start - margin, to: start + duration + margin }, clock),
    at: start + duration / 2,
  });
}

/**
 * The address that shows all of a rise in memory.
 * @param {Run} run
 * @param {Span} rise
 * @param {string | null} chart to go to
 */
export function addressOfRise({ index, clock }, { from, to }, chart) {
  const margin = (to - from) / 10;
  const zoom = clock && fitted({ from: from - margin, to: to + margin }, clock);
  return addressText({ run: index, zoom, chart, at: chart ? null : to });
}

/**
 * @param {Clock} clock
 * @returns {Zoom}
 */
export function zoomOn(clock) {
  const current = () => fitted(currentAddress().zoom, clock);
  return {
    clock,
    shown: () => current() ?? wholeOf(clock),
    isWhole: () => current() === null,
    go: (span) => {
      const zoom = fitted(span, clock);
      const address = currentAddress();
      if (zoom || current())
        location.hash = addressText({ ...address, zoom, at: zoom && address.at, chart: null });
    },
  };
}

/**
 * @param {Zoom} zoom
 * @param {number} factor below 1 to zoom in
 * @param {number} [middle] of the new span
 */
export function zoomBy(zoom, factor, middle) {
  const { from, to } = zoom.shown();
  const [centre, half] = [middle ?? (from + to) / 2, ((to - from) * factor) / 2];
  zoom.go({ from: centre - half, to: centre + half });
}

/**
 * @param {Zoom} zoom
 * @param {number} direction 1 or -1
 */
export function panBy(zoom, direction) {
  const { from, to } = zoom.shown();
  const step = (direction * (to - from)) / 2;
  zoom.go({ from: from + step, to: to + step });
}
