// Tables. One that is too wide for the screen scrolls sideways, and none scrolls up and down.
import { element, withAttributes } from "./dom.js";
import { millisText } from "./units.js";

/**
 * A name that may wrap after its dots and slashes, and not inside a word.
 * @param {string} name
 */
export function wrappable(name) {
  return element(
    "span",
    "",
    ...name.split(/(?<=[./$:_])(?=[^./$:_])/).flatMap((part) => [part, element("wbr", "")]),
  );
}

/**
 * @param {string} label for those who cannot see it
 * @param {import("./dom.js").Child[]} titles
 * @param {import("./dom.js").Child[][]} rows
 * @param {number[]} textColumns these wrap and keep left, and the others are figures
 */
export function table(label, titles, rows, textColumns = [0]) {
  const classOf = (/** @type {number} */ column) => (textColumns.includes(column) ? "text" : "");
  const head = element(
    "tr",
    "",
    ...titles.map((title, i) => withAttributes(element("th", classOf(i), title), { scope: "col" })),
  );
  const body = rows.map((cells) =>
    element("tr", "", ...cells.map((cell, i) => element("td", classOf(i), cell))),
  );
  const made = element("table", "", element("thead", "", head), element("tbody", "", ...body));
  return withAttributes(element("div", "scroll", made), {
    tabindex: 0,
    role: "group",
    "aria-label": label,
  });
}

/**
 * A name with a bar behind it.
 * @param {string} name
 * @param {number} share from 0 to 1
 */
export function withShare(name, share) {
  const cell = element("div", "share", wrappable(name));
  cell.style.setProperty("--share", `${100 * (share || 0)}%`);
  return cell;
}

/**
 * The most time first. Null without rows.
 * @param {string} subject
 * @param {string} counted
 * @param {TallyRow[]} tallies
 */
export function tallyTable(subject, counted, tallies) {
  if (tallies.length === 0) return null;
  const sum = tallies.reduce((all, [, , , total]) => all + (total ?? 0), 0);
  const text = (/** @type {number | null} */ millis) =>
    millis === null ? "-" : millisText(millis);
  const rows = [...tallies]
    .sort((a, b) => (b[3] ?? 0) - (a[3] ?? 0))
    .map(([name, count, spans, total, longest]) => [
      withShare(name, (total ?? 0) / sum),
      String(count),
      text(total),
      text(total === null ? null : total / spans),
      text(longest),
    ]);
  return table(
    `Time by ${subject.toLowerCase()}`,
    [subject, counted, "Total", "Mean", "Max"],
    rows,
  );
}
