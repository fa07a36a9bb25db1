// What the C++ in the folder above writes, and the shapes that the modules pass around.
// Times and lengths are in nanoseconds unless a name says otherwise. A run's times count from the
// same point as the offsets of --since. In a record, an unknown number is NaN.

type Plot = import("uplot");

// ---- The report

interface GcReport {
  runs: number;
  /** How many are in which state, in words. */
  tally: string;
  hasUnreadInput: boolean;
  /** Packed JSON: a RunRow for each run, the most urgent first. */
  rows: string;
  pages: Run[];
  sharedStops: SharedStop[];
  comparison?: Comparison;
}

type RunRow = [
  index: number,
  name: string,
  side: string,
  plight: string,
  isPartial: boolean,
  findings: [rule: string, severity: string, isCause: boolean, urgency: number][],
  bounds: Bounds,
  ...metrics: (number | string | null)[],
];
type Fact = [label: string, text: string];
/** Lengths are in milliseconds. */
type TallyRow = [
  name: string,
  count: number,
  spans: number,
  total: number | null,
  longest: number | null,
];
type Metrics = Record<string, number | null | undefined>;
/** "at_least", "at_most" or "estimate", for each metric that is not exact. */
type Bounds = Record<string, string | undefined>;

interface Run {
  index: number;
  name: string;
  /** What to give a command, so that it reads this run. */
  input: { paths: string[]; options: string[] };
  /** "window" if the report was made with --since, --until or --around. */
  extent: "run" | "window";
  side: string;
  about: string;
  runtimeTitle: string;
  fullWord: string;
  logsOnly: string;
  /** Whether a cycle's size before is from its end. */
  heapBeforeIsAtEnd: boolean;
  covers: { pauses: boolean; cycles: boolean; safepoints: boolean; stalls: boolean };
  clock: Clock | null;
  findings: Finding[];
  undecided: Fact[];
  metrics: Metrics;
  bounds: Bounds;
  /** What is missing from the input, if anything. */
  losses: string;
  /** The same, or another reason why it could hide a finding. */
  doubts: string;
  noFindings: string;
  facts: Fact[];
  runtimeFacts: Fact[];
  missing: Fact[];
  kinds: TallyRow[];
  causes: TallyRow[];
  pausePhases: TallyRow[];
  concurrentPhases: TallyRow[];
  statistics: [row: string, mean: number, most: number, unit: string][];
  mmu: [windowMillis: number, percent: number][];
  records: PackedRecords;
  sampleCharts: { title: string; labels: Record<string, string> }[];
  live?: [time: number, bytes: number][];
  leak?: {
    room: number;
    roomIsLimit: boolean;
    secondsLeft: [least: number, likely: number, most: number];
  };
  sizing?: Sizing;
  allocations?: Allocations;
  retained?: Retained;
  requests?: Requests;
}

interface Span {
  from: number;
  to: number;
}

interface Clock extends Span {
  /** The runtime's own clock at time 0. */
  uptime: number;
  /** Time 0, in milliseconds since 1970. */
  date: number | null;
  zoneMinutes: number | null;
}

interface Finding {
  evidence: string[];
  severity: string;
  rule: string;
  message: string;
  advice: string;
  flags: string[];
  causedBy: string | null;
  start: number | null;
  duration: number;
  /** Of the memory that it is about. */
  rise?: [from: number, to: number];
  position: string;
}

interface Sizing {
  warning: string;
  containerBound: string;
  /** Whether each row needs its flags beside it. */
  listsFlags: boolean;
  notes: string[];
  heaps: {
    heap: number;
    outlook: string;
    cycles: [low: number | null, likely: number | null, high: number | null];
    paused: number | null;
    recommended: boolean;
    flags: string[];
    container: number | null;
  }[];
}

type RankedRow = [name: string, caller: string, percent: number, bytes: number | null];

interface Allocations {
  samples: number;
  notes: string[];
  sites: RankedRow[];
  types: RankedRow[];
  flame: [depth: number, name: string, bytes: number, isType: boolean][];
}

interface Retained {
  notes: string[];
  sites: RankedRow[];
  types: RankedRow[];
  holders: [path: string, samples: number, leastAgeMillis: number | null][];
}

interface Requests {
  verdict: string;
  notes: string[];
  count: number;
  slow: number;
  isEstimate: boolean;
  seesStops: boolean;
  ranks: [title: string, ...millis: number[]][];
  worstStops: [start: number, duration: number, what: string, requests: number][];
}

interface SharedStop {
  /** In milliseconds since 1970. */
  date: number;
  duration: number;
  shortest: number;
  running: number;
  runs: number[];
}

type Spread = [least: number, median: number, most: number, bound: string];

interface ComparedSide {
  runs: number;
  diagnosed: number;
  pauseRanks: (number | null)[][];
  incomplete: [source: string, doubts: string][];
}

interface Comparison {
  base: ComparedSide;
  new: ComparedSide;
  changes: {
    metric: string;
    base: Spread | null;
    new: Spread | null;
    percent: number | null;
    trend: string;
    conditions: string;
    failed: boolean | null;
  }[];
  /** `failed` is null for what cannot be told, and `unchecked` then says why. */
  conclusions: [failed: boolean | null, text: string][];
  unchecked: string[];
  differsInLength: boolean;
  warnings: string[];
  findings: [rule: string, base: number, candidate: number][];
  grownSites: [site: string, base: number, candidate: number][];
}

// ---- Records

type PackedColumn = [
  name: string,
  known: number,
  width: number,
  least: number | null,
  scale: number,
  asDifferences: boolean,
];
type StopList = "pauses" | "safepoints" | "stalls";

interface PackedRecords {
  tables: Record<string, { rows: number; columns: PackedColumn[] }>;
  data: string;
  texts: string[];
  /** What the starts of cycles and safepoints are rounded down to. */
  timeUnit: number;
  thinned: Partial<Record<StopList, [kept: number, all: number, longestDropped: number]>>;
  cyclesInOutline: boolean;
  losses: [start: number | null, duration: number, kind: string][];
  pausedAtStart: number;
  inSafepointAtStart: number;
  allocatedAtEnd: number | null;
}

type Table = Record<string, Float64Array>;

interface Pause {
  start: number;
  duration: number;
  name: string;
  cause: string;
  /** For the kind of its cycle. */
  word: string;
  kind: number;
  gcId: number;
  line: number;
}

interface Safepoint {
  start: number;
  duration: number;
  /** The time that it took to stop all threads. */
  reach: number;
  operation: string;
  line: number;
}

interface StopClass {
  /** What most of the time went to. */
  sort: "pause" | "safepoint" | "stall";
  /** Whether that was really the wait for all threads to stop. */
  isSlowToReach?: boolean;
  /** Whether it counts among the allocation stalls. */
  isForMemory?: boolean;
}

/** As `top` lists them. A stall is kept like a pause, with its thread as the cause. */
interface Stop extends Required<StopClass> {
  start: number;
  duration: number;
  pauses: Pause[];
  longest: Pause | undefined;
  safepoint: Safepoint | undefined;
  file: string;
}

interface Cycle {
  start: number;
  end: number;
  name: string;
  cause: string;
  word: string;
  kind: number;
  gcId: number;
  complete: boolean;
  before: number;
  after: number;
  committed: number;
  allocated: number;
  promoted: number;
}

interface Records {
  /** In the order of their starts. */
  stops: Stop[];
  pauses: Pause[];
  safepoints: Safepoint[];
  cycles: Cycle[];
  tables: Record<string, Table>;
}

/** A run, as its page shows it now. */
interface View {
  run: Run;
  records: Records;
  /** Null for the whole run. */
  zoom: Span | null;
  /** The moment that a link points at. */
  at: number | null;
}

interface Address {
  /** From 0. Null for the first page. */
  run: number | null;
  zoom: Span | null;
  at: number | null;
  /** To go to. */
  chart: string | null;
  /** These are of the table of runs. A "-" before a column's name puts the largest first. */
  sort: string | null;
  filter: string;
  rows: number | null;
}

/** A piece of a page that follows the address. */
interface Part {
  node: HTMLElement;
  update(): void;
}

// ---- Charts

type Shape = "circle" | "ring" | "square" | "diamond" | "triangle" | "cross" | "plus";

interface Point {
  x: number;
  /** NaN breaks a line. */
  y: number;
  /** Where it ends, if it has a length. */
  end?: number;
}

interface Series<P extends Point = Point> {
  label: string;
  /** The name of a CSS variable. */
  colour: string;
  points: P[];
  /** Marks of a shape, a line, steps that end at each point, bars, or strips along rows. */
  draw: Shape | "line" | "steps" | "bars" | "strips";
  width?: number;
  dash?: number[];
  /** Of strips, as a share of their row. */
  thickness?: number;
  /** Of marks with a length: whether the time that they last is shaded. */
  shaded?: boolean;
  /** Without this, its points cannot be pointed at. */
  describe?(point: P): string;
  /** The address that a point leads to. */
  link?(point: P): string;
}

interface Axis {
  text(value: number): string;
  range?: [number, number];
  ticks?: number[];
  logarithmic?: boolean;
  binary?: boolean;
  /** Makes it an axis of time. */
  clock?: Clock;
  /** In pixels, for its labels. */
  size?: number;
}

interface Band extends Span {
  colour: string;
}

interface Chart {
  x: Axis & { range: [number, number] };
  y: Axis;
  series: Series<any>[];
  /** Behind the series. */
  bands?: Band[];
  height?: number;
  note?: string;
  /** What the pointer can do, which paper leaves out. */
  gestures?: string;
}

/** What the charts over time and the zoom bar share. */
interface Zoom {
  clock: Clock;
  /** The span in view, also when that is the whole. */
  shown(): Span;
  isWhole(): boolean;
  go(span: Span | null): void;
}
