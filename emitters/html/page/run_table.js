// The table of runs, which sorts and filters by what the address says.
import { addressText, amendAddress, currentAddress } from "./address.js";
import { badge, button, element, fill, link, note, withAttributes } from "./dom.js";
import { commonFolder, compareNames } from "./names.js";
import { table, wrappable } from "./tables.js";
import { boundText, countText, metricText } from "./units.js";
import { unpackJson } from "./unpack.js";

/** The metrics of a RunRow. */
const METRICS = [
  ["collector", "Collector"],
  ["duration_s", "Duration"],
  ["throughput_pct", "Throughput"],
  ["stopped_pct", "Stopped"],
  ["pauses", "Pauses"],
  ["pause_p99_ms", "p99"],
  ["pause_max_ms", "Max"],
  ["cycles_full", "Full"],
  ["allocation_rate_bytes_per_s", "Allocation"],
  ["live_bytes", "Live set"],
  ["live_growth_bytes_per_s", "Growth"],
];
const COLUMNS = [["name", "Run"], ["need", "Findings"], ...METRICS];
const BY_NEED = "-need";
const FIRST_ROWS = 15;
const MORE_ROWS = 100;

/**
 * The runs, the most urgent first.
 * @param {GcReport} report
 */
export async function listRuns(report) {
  const rows = /** @type {RunRow[]} */ (await unpackJson(report.rows));
  const folder = commonFolder(rows.map(([, name]) => name));
  const runs = rows.map(
    ([index, path, side, plight, isPartial, found, bounds, ...metrics], place) => ({
      index,
      side,
      plight,
      isPartial,
      bounds,
      metrics,
      name: path.slice(folder.length),
      findings: found.map(([rule, severity, isCause, urgency]) => ({
        rule,
        severity,
        isCause,
        urgency,
      })),
      /** For each of COLUMNS. */
      keys: [`${side} ${path}`, -place, ...metrics],
    }),
  );
  return { folder, runs };
}

/** @typedef {Awaited<ReturnType<typeof listRuns>>} RunList */
/** @typedef {RunList["runs"][number]} ListedRun */

/**
 * What is unknown goes last, in either order.
 * @param {ListedRun[]} runs
 * @param {number} column
 * @param {boolean} descending
 */
function sorted(runs, column, descending) {
  return [...runs].sort(({ keys: { [column]: a } }, { keys: { [column]: b } }) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order =
      typeof a === "number" && typeof b === "number" ? a - b : compareNames(String(a), String(b));
    return descending ? -order : order;
  });
}

/**
 * The whole name of a rule asks for that rule alone, as one name can be a part of another.
 * @param {ListedRun[]} runs
 * @param {string} filter
 * @returns {(text: string) => boolean}
 */
function matcherFor(runs, filter) {
  const wanted = filter.trim().toLowerCase();
  const isRule = runs.some(({ findings }) => findings.some(({ rule }) => rule === wanted));
  return (text) => (isRule ? text === wanted : text.toLowerCase().includes(wanted));
}

/**
 * Its first causes, and any finding that the filter asks for.
 * @param {ListedRun} run
 * @param {(rule: string) => boolean} isAskedFor
 */
function findingsCell({ findings, plight, isPartial }, isAskedFor) {
  const leading = findings.filter(({ isCause }) => isCause).slice(0, 2);
  const shown = findings.filter((finding) => leading.includes(finding) || isAskedFor(finding.rule));
  const rest = findings.filter((finding) => !shown.includes(finding)).map(({ rule }) => rule);
  return element(
    "span",
    "badges",
    plight ? element("strong", "", plight) : null,
    ...shown.map(({ rule, severity }) => badge(severity, rule)),
    rest.length > 0
      ? withAttributes(element("span", "quiet", `+${rest.length}`), { title: rest.join(", ") })
      : null,
    isPartial ? badge("quiet", "partial input") : null,
  );
}

/**
 * @param {GcReport} report
 * @param {RunList} list
 * @returns {Part}
 */
export function runTable(report, { folder, runs }) {
  const withPage = new Set(report.pages.map(({ index }) => index));
  const nameCell = (/** @type {ListedRun} */ { index, name, side }) =>
    element(
      "span",
      "",
      side && badge("quiet", side),
      side && " ",
      withPage.has(index) ? link(addressText({ run: index }), wrappable(name)) : wrappable(name),
    );
  const metricCells = (/** @type {ListedRun} */ { bounds, metrics }) =>
    METRICS.map(([metric], i) =>
      element(
        "span",
        "",
        element("span", "bound", boundText(bounds[metric])),
        withAttributes(element("span", "", metricText(metric, metrics[i])), {
          "data-metric": metric,
        }),
      ),
    );

  const change = (/** @type {Partial<Address>} */ changes) => {
    amendAddress(changes);
    update();
  };
  const headings = COLUMNS.map(([key, title], column) =>
    button(
      "",
      () => {
        const [first, second] = key === "name" ? [key, `-${key}`] : [`-${key}`, key];
        const sort = (currentAddress().sort ?? BY_NEED) === first ? second : first;
        change({ sort: sort === BY_NEED ? null : sort });
        headings[column].focus();
      },
      title,
    ),
  );
  const more = button(
    "button more",
    () => change({ rows: (currentAddress().rows ?? FIRST_ROWS) + MORE_ROWS }),
    "Show more",
  );
  const label = "Filter by name or finding";
  const input = withAttributes(element("input", ""), {
    type: "search",
    placeholder: label,
    "aria-label": label,
  });
  input.addEventListener("input", () => change({ filter: input.value }));
  const list = element("div", "");

  const update = () => {
    const { sort, filter, rows } = currentAddress();
    const named = COLUMNS.findIndex(([key]) => key === sort?.replace(/^-/, ""));
    const [column, descending] = named < 0 ? [1, true] : [named, sort?.[0] === "-"];
    const matches = matcherFor(runs, filter);
    const matching = runs.filter(({ name, plight, findings }) =>
      [name, plight, ...findings.map(({ rule }) => rule)].some(matches),
    );
    const shown = sorted(matching, column, descending).slice(0, rows ?? FIRST_ROWS);
    const cells = shown.map((run) => [
      nameCell(run),
      findingsCell(run, (rule) => filter !== "" && matches(rule)),
      ...metricCells(run),
    ]);
    const all = filter
      ? `${countText(matching.length, "run")} that match, of ${runs.length.toLocaleString("en")}`
      : countText(runs.length, "run");
    fill(
      list,
      table("Runs", headings, cells, [0, 1]),
      shown.length < runs.length ? note(`${shown.length} of ${all}.`) : null,
    );
    headings[column].parentElement?.setAttribute(
      "aria-sort",
      descending ? "descending" : "ascending",
    );
    input.value = filter;
    more.hidden = shown.length === matching.length;
  };

  const order =
    "The most urgent are those that ran out of memory or were killed, then those that may, then by severity and by time lost.";
  const limit =
    withPage.size < runs.length
      ? ` The first ${withPage.size} of those have a page here. For another, give \`gcconv report\` its file.`
      : "";
  const node = element(
    "section",
    "card runs",
    element("h2", "", "Runs"),
    folder ? element("p", "note", "In ", wrappable(folder)) : null,
    note(order + limit),
    input,
    list,
    more,
  );
  return { node, update };
}
