// Names of runs and of code, shortened so that what tells them apart stays.

/** Puts pod2 before pod10. */
export const compareNames = new Intl.Collator("en", { numeric: true }).compare;

/**
 * The folder that all the names begin with.
 * @param {string[]} names
 */
export function commonFolder(names) {
  let folder = names[0].replace(/[^/\\]*$/, "");
  for (const name of names) {
    while (!name.startsWith(folder)) folder = folder.replace(/[^/\\]*[/\\]$/, "");
  }
  return folder;
}

/**
 * Without the words at their starts that all have, such as a folder or a deployment's name.
 * @param {string[][]} names as words and the signs between those
 */
function withoutSharedStart(names) {
  const [first] = names;
  let shared = 0;
  while (names.every((words) => words.length > shared + 1 && words[shared] === first[shared]))
    ++shared;
  return names.map((words) => words.slice(shared));
}

/**
 * Labels of at most `letters` for these paths. What they all begin or end with goes first. Then each
 * loses its end, its start or its middle, whichever leaves the most of them different.
 * @param {string[]} paths
 * @param {number} letters
 */
export function distinctLabels(paths, letters) {
  const fit = (/** @type {string[]} */ labels) => labels.every(({ length }) => length <= letters);
  const trimmed = (/** @type {string[]} */ names, /** @type {RegExp} */ between) => {
    const reversed = withoutSharedStart(names.map((name) => name.split(between))).map((words) =>
      words.reverse(),
    );
    return withoutSharedStart(reversed).map((words) => words.reverse().join(""));
  };
  const inFolders = trimmed(paths, /([/\\])/);
  if (fit(inFolders)) return inFolders;
  const labels = trimmed(inFolders, /([-_./\\ ])/);
  const choices = [letters - 1, 0, Math.floor(letters / 2)].map((kept) =>
    labels.map((label) =>
      label.length > letters
        ? `${label.slice(0, kept)}…${label.slice(label.length - letters + 1 + kept)}`
        : label,
    ),
  );
  return choices.reduce((best, choice) =>
    new Set(choice).size > new Set(best).size ? choice : best,
  );
}

/**
 * The last `parts` of a dotted name. Dots inside brackets part nothing, and the types there lose
 * their namespaces: "List`1[__Canon].Add".
 * @param {string} name
 * @param {number} parts
 */
export function shortCodeName(name, parts) {
  const outer = [""];
  let depth = 0;
  for (const piece of name.split(/([.[\]<>(),])/)) {
    if (/^[[<(]$/.test(piece)) ++depth;
    if (/^[\]>)]$/.test(piece)) depth = Math.max(depth - 1, 0);
    if (piece === "." && depth === 0) outer.push("");
    else outer[outer.length - 1] += piece;
  }
  // A constructor is "Type..ctor".
  const isConstructor = outer.length > 2 && outer.at(-2) === "";
  return outer
    .slice(-parts - Number(isConstructor))
    .map((part) => part.replace(/(?<=[[<(, ])(?:\w+\.)+/g, ""))
    .join(".");
}
