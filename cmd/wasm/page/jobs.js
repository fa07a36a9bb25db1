// The commands that the page runs, from its inputs.

/**
 * As a shell would part them, by spaces outside quotes.
 * @param {string} text
 */
function wordsOf(text) {
  const words = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

/**
 * The files and folders that were chosen, as they would be named to the command.
 * @param {InputFile[]} files
 */
function operandsFor(files) {
  const names = new Set(files.map(({ path }) => path.split("/")[0]));
  return [...names].map((name) => (name.startsWith("-") ? `./${name}` : name));
}

/**
 * Each side of a change has a folder, as their files often have the same names.
 * @param {Inputs} inputs
 */
function logsOf({ logs, after }) {
  if (after.length === 0) return { files: logs, sides: [operandsFor(logs)] };
  const sides = Object.entries({ before: logs, after });
  return {
    files: sides.flatMap(([folder, files]) =>
      files.map(({ path, data }) => ({ path: `${folder}/${path}`, data })),
    ),
    sides: sides.map(([folder, files]) => operandsFor(files).map((name) => `${folder}/${name}`)),
  };
}

/**
 * @param {Inputs} inputs
 * @returns {Job}
 */
export function reportJob(inputs) {
  const {
    files,
    sides: [base, candidate],
  } = logsOf(inputs);
  return {
    words: [
      "report",
      ...(candidate ? ["--base", ...base, "--new", ...candidate] : base),
      ...inputs.requests.map(({ path }) => `--from=/requests/${path}`),
      ...wordsOf(inputs.options.reading),
      ...wordsOf(inputs.options.report),
    ],
    folders: { "/logs": files, "/requests": inputs.requests },
  };
}

/**
 * @param {Inputs} inputs
 * @param {string} format as for `convert --to`
 * @returns {Job}
 */
export function convertJob(inputs, format) {
  const { files, sides } = logsOf(inputs);
  return {
    words: ["convert", ...sides.flat(), `--to=${format}`, ...wordsOf(inputs.options.reading)],
    folders: { "/logs": files },
  };
}
