// Reads what packed_tables.cc writes.

/** @param {string} text gzipped, in base64 */
export function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/**
 * @param {string} text
 * @returns {Promise<unknown>}
 */
export function unpackJson(text) {
  return unpacked(text).json();
}

/**
 * @param {PackedColumn} column
 * @param {number} rows
 * @param {(count: number) => Uint8Array} take gives the next bytes
 */
function unpackColumn([, known, width, least, scale, asDifferences], rows, take) {
  const values = new Float64Array(rows).fill(NaN);
  if (least === null) return values;
  const isKnown = known < rows ? take(rows) : null;
  const planes = Array.from({ length: width }, () => take(known));
  let number = 0;
  for (let row = 0, i = 0; row < rows; ++row) {
    if (isKnown && !isKnown[row]) continue;
    let stored = 0;
    for (let byte = width - 1; byte >= 0; --byte) stored = stored * 256 + planes[byte][i];
    ++i;
    if (asDifferences) number += stored % 2 === 0 ? stored / 2 : -(stored + 1) / 2;
    else number = stored;
    values[row] = least + scale * number;
  }
  return values;
}

/**
 * @param {PackedRecords} packed
 * @returns {Promise<Record<string, Table>>}
 */
export async function unpackTables({ tables, data }) {
  const bytes = new Uint8Array(await unpacked(data).arrayBuffer());
  let used = 0;
  const take = (/** @type {number} */ count) => bytes.subarray(used, (used += count));
  return Object.fromEntries(
    Object.entries(tables).map(([name, { rows, columns }]) => [
      name,
      Object.fromEntries(columns.map((column) => [column[0], unpackColumn(column, rows, take)])),
    ]),
  );
}
