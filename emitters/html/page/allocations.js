// Which code allocates and what is kept, as `allocations` says.
import { card, chapter, element, note, pair, sentence, warning } from "./dom.js";
import { flameGraph } from "./flame_graph.js";
import { table, withShare, wrappable } from "./tables.js";
import { countText, millisText, sizeText } from "./units.js";

/**
 * @param {string} subject
 * @param {RankedRow[]} ranked
 */
function ranking(subject, ranked) {
  if (ranked.length === 0) return null;
  const hasBytes = ranked[0][3] !== null;
  const rows = ranked.map(([name, caller, percent, bytes]) => [
    element(
      "div",
      "",
      withShare(name, percent / 100),
      caller ? element("p", "note", "under ", wrappable(caller)) : null,
    ),
    `${percent.toFixed(1)}%`,
    ...(hasBytes ? [sizeText(bytes ?? 0)] : []),
  ]);
  return table(subject, [subject, "Share", ...(hasBytes ? ["Bytes"] : [])], rows);
}

/** @param {Run} run */
export function allocations({ allocations: found, extent }) {
  if (!found) return null;
  const how = `Going by ${countText(found.samples, "sample")}. Callers are above what they call, and the types are in blue. Choose a box to widen it, and “all” to go back.`;
  const graph = flameGraph(found.flame);
  return chapter(
    `Allocation in the whole ${extent}`,
    pair(
      card("Top sites", "", ranking("Site", found.sites)),
      card("Top types", "", ranking("Type", found.types)),
    ),
    graph && card("Which code allocates", how, ...found.notes.map(sentence).map(note), graph),
  );
}

/** @param {Run} run */
export function retained({ retained: found }) {
  if (!found) return null;
  const holders = found.holders.map(([path, samples, leastAge]) => [
    wrappable(path),
    String(samples),
    leastAge === null ? "-" : millisText(leastAge),
  ]);
  const caveats = found.notes.map((text) => warning(sentence(text)));
  return chapter(
    "What is kept",
    element(
      "section",
      "card findings",
      element("p", "", "What lived when the recording ended, which includes what start-up keeps."),
      ...caveats,
    ),
    card(
      "What holds it",
      "The last steps of each path from a GC root. A leak keeps adding young objects, so look for a low least age.",
      holders.length > 0
        ? table("Holders", ["Held through", "Samples", "Least age"], holders)
        : null,
    ),
    pair(
      card("Where it was allocated", "", ranking("Site of survivors", found.sites)),
      card("What it is", "", ranking("Type of survivors", found.types)),
    ),
  );
}
