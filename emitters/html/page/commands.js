// The commands that give what a view shows, or more of it.
import { offsetText } from "./address.js";
import { command } from "./dom.js";

/** @param {string} word */
function quotedForShell(word) {
  const safe = word.length > 1 && word.startsWith("-") ? `./${word}` : word;
  return /^[\w@+=:,./-]+$/.test(safe) ? safe : `'${safe.replaceAll("'", "'\\''")}'`;
}

/**
 * @param {string} name
 * @param {Run} run
 * @param {Span} span
 * @param {...string} more options
 */
export function commandFor(name, { input, isRotatedSet }, span, ...more) {
  const window = `--since +${offsetText(span.from)}s --until +${offsetText(span.to)}s`;
  return command(["gcconv", name, quotedForShell(input) + (isRotatedSet ? "*" : ""), window, ...more]);
}
