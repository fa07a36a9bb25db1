// The first page of a report on before and after, as `compare` judges it.
import { chartCard } from "./chart.js";
import {
  badge,
  card,
  element,
  note,
  pair,
  paragraph,
  sentence,
  signed,
  warning,
  withAttributes,
} from "./dom.js";
import { listRuns, runTable } from "./run_table.js";
import { table, wrappable } from "./tables.js";
import { boundText, countText, metricText, millisText, sizeText } from "./units.js";

/** @type {Record<string, string>} */
const TITLES = {
  allocated_bytes: "Allocated",
  allocation_rate_bytes_per_s: "Allocation rate",
  promoted_bytes: "Promoted",
  cycles: "Collections",
  evacuation_failures: "Evacuation failures",
  pauses: "Pauses",
  pause_total_ms: "Pause time",
  pause_p50_ms: "Median pause",
  pause_p99_ms: "p99 pause",
  pause_max_ms: "Longest pause",
  throughput_pct: "Throughput",
  allocation_stalls: "Allocation stalls",
  heap_after_max_bytes: "Most heap after GC",
  heap_committed_max_bytes: "Most heap committed",
  live_bytes: "Live set",
  gc_cpu_ms: "GC CPU time",
  go_gc_cpu_pct: "GC's share of CPU",
  duration_s: "Duration",
};
/** @type {Record<string, string>} */
const TONES = { worse: "warning", better: "good" };
const RANKS = ["p50", "p90", "p99", "p99.9", "max"];

/**
 * A change with its title, in the runtime's own word for a full collection.
 * @typedef {Comparison["changes"][number] & { title: string }} TitledChange
 * @param {GcReport} report
 * @param {Comparison} comparison
 * @returns {TitledChange[]}
 */
function titledChanges({ pages }, { changes }) {
  const full = pages[0]?.fullWord ?? "full";
  /** @type {Record<string, string>} */
  const titles = { ...TITLES, cycles_full: `${full[0].toUpperCase()}${full.slice(1)} collections` };
  return changes
    .filter(
      ({ metric, base, new: after, conditions }) =>
        metric !== "evacuation_failures" || conditions || base?.[2] || after?.[2],
    )
    .map((change) => ({ ...change, title: titles[change.metric] ?? change.metric }));
}

/**
 * Between figures that are only bounds, a percentage could have the wrong sign.
 * @param {TitledChange} change
 */
function changeText({ percent, trend }) {
  return percent === null || trend === "unknown"
    ? "-"
    : `${percent >= 0 ? "+" : ""}${percent.toFixed(1)}%`;
}

/**
 * "Allocated: 1.20 GiB before and 1.51 GiB after, +25.8%."
 * @param {TitledChange} change
 */
function figuresText(change) {
  const median = (/** @type {Spread | null} */ spread) =>
    spread ? boundText(spread[3]) + metricText(change.metric, spread[1]) : "unknown";
  const percent = changeText(change);
  return `${change.title}: ${median(change.base)} before and ${median(change.new)} after${percent === "-" ? "" : `, ${percent}`}.`;
}

/** @typedef {import("./run_table.js").ListedRun} ListedRun */

/**
 * The rules that are critical, or threaten to end a run, on `side`, and found in no run of the other.
 * @param {ListedRun[]} runs
 * @param {"base" | "new"} side
 */
function graveOnlyOn(runs, side) {
  const findingsOf = (/** @type {boolean} */ isOwn) =>
    runs.filter((run) => (run.side === side) === isOwn).flatMap(({ findings }) => findings);
  const others = new Set(findingsOf(false).map(({ rule }) => rule));
  const grave = findingsOf(true).filter(
    ({ severity, urgency }) => severity === "critical" || urgency > 0,
  );
  return [...new Set(grave.map(({ rule }) => rule))].filter((rule) => !others.has(rule));
}

/**
 * @param {TitledChange[]} changes
 * @param {Comparison} comparison
 * @param {boolean} isDoubtful whether a pass would be false comfort
 */
function conclusions(changes, { conclusions: all, unchecked }, isDoubtful) {
  return all.map(([failed, text]) => {
    const sign = failed
      ? badge("critical", "fails")
      : failed === null || isDoubtful
        ? badge("warning", "unsure")
        : badge("good", "passes");
    const made = signed(
      sign,
      paragraph(text, "message"),
      ...changes
        .filter((change) => change.conditions && change.failed === failed)
        .map((change) => paragraph(figuresText(change))),
      ...(failed === null ? unchecked.map((reason) => paragraph(`${reason}.`)) : []),
    );
    made.classList.add("leads");
    return made;
  });
}

/**
 * @param {ComparedSide} side
 * @param {string} word for it
 */
function incompleteRuns({ incomplete }, word) {
  const MOST = 3;
  const named = incomplete
    .slice(0, MOST)
    .map(([source, doubts]) => `The ${word} run ${source} is incomplete: ${doubts}.`);
  return [
    ...named,
    ...(incomplete.length > MOST ? [`So are ${incomplete.length - MOST} more ${word} runs.`] : []),
  ];
}

/**
 * @param {GcReport} report
 * @param {TitledChange[]} changes
 * @param {Comparison} comparison
 * @param {ListedRun[]} runs
 */
function verdict(report, changes, comparison, runs) {
  const { base, warnings } = comparison;
  // A saved summary has no findings to set these against.
  const [appeared, gone] = [
    graveOnlyOn(runs, "new"),
    comparison.new.diagnosed > 0 ? graveOnlyOn(runs, "base") : [],
  ];
  const opening = base.diagnosed > 0 ? "Only after the change" : "After the change";
  const isDoubtful = report.hasUnreadInput || comparison.differsInLength || appeared.length > 0;
  const ungated = changes.filter((change) => !change.conditions && change.base && change.new);
  const listed = (/** @type {string} */ trend, /** @type {string} */ opening) => {
    const found = ungated
      .filter((change) => change.trend === trend)
      .sort((a, b) => Math.abs(b.percent ?? Infinity) - Math.abs(a.percent ?? Infinity))
      .map((change) => `${change.title} ${changeText(change)}`.replace(/ -$/, ""));
    return note(found.length > 0 ? `${opening} ${found.join(", ")}.` : "");
  };
  return element(
    "section",
    "card findings",
    element("h2", "unseen", "Verdict"),
    ...conclusions(changes, comparison, isDoubtful),
    appeared.length > 0
      ? signed(
          badge("critical", "finding"),
          paragraph(`${opening}: ${appeared.join(", ")}.`, "message"),
        )
      : null,
    gone.length > 0
      ? signed(badge("good", "gone"), paragraph(`Only before the change: ${gone.join(", ")}.`))
      : null,
    ...[
      ...incompleteRuns(base, "base"),
      ...incompleteRuns(comparison.new, "new"),
      ...warnings.map(sentence),
    ].map(warning),
    listed("worse", "Worse, but with no condition on them:"),
    listed("better", "Better:"),
    listed("unknown", "The inputs show too little to compare:"),
    note(
      base.runs > 1
        ? "A change within the base's own spread is inconclusive."
        : "One base run has no spread, so noise cannot be told from change.",
    ),
  );
}

/** @param {TitledChange} change */
function verdictCell({ trend, conditions, failed }) {
  const gate = failed
    ? badge("critical", `fails ${conditions}`)
    : failed === null
      ? badge("warning", `cannot check ${conditions}`)
      : badge("good", `passes ${conditions}`);
  return element("span", "badges", badge(TONES[trend] ?? "quiet", trend), conditions ? gate : null);
}

/** @param {TitledChange[]} changes */
function changesTable(changes) {
  const median = (/** @type {string} */ metric, /** @type {Spread | null} */ spread) =>
    element(
      "span",
      "",
      boundText(spread?.[3]),
      withAttributes(element("span", "", metricText(metric, spread?.[1])), {
        "data-metric": metric,
      }),
    );
  const range = (/** @type {string} */ metric, /** @type {Spread | null} */ spread) =>
    element(
      "span",
      "quiet",
      spread && spread[0] < spread[2]
        ? `${metricText(metric, spread[0])} to ${metricText(metric, spread[2])}`
        : "",
    );
  const hasSpread = changes.some((change) =>
    [change.base, change.new].some((spread) => spread && spread[0] < spread[2]),
  );
  return table(
    "Changes",
    [
      "Metric",
      "Verdict",
      "Change",
      "Base",
      "New",
      ...(hasSpread ? ["Spread of base", "Spread of new"] : []),
    ],
    changes.map((change) => [
      element(change.failed ? "strong" : "span", "", change.title),
      verdictCell(change),
      changeText(change),
      median(change.metric, change.base),
      median(change.metric, change.new),
      ...(hasSpread ? [range(change.metric, change.base), range(change.metric, change.new)] : []),
    ]),
    [0, 1],
  );
}

/** @param {Comparison} comparison */
function pausesChart(comparison) {
  /** @type {(side: "base" | "new", colour: string, dash: number[]) => Series[]} */
  const curves = (side, colour, dash) =>
    comparison[side].pauseRanks.map((ranks) => ({
      label: side,
      colour,
      dash,
      draw: "line",
      points: ranks.flatMap((y, x) => (y === null ? [] : { x, y })),
      describe: ({ x, y }) => `${side}, ${RANKS[x]}: ${millisText(y)}`,
    }));
  const series = [...curves("base", "blue", [5, 3]), ...curves("new", "red", [])];
  if (series.every(({ points }) => points.length < 2)) return null;
  return chartCard("Pause lengths", () => ({
    x: { range: [0, RANKS.length - 1], ticks: RANKS.map((_rank, i) => i), text: (x) => RANKS[x] },
    y: { text: millisText },
    series,
    height: 260,
    note: "A line for each run.",
  }));
}

/** @param {Comparison} comparison */
function findingsTable({ findings, base, new: candidate }) {
  if (findings.length === 0) return null;
  const share = (/** @type {number} */ count, /** @type {ComparedSide} */ { diagnosed }) =>
    diagnosed > 0 ? `${count} of ${diagnosed}` : "unknown";
  return table(
    "Findings",
    ["Finding", "Base", "New"],
    findings.map(([rule, before, after]) => [rule, share(before, base), share(after, candidate)]),
  );
}

/**
 * @param {GcReport} report
 * @param {Comparison} comparison
 * @returns {Promise<Part>}
 */
export async function comparisonPage(report, comparison) {
  const changes = titledChanges(report, comparison);
  const chart = pausesChart(comparison);
  const sites = comparison.grownSites.map(([site, before, after]) => [
    wrappable(site),
    sizeText(before),
    sizeText(after),
  ]);
  const list = report.runs > 0 ? await listRuns(report) : null;
  const runs = list && runTable(report, list);
  const node = element(
    "div",
    "",
    element("h1", "", "Before and after"),
    element(
      "p",
      "about",
      `Medians of ${countText(comparison.base.runs, "base run")} and ${countText(comparison.new.runs, "new run")}`,
    ),
    verdict(report, changes, comparison, list?.runs ?? []),
    card("Figures", "", changesTable(changes)),
    pair(
      chart?.node ?? null,
      card("Findings", "How many runs have each.", findingsTable(comparison)),
    ),
    card(
      "Sites that allocate more",
      "",
      sites.length > 0 ? table("Sites", ["Site", "Base", "New"], sites) : null,
    ),
    runs?.node ?? null,
  );
  return { node, update: () => [chart, runs].forEach((part) => part?.update()) };
}
