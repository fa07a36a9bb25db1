// The table of runs, which sorts and filters.
import { addressText } from "./address.js";
import { badge, button, element, fill, link, note, withAttributes } from "./dom.js";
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
const SEVERITIES = [null, "note", "warning", "critical"];
const ROWS_AT_A_TIME = 100;

/** Puts pod2 before pod10. */
export const compareNames = new Intl.Collator("en", { numeric: true }).compare;

/**
 * The folder that all the names begin with.
 * @param {string[]} names
 */
export function commonFolder(names) {
  let folder = names[0].replace(/[^/\\]*$/, "");
  for (const name of names) {
    while (!name.startsWith(folder)) folder = folder.replace(/[^/\\]*[/\\]$/, "");
  }
  return folder;
}

/** Kept here, so that it is the same on coming back from a run. */
const chosen = { column: 1, descending: true, filter: "", rows: ROWS_AT_A_TIME };

/**
 * What is unknown goes last, in either order.
 * @param {(number | string | null)[]} a
 * @param {(number | string | null)[]} b
 */
function compareKeys({ [chosen.column]: a }, { [chosen.column]: b }) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  const order =
    typeof a === "number" && typeof b === "number" ? a - b : compareNames(String(a), String(b));
  return chosen.descending ? -order : order;
}

/** @param {GcReport} report */
export async function runTable(report) {
  const rows = /** @type {RunRow[]} */ (await unpackJson(report.rows));
  const withPage = new Set(report.pages.map(({ index }) => index));
  const folder = commonFolder(rows.map(([name]) => name));
  // In a tie, runs with a page come first, and then by name.
  const runs = rows
    .map(([name, side, severity, rule, bounds, ...metrics], index) => ({
      index,
      name: name.slice(folder.length),
      side,
      severity,
      rule,
      bounds,
      metrics,
    }))
    .map((run) => ({
      ...run,
      keys: [`${run.side} ${run.name}`, SEVERITIES.indexOf(run.severity), ...run.metrics],
    }))
    .sort(
      (a, b) =>
        Number(withPage.has(b.index)) - Number(withPage.has(a.index)) ||
        compareNames(`${a.side} ${a.name}`, `${b.side} ${b.name}`),
    );

  const cellsOf = (
    /** @type {typeof runs[number]} */ { index, name, side, severity, rule, bounds, metrics },
  ) => [
    element(
      "span",
      "",
      side && badge("quiet", side),
      side && " ",
      withPage.has(index) ? link(addressText({ run: index }), wrappable(name)) : wrappable(name),
    ),
    severity && rule ? badge(severity, rule) : "",
    ...METRICS.map(([metric], i) =>
      element(
        "span",
        "",
        boundText(bounds[metric]),
        withAttributes(element("span", "", metricText(metric, metrics[i])), {
          "data-metric": metric,
        }),
      ),
    ),
  ];
  const headings = ["Run", "Leading finding", ...METRICS.map(([, title]) => title)].map(
    (title, column) =>
      button(
        "",
        () => {
          chosen.descending = chosen.column === column ? !chosen.descending : column > 0;
          chosen.column = column;
          show();
          headings[column].focus();
        },
        title,
      ),
  );
  const more = button(
    "button more",
    () => {
      chosen.rows += 5 * ROWS_AT_A_TIME;
      show();
    },
    "Show more",
  );
  const list = element("div", "");
  const show = () => {
    const matching = runs.filter(({ name, rule }) =>
      `${name} ${rule ?? ""}`.toLowerCase().includes(chosen.filter.toLowerCase()),
    );
    const shown = matching.sort((a, b) => compareKeys(a.keys, b.keys)).slice(0, chosen.rows);
    fill(
      list,
      table("Runs", headings, shown.map(cellsOf), [0, 1]),
      shown.length < runs.length
        ? note(`${shown.length} of ${countText(runs.length, "run")}.`)
        : null,
    );
    headings[chosen.column].parentElement?.setAttribute(
      "aria-sort",
      chosen.descending ? "descending" : "ascending",
    );
    more.hidden = shown.length === matching.length;
  };
  const filter = withAttributes(element("input", ""), {
    type: "search",
    value: chosen.filter,
    placeholder: "Filter by name or finding",
    "aria-label": "Filter by name or finding",
  });
  filter.addEventListener("input", () => {
    chosen.filter = filter.value;
    show();
  });
  show();
  const limit =
    withPage.size < runs.length
      ? `The ${withPage.size} worst have a page here, going by their findings and then their time paused. For another, give \`gcconv report\` its file.`
      : "";
  return element(
    "section",
    "card runs",
    element("h2", "", "Runs"),
    folder ? element("p", "note", `In ${folder}`) : null,
    note(limit),
    runs.length > 20 ? filter : null,
    list,
    more,
  );
}
