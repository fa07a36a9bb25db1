// The first page of a report on several runs: what was found, a table, which stopped together, and a
// map of their stops.
import { addressOfEvent, addressText, currentAddress, fitted, zoomOn } from "./address.js";
import { chartCard } from "./chart.js";
import { momentText } from "./clock.js";
import { badge, element, link, note, paragraph } from "./dom.js";
import { recordsOf } from "./records.js";
import { timedLosses } from "./figures.js";
import { commonFolder, compareNames, distinctLabels } from "./names.js";
import { listRuns, runTable } from "./run_table.js";
import { describeStop } from "./stop_text.js";
import { overlapping } from "./time_charts.js";
import { countText, spanText } from "./units.js";
import { zoomBar } from "./zoom_bar.js";

/** @typedef {{ run: Run, name: string, stops: Stop[], shift: number, life: Span }} Lane */

/** The longer a stop, the taller its strip. @type {[least: number, label: string, colour: string, thickness: number][]} */
const STOP_CLASSES = [
  [0, "under 20 ms", "sky", 0.25],
  [20e6, "20 to 100 ms", "blue", 0.5],
  [100e6, "100 to 500 ms", "orange", 0.72],
  [500e6, "500 ms or more", "red", 0.92],
];

/**
 * One clock for the runs that have dates and a zone, in their zone if they share one. Null with fewer than two.
 * @param {Run[]} runs
 * @returns {Clock | null}
 */
function sharedClock(runs) {
  const clocks = runs.flatMap(({ clock }) =>
    clock && clock.date !== null && clock.zoneMinutes !== null
      ? { ...clock, date: clock.date }
      : [],
  );
  if (clocks.length < 2) return null;
  const date = Math.floor(Math.min(...clocks.map((clock) => clock.date + clock.from / 1e6)));
  const to = Math.max(...clocks.map((clock) => (clock.date - date) * 1e6 + clock.to));
  const zones = new Set(clocks.map(({ zoneMinutes }) => zoneMinutes));
  return {
    from: 0,
    to,
    uptime: 0,
    date,
    zoneMinutes: zones.size === 1 ? clocks[0].zoneMinutes : 0,
  };
}

/**
 * @param {Run[]} runs
 * @param {Clock} shared
 * @returns {Promise<Lane[]>}
 */
async function lanesOf(runs, shared) {
  const folder = commonFolder(runs.map(({ name }) => name));
  const lanes = [];
  for (const run of runs) {
    if (!run.clock || run.clock.date === null) continue;
    const shift = (run.clock.date - (shared.date ?? 0)) * 1e6;
    const stops = (await recordsOf(run)).stops.filter(({ sort }) => sort !== "stall");
    lanes.push({
      run,
      name: run.name.slice(folder.length),
      stops,
      shift,
      life: { from: shift + run.clock.from, to: shift + run.clock.to },
    });
  }
  return lanes.sort((a, b) => compareNames(a.name, b.name));
}

/**
 * @param {Lane[]} lanes
 * @param {Zoom} zoom
 * @param {Band[]} together
 * @returns {Chart}
 */
function mapOf(lanes, zoom, together) {
  const { from, to } = zoom.shown();
  const isInView = overlapping({ from, to });
  const rowOf = (/** @type {number} */ lane) => lanes.length - 1 - lane;
  const points = lanes.flatMap((lane, i) =>
    lane.stops
      .map((stop) => ({
        x: lane.shift + stop.start,
        end: lane.shift + stop.start + stop.duration,
        y: rowOf(i),
        stop,
        lane,
      }))
      .filter(isInView),
  );
  /** @type {Series<typeof points[number]>[]} */
  const stops = STOP_CLASSES.map(([least, label, colour, thickness], i) => ({
    label,
    colour,
    thickness,
    draw: "strips",
    width: i === 0 ? 1 : 2,
    points: points.filter(
      ({ stop }) =>
        stop.duration >= least && stop.duration < (STOP_CLASSES[i + 1]?.[0] ?? Infinity),
    ),
    describe: ({ stop, lane }) =>
      `${lane.name}\n${describeStop(stop, { ...zoom.clock, date: lane.run.clock?.date ?? null })}`,
    link: ({ stop, lane }) => addressOfEvent(lane.run, stop.start, stop.duration),
  }));
  const lives = lanes
    .map(({ life }, i) => ({ x: life.from, end: life.to, y: rowOf(i) }))
    .filter(isInView);
  const labels = distinctLabels(
    lanes.map(({ name }) => name),
    innerWidth < 600 ? 14 : 30,
  );
  const letters = Math.max(...labels.map(({ length }) => length));
  const missing = lanes
    .flatMap(({ run, shift }, i) =>
      timedLosses(run).map((loss) => ({ x: shift + loss.from, end: shift + loss.to, y: rowOf(i) })),
    )
    .filter(isInView);
  const { at } = currentAddress();
  return {
    x: { range: [from, to], text: String, clock: zoom.clock },
    y: {
      range: [-0.5, lanes.length - 0.5],
      ticks: lanes.map((_lane, i) => i),
      text: (row) => labels[rowOf(row)],
      size: 16 + 7.2 * letters,
    },
    series: [
      { label: "running", colour: "lane", draw: "strips", thickness: 0.92, points: lives },
      {
        label: "records missing",
        colour: "purple",
        draw: "strips",
        thickness: 0.1,
        points: missing,
      },
      ...stops,
    ],
    bands: at === null ? together : [...together, { from: at, to: at, colour: "pointer" }],
    height: 40 + lanes.length * (lanes.length > 30 ? 15 : 22),
    gestures: "Drag to zoom. Choose a stop to open its run at that time.",
  };
}

/**
 * @param {SharedStop} shared
 * @param {Clock} clock
 * @returns {Span}
 */
function spanOf({ date, duration }, clock) {
  const from = (date - (clock.date ?? 0)) * 1e6;
  return { from, to: from + duration };
}

/**
 * @param {GcReport} report
 * @param {Lane[]} lanes
 * @param {Clock} clock
 */
function verdictOn({ sharedStops, runs: all }, lanes, clock) {
  const scope =
    lanes.length < all
      ? ` This looks at the ${lanes.length} runs on the map, of ${all.toLocaleString("en")}.`
      : "";
  const overlap = lanes.some((a) =>
    lanes.some((b) => a !== b && a.life.from <= b.life.from && b.life.from < a.life.to),
  );
  if (!overlap) return [paragraph("These runs came one after another."), note(scope)];
  if (sharedStops.length === 0) {
    return [
      paragraph("No long stops fell together more than chance would have it.", "message"),
      note(
        `That would point at a host or a load that the runs share. The test sees only stops of 20 ms or more, and is weak where those are frequent or the runs are few. A host that freezes a program between two stops shows only as a hole in its row.${scope}`,
      ),
    ];
  }
  const items = sharedStops.map((shared) => {
    const { from, to } = spanOf(shared, clock);
    const margin = Math.max(2 * (to - from), 2e9);
    const address = addressText({
      ...currentAddress(),
      zoom: fitted({ from: from - margin, to: to + margin }, clock),
      at: (from + to) / 2,
    });
    const names = lanes
      .filter(({ run }) => shared.runs.includes(run.index))
      .map(({ name }) => name);
    return element(
      "li",
      "",
      element(
        "p",
        "",
        link(address, momentText(clock, from)),
        `: ${names.length} of ${shared.running} runs, each for ${spanText(shared.shortest)} or more`,
      ),
      element(
        "p",
        "note",
        names.length > 12
          ? `${names.slice(0, 12).join(", ")} and ${names.length - 12} more`
          : names.join(", "),
      ),
    );
  });
  return [
    paragraph("Runs stopped together, more of them than chance explains.", "message"),
    paragraph(
      `That points at something they share and not at one program: a host that is short of CPU, memory or disk, a burst of load, a timer, or a common start.${scope}`,
    ),
    element("ul", "shared", ...items),
  ];
}

/**
 * For each finding, a link to the runs that have it. The most urgent come first.
 * @param {import("./run_table.js").ListedRun[]} runs
 */
function findingCounts(runs) {
  const SEVERITIES = ["note", "warning", "critical"];
  /** @type {Map<string, { urgency: number, gravity: number, count: number }>} */
  const rules = new Map();
  for (const { rule, severity, urgency } of runs.flatMap(({ findings }) => findings)) {
    const seen = rules.get(rule) ?? { urgency: 0, gravity: 0, count: 0 };
    rules.set(rule, {
      urgency: Math.max(seen.urgency, urgency),
      gravity: Math.max(seen.gravity, SEVERITIES.indexOf(severity)),
      count: seen.count + 1,
    });
  }
  const links = [...rules]
    .sort(([, a], [, b]) => b.urgency - a.urgency || b.gravity - a.gravity || b.count - a.count)
    .map(([rule, { gravity, count }]) =>
      link(
        addressText({ filter: rule }),
        badge(SEVERITIES[gravity], `${rule} in ${count.toLocaleString("en")}`),
      ),
    );
  return links.length > 0 ? element("p", "badges counts", ...links) : null;
}

/**
 * @param {GcReport} report
 * @returns {Promise<Part>}
 */
export async function fleetPage(report) {
  const list = await listRuns(report);
  const runs = runTable(report, list);
  const clock = sharedClock(report.pages);
  const node = element(
    "div",
    "",
    element("h1", "", countText(report.runs, "run")),
    element(
      "p",
      "about",
      clock
        ? `${spanText(clock.to)} from ${momentText(clock, 0)}`
        : "A map of their stops needs dates in two of them or more.",
    ),
    element(
      "section",
      "card findings",
      element("h2", "unseen", "Findings"),
      paragraph(report.tally, "message"),
      findingCounts(list.runs),
    ),
    runs.node,
  );
  if (!clock) return { node, update: runs.update };

  const lanes = await lanesOf(report.pages, clock);
  const zoom = zoomOn(clock);
  const together = report.sharedStops.map((shared) => ({
    ...spanOf(shared, clock),
    colour: "stopped",
  }));
  const map = [
    zoomBar(zoom, "time"),
    chartCard("When each run stopped", () => mapOf(lanes, zoom, together), zoom),
  ];
  const verdict = element(
    "section",
    "card findings",
    element("h2", "unseen", "Stops that fell together"),
    ...verdictOn(report, lanes, clock),
  );
  // That they did is news for the first screen.
  node.insertBefore(verdict, together.length > 0 ? runs.node : null);
  node.append(element("div", "over-time", ...map.map((part) => part.node)));
  return { node, update: () => [runs, ...map].forEach((part) => part.update()) };
}
