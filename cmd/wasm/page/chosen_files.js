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
 * @param {FileSystemHandle} handle
 * @param {string} path
 * @returns {Promise<InputFile[]>}
 */
async function filesUnderHandle(handle, path) {
  if (handle instanceof FileSystemFileHandle) return [{ path, data: await handle.getFile() }];
  const found = [];
  for await (const inner of /** @type {FileSystemDirectoryHandle} */ (handle).values())
    found.push(filesUnderHandle(inner, `${path}/${inner.name}`));
  return (await Promise.all(found)).flat();
}

/**
 * Only Chromium has handles. It needs them, as it lists no entries for a page that is a file.
 * @param {DataTransferItem} item
 * @param {FileSystemEntry} folder
 * @param {string} path
 */
async function filesInFolder(item, folder, path) {
  try {
    return await (item.getAsFileSystemHandle
      ? filesUnderHandle(await item.getAsFileSystemHandle(), path)
      : filesUnderEntry(folder, path));
  } catch {
    throw new Error(
      `${path}: the browser cannot read all of it; use “Choose a folder”, or drop an archive of it`,
    );
  }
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
    return data ? { item, data, entry: item.webkitGetAsEntry() } : [];
  });
  // Some editors put a picture of the text beside it.
  const text = transfer.getData("text/plain");
  if (items.every(({ data }) => data.type.startsWith("image/")) && text) return fileOfText(text);
  const paths = madeUnique(items.map(({ data }) => data.name));
  const found = items.map(({ item, data, entry }, i) =>
    entry?.isDirectory ? filesInFolder(item, entry, paths[i]) : [{ path: paths[i], data }],
  );
  return (await Promise.all(found)).flat();
}
