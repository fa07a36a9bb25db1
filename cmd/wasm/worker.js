// Runs one command for the page, in a worker. The build puts Emscripten's loader in front of this.

/** Bytes, between reports of progress. */
const PROGRESS_STEP = 4 << 20;
/** Bytes of output that go to the page at a time, which leaves them to the browser to store. */
const PART_SIZE = 8 << 20;

/** @param {WorkerNews} news */
function tell(news) {
  postMessage(news);
}

/**
 * Files are read a block at a time, from wherever the browser has them.
 * @param {Program["FS"]} FS
 * @param {Job["folders"]} folders
 */
function mountInputs(FS, folders) {
  const { WORKERFS } = FS.filesystems;
  for (const [path, files] of Object.entries(folders)) {
    FS.mkdir(path);
    FS.mount(
      WORKERFS,
      { blobs: files.map((file) => ({ name: file.path, data: file.data })) },
      path,
    );
  }
  FS.chdir(Object.keys(folders)[0]);

  const { read } = WORKERFS.stream_ops;
  let [bytesRead, bytesTold] = [0, 0];
  WORKERFS.stream_ops.read = (...parts) => {
    let size;
    try {
      size = read(...parts);
    } catch {
      // A browser lets go of a file as soon as that changes, as the log of a running program does.
      const problem = "it has changed or gone since it was chosen; drop a copy of it";
      tell({ message: `${parts[0].path.replace(/^\/\w+\//, "")}: ${problem}` });
      throw new FS.ErrnoError(/* EIO */ 29);
    }
    bytesRead += size;
    if (bytesRead - bytesTold >= PROGRESS_STEP) tell({ bytesRead: (bytesTold = bytesRead) });
    return size;
  };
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
