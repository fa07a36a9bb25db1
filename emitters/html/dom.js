"use strict";
/* exported card, factList, tallyTable */

/**
 * Strings become text nodes, so nothing from an input is ever read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string | null)} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child !== null));
  return made;
}

/**
 * Null when there is nothing to put in it.
 * @param {string} title
 * @param {string} note
 * @param {...(Node | null)} content
 */
function card(title, note, ...content) {
  if (content.every((part) => part === null)) return null;
  return element("section", "", element("h2", "", title), note ? element("p", "note quiet", note) : null, ...content);
}

/** @param {Fact[]} facts */
function factList(facts) {
  if (facts.length === 0) return null;
  return element("dl", "", ...facts.flatMap(([label, text]) => [element("dt", "", label), element("dd", "", text)]));
}

/**
 * @param {(Node | string)[]} titles
 * @param {HTMLTableRowElement[]} rows
 */
function table(titles, rows) {
  const head = element("thead", "", element("tr", "", ...titles.map((title) => element("th", "", title))));
  const body = element("tbody", "");
  for (const row of rows) body.append(row);
  return element("div", "scroll", element("table", "", head, body));
}

/** @param {(Node | string)[]} cells */
function tableRow(cells) {
  return element("tr", "", ...cells.map((cell) => element("td", "", cell)));
}

/**
 * The most time first, with each row's share of it as a bar behind its name.
 * @param {string} subject
 * @param {string} counted
 * @param {TallyRow[]} tallies
 */
function tallyTable(subject, counted, tallies) {
  if (tallies.length === 0) return null;
  const sum = tallies.reduce((total, row) => total + (row[2] ?? 0), 0);
  const rows = [...tallies]
    .sort((a, b) => (b[2] ?? 0) - (a[2] ?? 0))
    .map(([name, count, total, ...spans]) => {
      const row = tableRow([name, String(count), ...spans]);
      row.cells[0].className = "share";
      row.cells[0].style.setProperty("--share", `${sum > 0 ? (100 * (total ?? 0)) / sum : 0}%`);
      return row;
    });
  return table([subject, counted, "Total", "Mean", "Max"], rows);
}
