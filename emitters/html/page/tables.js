// Tables. None scrolls: one that is too wide for the screen or the paper stacks the cells of each
// row, with their titles.
import { element, withAttributes } from "./dom.js";
import { millisText } from "./units.js";

/**
 * A name that may wrap after its dots, slashes and brackets, and not inside a word.
 * @param {string} name
 */
export function wrappable(name) {
  return element(
    "span",
    "",
    ...name
      .split(/(?<=[./$:_[<,+])(?=[^./$:_[<,+\]])/)
      .flatMap((part) => [part, element("wbr", "")]),
  );
}

/** @param {Element} box */
function fit(box) {
  box.classList.remove("stacked");
  box.classList.toggle("stacked", box.scrollWidth > box.clientWidth);
}

/** For when the room that they have has changed. */
export function fitTables() {
  document.querySelectorAll(".table").forEach(fit);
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
  const cellOf = (/** @type {import("./dom.js").Child} */ content, /** @type {number} */ column) =>
    withAttributes(element("td", classOf(column), content), {
      "data-title": head.cells[column].textContent ?? "",
    });
  const body = rows.map((cells) => element("tr", "", ...cells.map(cellOf)));
  const made = element("table", "", element("thead", "", head), element("tbody", "", ...body));
  const box = element("div", "table", withAttributes(made, { "aria-label": label }));
  queueMicrotask(() => fit(box)); // once the caller has put it on the page
  return box;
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
  // A cycle can have several pauses, and the mean is of those.
  const hasPauses = tallies.some(([, count, spans]) => spans > 0 && spans !== count);
  const sum = tallies.reduce((all, [, , , total]) => all + (total ?? 0), 0);
  const text = (/** @type {number | null} */ millis) =>
    millis === null ? "-" : millisText(millis);
  const rows = [...tallies]
    .sort((a, b) => (b[3] ?? 0) - (a[3] ?? 0))
    .map(([name, count, spans, total, longest]) => [
      withShare(name, (total ?? 0) / sum),
      String(count),
      ...(hasPauses ? [String(spans)] : []),
      text(total),
      text(total === null ? null : total / spans),
      text(longest),
    ]);
  return table(
    `Time by ${subject.toLowerCase()}`,
    [subject, counted, ...(hasPauses ? ["Pauses"] : []), "Total", "Mean", "Max"],
    rows,
  );
}
