// Which code allocates, as `allocations` says.
import { card, chapter, element, note, pair } from "./dom.js";
import { flameGraph } from "./flame_graph.js";
import { table, withShare } from "./tables.js";
import { countText, sizeText } from "./units.js";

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
      caller ? element("p", "note", `under ${caller}`) : null,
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
    graph &&
      card(
        "Which code allocates",
        how,
        ...found.notes.map((text) => note(`${text[0].toUpperCase()}${text.slice(1)}.`)),
        graph,
      ),
    pair(
      card("Top sites", "", ranking("Site", found.sites)),
      card("Top types", "", ranking("Type", found.types)),
    ),
    card(
      "What survives",
      "Where the sampled objects that still lived at the end were allocated. That includes what start-up keeps.",
      ranking("Site of survivors", found.survivors),
    ),
  );
}
