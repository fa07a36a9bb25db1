// Runs one command for the page, in a worker. The build puts Emscripten's loader in front of this.

/** Bytes that are asked of the browser at a time. Each asking takes a millisecond or more. */
const BLOCK_SIZE = 4 << 20;
/** Bytes of output that go to the page at a time, which leaves them to the browser to store. */
const PART_SIZE = 8 << 20;

/** @param {WorkerNews} news */
function tell(news) {
  postMessage(news);
}

/**
 * Reads files from wherever the browser has them, and holds one block.
 * @param {Program["FS"]} FS
 * @returns {Transfer}
 */
function blockReader(FS) {
  const EIO = 29;
  const reader = new FileReaderSync();
  let block = { file: new Blob(), start: 0, bytes: new Int8Array() };
  let bytesRead = 0;
  return ({ node: { contents: file }, path }, memory, offset, length, position) => {
    if (position >= file.size) return 0;
    if (
      file !== block.file ||
      position < block.start ||
      position + Math.min(length, file.size - position) > block.start + block.bytes.length
    ) {
      tell({ bytesRead });
      // Many a file is opened only for a look at its start.
      const part = file.slice(position, position + Math.max(length, position > 0 ? BLOCK_SIZE : 0));
      try {
        block = { file, start: position, bytes: new Int8Array(reader.readAsArrayBuffer(part)) };
      } catch {
        // A browser lets go of a file as soon as that changes, as the log of a running program does.
        const problem = "it has changed or gone since it was chosen; drop a copy of it";
        tell({ message: `${path.replace(/^\/\w+\//, "")}: ${problem}` });
        throw new FS.ErrnoError(EIO);
      }
    }
    const wanted = block.bytes.subarray(position - block.start, position - block.start + length);
    memory.set(wanted, offset);
    bytesRead += wanted.length;
    return wanted.length;
  };
}

/**
 * @param {Program["FS"]} FS
 * @param {Job["folders"]} folders
 */
function mountInputs(FS, folders) {
  const { WORKERFS } = FS.filesystems;
  WORKERFS.stream_ops.read = blockReader(FS);
  for (const [folder, files] of Object.entries(folders)) {
    FS.mkdir(folder);
    FS.mount(WORKERFS, { blobs: files.map(({ path, data }) => ({ name: path, data })) }, folder);
  }
  FS.chdir(Object.keys(folders)[0]);
}

/**
 * Makes a device at `path`.
 * @param {Program["FS"]} FS
 * @param {string} path
 * @returns {() => void} sends the last of what was written to it
 */
function makeOutput(FS, path) {
  /** @type {Int8Array<ArrayBuffer>[]} */
  let waiting = [];
  let size = 0;
  const send = () => {
    tell({ output: new Blob(waiting) });
    [waiting, size] = [[], 0];
  };
  const device = FS.makedev(64, 0);
  FS.registerDevice(device, {
    write: (_stream, memory, offset, length) => {
      waiting.push(memory.slice(offset, offset + length));
      if ((size += length) >= PART_SIZE) send();
      return length;
    },
  });
  FS.mkdev(path, device);
  return send;
}

onmessage = async (/** @type {MessageEvent<Job & { program: ArrayBuffer }>} */ { data: job }) => {
  const OUTPUT = "/dev/result";
  const [command, ...rest] = job.words;
  let finishOutput = () => {};
  try {
    await startProgram({
      wasmBinary: job.program,
      arguments: [command, "--output", OUTPUT, ...rest],
      host: { isTerminal: () => false, terminalWidth: 0, sleep: () => {}, umask: 0 },
      preRun: [
        ({ FS }) => {
          mountInputs(FS, job.folders);
          finishOutput = makeOutput(FS, OUTPUT);
        },
      ],
      print: (line) => tell({ message: line }), // only --help
      printErr: (line) => tell({ message: line.replace(/^gcconv: /, "") }),
      onExit: (status) => {
        finishOutput();
        tell({ status });
      },
    });
  } catch (error) {
    tell({ crash: String(error) });
  }
};
