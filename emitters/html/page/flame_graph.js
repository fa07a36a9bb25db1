// A flame graph of buttons, so that keyboard, finger and screen reader work on it as on any others.
import { button, element, fill, withAttributes } from "./dom.js";
import { shortCodeName } from "./names.js";
import { percentText, sizeText } from "./units.js";

/** @typedef {{ name: string, bytes: number, isType: boolean, caller: Box | null, below: Box[] }} Box */

const ROW_HEIGHT = 24;

/**
 * @param {Allocations["flame"]} rows
 * @returns {Box}
 */
function treeOf(rows) {
  /** @type {Box[]} */
  const path = [];
  for (const [depth, name, bytes, isType] of rows) {
    const caller = path[depth - 1] ?? null;
    path[depth] = { name: caller ? name : "all", bytes, isType, caller, below: [] };
    caller?.below.push(path[depth]);
  }
  return path[0];
}

/**
 * Frames of one package have one hue.
 * @param {string} name
 */
function hueOf(name) {
  const prefix = name.split(".").slice(0, 2).join(".");
  return (
    8 + ([...prefix].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 997, 7) % 44)
  );
}

/**
 * Where each box goes when `chosen` has the whole width: its callers above it, and what it calls below.
 * @param {Box} chosen
 */
function layOut(chosen) {
  const callers = [];
  for (let box = chosen.caller; box; box = box.caller) callers.unshift(box);
  const placed = callers.map((box, row) => ({ box, row, left: 0, width: 1 }));
  const waiting = [{ box: chosen, row: callers.length, left: 0, width: 1 }];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    placed.push(next);
    let { left } = next;
    for (const box of next.box.below) {
      const width = box.bytes / chosen.bytes;
      if (width >= 0.004) waiting.push({ box, row: next.row + 1, left, width });
      left += width;
    }
  }
  // Rows that have nothing but slivers would make a tall and empty graph. Widening shows them.
  const lastRow = Math.max(...placed.map(({ row, width }) => (width >= 0.025 ? row + 2 : 0)));
  return placed.filter(({ row }) => row <= lastRow);
}

/** @param {Allocations["flame"]} rows */
export function flameGraph(rows) {
  if (rows.length < 2) return null;
  const root = treeOf(rows);
  const graph = withAttributes(element("div", "flame"), {
    role: "group",
    "aria-label": "Flame graph. Arrow keys move, and Enter widens a box.",
  });
  const status = element("p", "flame-status");
  /** @type {Map<Box, HTMLButtonElement>} */
  const buttons = new Map();
  const describe = (/** @type {Box} */ box) =>
    `${box.name}: ${sizeText(box.bytes)}, ${percentText((100 * box.bytes) / root.bytes)}`;

  const boxButton = (/** @type {Box} */ box) => {
    const shortName = shortCodeName(box.name, box.isType ? 1 : 2);
    const made = withAttributes(
      button(box.isType ? "type" : "", () => widen(box, true), shortName),
      { tabindex: -1, "aria-label": describe(box) },
    );
    made.style.setProperty("--hue", String(hueOf(box.name)));
    for (const event of ["focus", "pointerenter"])
      made.addEventListener(event, () => fill(status, describe(box)));
    made.addEventListener("keydown", (event) => {
      const beside = box.caller?.below ?? [];
      /** @type {Record<string, Box | null | undefined>} */
      const moves = {
        ArrowUp: box.caller,
        ArrowDown: box.below.find((below) => buttons.has(below)),
        ArrowLeft: beside[beside.indexOf(box) - 1],
        ArrowRight: beside[beside.indexOf(box) + 1],
      };
      if (event.key === "Escape") widen(root, true);
      if (!(event.key in moves)) return;
      event.preventDefault();
      buttons.get(moves[event.key] ?? box)?.focus();
    });
    return made;
  };
  const widen = (/** @type {Box} */ chosen, /** @type {boolean} */ takesFocus) => {
    const placed = layOut(chosen);
    buttons.clear();
    for (const { box, row, left, width } of placed) {
      const made = boxButton(box);
      Object.assign(made.style, {
        top: `${row * ROW_HEIGHT}px`,
        left: `${100 * left}%`,
        width: `${100 * width}%`,
        height: `${ROW_HEIGHT}px`,
      });
      if (box === chosen) made.tabIndex = 0;
      buttons.set(box, made);
    }
    graph.style.height = `${(1 + Math.max(...placed.map(({ row }) => row))) * ROW_HEIGHT}px`;
    fill(graph, ...buttons.values());
    fill(status, describe(chosen));
    if (takesFocus) buttons.get(chosen)?.focus();
  };
  widen(root, false);
  return element("div", "", status, graph);
}
