// What the page, its worker and the npm command pass around, and what they use of Emscripten.

// ---- The page

interface InputFile {
  path: string;
  data: Blob;
}

interface Inputs {
  logs: InputFile[];
  /** The logs from after a change, if there are any. */
  after: InputFile[];
  requests: InputFile[];
  /** As they were typed. */
  options: { reading: string; report: string };
}

interface Job {
  words: string[];
  /** By their paths. The command runs in the first. */
  folders: Record<string, InputFile[]>;
}

type WorkerNews =
  | { bytesRead: number }
  | { message: string }
  | { output: Blob }
  | { crash: string }
  | { status: number };

interface Result {
  status: number;
  output: Blob;
  /** The lines of standard error. */
  messages: string[];
}

// ---- The npm command

interface ThreadData {
  words: string[];
  terminalWidth: number;
  /** The number of one that the program has yet to take, or 0. */
  signal: Int32Array;
}

// ---- Emscripten

interface Stream {
  path: string;
  /** Node.js's descriptor. */
  nfd: number;
  seekable: boolean;
  /** In a browser. */
  node: { contents: Blob };
}

type Transfer = (
  stream: Stream,
  memory: Int8Array,
  offset: number,
  length: number,
  position: number,
) => number;

interface Program {
  ENV: Record<string, string>;
  FS: {
    ErrnoError: new (errno: number) => Error;
    filesystems: { WORKERFS: { stream_ops: { read: Transfer } } };
    open(path: string, flags: number): Stream;
    lookup(folder: object, name: string): object;
    read: Transfer;
    write: Transfer;
    mkdir(path: string): void;
    chdir(path: string): void;
    mount(kind: object, content: { blobs: { name: string; data: Blob }[] }, path: string): void;
    makedev(major: number, minor: number): number;
    registerDevice(device: number, operations: { write: Transfer }): void;
    mkdev(path: string, device: number): void;
  };
  _raise(signal: number): void;
}

type StartProgram = (settings: {
  arguments: string[];
  /** For system_calls_posix.cc. */
  host: {
    isTerminal(descriptor: number): boolean;
    terminalWidth: number;
    sleep(millis: number): void;
    umask: number;
  };
  preRun: ((program: Program) => void)[];
  wasmBinary?: ArrayBuffer;
  print?(line: string): void;
  printErr?(line: string): void;
  onExit?(status: number): void;
}) => Promise<Program>;

// In worker.js.
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
declare const startProgram: StartProgram;
