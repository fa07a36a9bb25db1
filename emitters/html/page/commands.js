// The commands that give what a view shows, or more of it.
import { offsetText } from "./address.js";
import { command, directionMarks } from "./dom.js";

/**
 * As in $'\x1b', for a character that the page cannot show as it is.
 * @param {string} character
 */
function speltForShell(character) {
  const bytes = [...new TextEncoder().encode(character)];
  return `$'${bytes.map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("")}'`;
}

/** @param {string} word */
function quotedForShell(word) {
  if (/^[\w@+=:./-]*$/.test(word)) return word;
  const outsideQuotes = (/** @type {string} */ character) => `'${speltForShell(character)}'`;
  return `'${word
    .replaceAll("'", "'\\''")
    .replace(/\p{Cc}/gu, outsideQuotes)
    .replace(directionMarks, outsideQuotes)}'`;
}

/**
 * One path, or those of a rotated set as in "logs/gc.log{,.0,.1}".
 * @param {string[]} paths
 */
function pathsForShell(paths) {
  const safe = paths.map((path) => (path.length > 1 && path.startsWith("-") ? `./${path}` : path));
  if (safe.length === 1) return quotedForShell(safe[0]);
  let start = safe[0];
  while (!safe.every((path) => path.startsWith(start))) start = start.slice(0, -1);
  return `${quotedForShell(start)}{${safe.map((path) => quotedForShell(path.slice(start.length))).join()}}`;
}

/**
 * @param {string} name
 * @param {Run} run
 * @param {Span} span
 * @param {...string} more options
 */
export function commandFor(name, { input }, span, ...more) {
  const window = `--since +${offsetText(span.from)}s --until +${offsetText(span.to)}s`;
  return command([
    "gcconv",
    name,
    pathsForShell(input.paths),
    ...input.options.map(quotedForShell),
    window,
    ...more,
  ]);
}
