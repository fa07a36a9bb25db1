// The files of a drop, a paste or a dialog, each with its path within what was chosen.

/**
 * @param {FileSystemEntry} entry
 * @param {string} path
 * @returns {Promise<InputFile[]>}
 */
async function filesUnderEntry(entry, path) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return [{ path, data: await new Promise((resolve, reject) => file.file(resolve, reject)) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Promise<InputFile[]>[]} */
  const found = [];
  // A folder is listed in batches.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return (await Promise.all(found)).flat();
    found.push(...batch.map((inner) => filesUnderEntry(inner, `${path}/${inner.name}`)));
  }
}

/**
 * Chromium lists no entries for a page that is a file. Its other way, of handles, silently leaves out
 * names such as "gc-10:23.log". But it does take one folder that is dropped on an <input>.
 * @param {DataTransfer} transfer
 */
export function needsFolderInput({ items }) {
  const isChromium = "getAsFileSystemHandle" in DataTransferItem.prototype;
  return (
    isChromium &&
    location.protocol === "file:" &&
    items.length === 1 &&
    Boolean(items[0].webkitGetAsEntry()?.isDirectory)
  );
}

/**
 * @param {FileSystemEntry} folder
 * @param {string} path
 */
function filesInFolder(folder, path) {
  return filesUnderEntry(folder, path).catch(() => {
    throw new Error(
      `${path}: the browser cannot read this folder so; drop one folder alone, or an archive`,
    );
  });
}

/**
 * Files from several folders can have one name. The second is then "2/gc.log".
 * @param {string[]} names
 */
function madeUnique(names) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return names.map((name) => {
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    return count === 1 ? name : `${count}/${name}`;
  });
}

/**
 * @param {string} text
 * @returns {InputFile[]}
 */
export function fileOfText(text) {
  return text.trim()
    ? [{ path: "pasted", data: new Blob([text, text.endsWith("\n") ? "" : "\n"]) }]
    : [];
}

/**
 * @param {FileList} list
 * @returns {InputFile[]}
 */
export function filesOfDialog(list) {
  const paths = madeUnique([...list].map((file) => file.webkitRelativePath || file.name));
  return paths.map((path, i) => ({ path, data: list[i] }));
}

/**
 * Must be called during the event, as the browser then takes the items away.
 * @param {DataTransfer} transfer
 * @returns {Promise<InputFile[]>}
 */
export async function filesOfTransfer(transfer) {
  const items = [...transfer.items].flatMap((item) => {
    const data = item.getAsFile();
    return data ? { data, entry: item.webkitGetAsEntry() } : [];
  });
  // Some editors put a picture of the text beside it.
  const text = transfer.getData("text/plain");
  if (items.every(({ data }) => data.type.startsWith("image/")) && text) return fileOfText(text);
  const paths = madeUnique(items.map(({ data }) => data.name));
  const found = items.map(({ data, entry }, i) =>
    entry?.isDirectory ? filesInFolder(entry, paths[i]) : [{ path: paths[i], data }],
  );
  return (await Promise.all(found)).flat();
}
