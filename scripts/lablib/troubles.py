"""Gives a real program a fault, and holds `diagnose` against it, against its healthy twin, and against the advice."""
import csv
import gzip
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .services import CLASS_PATH, SOURCES, compile_programs
from .tools import ROOT, WORK, Row, jdk_of, rows

FOLDER = WORK / "troubles"
SAVED = ROOT / "testdata/troubles"
# A saved recording keeps these events alone, as others name the machine's folders.
SAVED_EVENTS = ("jdk.GarbageCollection,jdk.G1GarbageCollection,jdk.GCPhasePause,jdk.GCHeapSummary,jdk.MetaspaceSummary,"
                "jdk.GCConfiguration,jdk.GCHeapConfiguration,jdk.BooleanFlag,jdk.UnsignedLongFlag,jdk.PhysicalMemory,"
                "jdk.ResidentSetSize,jdk.NativeMemoryUsage,jdk.NativeMemoryUsageTotal,jdk.DirectBufferStatistics,"
                "jdk.JavaThreadStatistics,jdk.ClassLoadingStatistics,jdk.SystemGC")
# Else the recording would hold the machine's environment and processes.
JFR_SETTINGS = "settings=default,jdk.InitialEnvironmentVariable#enabled=false,jdk.SystemProcess#enabled=false"


@dataclass(frozen=True)
class Trouble:
    """A row of troubles.csv."""
    name: str
    rule: str
    jdk: str
    records: str  # log or jfr
    options: str
    fault: str  # the options that only the faulty run has
    healthy: str  # and those that only its twin has
    work: str  # for Load
    goal: str  # for diagnose

    def recording(self, side: str) -> Path:
        return FOLDER / f"{self.name}.{side}.{self.records}"

    def logging(self, side: str) -> list[str]:
        file = self.recording(side).name
        if self.records == "jfr":
            return [f"-XX:StartFlightRecording=filename={file},{JFR_SETTINGS}"]
        return [f"-Xloggc:{file}", "-XX:+PrintGCDetails"] if self.jdk == "8" else [f"-Xlog:gc*:file={file}::filecount=0"]

    def record(self, side: str, added: list[str]) -> Row:
        """Returns what Load measured, which is nothing if the program died. The same run is not made twice."""
        arguments = [*self.options.split(), *added, *self.logging(side), "-cp", CLASS_PATH, "Load", *self.work.split()]
        account = self.recording(side).with_suffix(".json")
        run = {"jdk": self.jdk, "arguments": arguments}
        if not account.exists() or json.loads(account.read_text())["run"] != run:
            self.recording(side).unlink(missing_ok=True)
            done = jdk_of(int(self.jdk)).run(arguments, FOLDER, timeout=600)
            measured = json.loads(done.stdout.splitlines()[-1]) if done.returncode == 0 else {}
            account.write_text(json.dumps({"run": run, "measured": measured}))
        return dict(json.loads(account.read_text())["measured"])

    def save(self, side: str) -> None:
        recording = self.recording(side)
        if self.records == "jfr":
            scrubbed = FOLDER / "scrubbed.jfr"
            scrubbed.unlink(missing_ok=True)
            subprocess.run([jdk_of(25).home / "bin/jfr", "scrub", "--include-events", SAVED_EVENTS, recording, scrubbed],
                           check=True, capture_output=True)
            recording = scrubbed
        (SAVED / f"{self.recording(side).name}.gz").write_bytes(gzip.compress(recording.read_bytes(), mtime=0))

    def findings(self, side: str) -> list[Row]:
        return rows("findings", "diagnose", *self.goal.split(), self.recording(side))

    def finding(self, side: str) -> Row | None:
        return next((found for found in self.findings(side) if found["rule"] == self.rule), None)


def figures_text(measured: Row) -> str:
    if not measured:
        return "died"
    return f"{measured['requests_per_s']}/s, p99 {measured['p99_ms']:.0f} ms, max {measured['max_ms']:.0f} ms"


def failures_of(trouble: Trouble) -> list[str]:
    before = trouble.record("faulty", trouble.fault.split())
    trouble.record("healthy", trouble.healthy.split())
    found = trouble.finding("faulty")
    failures = ["it is found in the healthy twin"] if trouble.finding("healthy") else []
    if not found or found["caused_by"]:
        return [*failures, f"it is no cause among {[one['rule'] for one in trouble.findings('faulty')]}"]

    flags, after = " ".join(found["flags"]), ""
    if flags:
        after = figures_text(trouble.record("advised", [*trouble.fault.split(), *found["flags"]]))
        if (left := trouble.finding("advised")) and left["severity"] != "note":
            failures.append(f"after {flags}: {left['message']}")
    print(f"| {trouble.name} | {trouble.jdk} | {found['severity']} `{trouble.rule}` | {f'`{flags}`' if flags else ''} "
          f"| {figures_text(before)} | {after} |", flush=True)
    return failures


def provoke(names: list[str], at_once: int, save: bool) -> list[str]:
    """Each name is that of a trouble or of a rule. Prints a row for each, and returns what failed."""
    with open(SOURCES / "troubles.csv", newline="") as file:
        chosen = [Trouble(**row) for row in csv.DictReader(file) if not names or {row["name"], row["rule"]} & set(names)]
    FOLDER.mkdir(parents=True, exist_ok=True)
    compile_programs()
    with ThreadPoolExecutor(at_once) as pool:
        failures = [f"{trouble.name}: {failure}" for trouble, some in zip(chosen, pool.map(failures_of, chosen)) for failure in some]
    if save and not failures:
        for trouble in chosen:
            trouble.save("faulty")
            trouble.save("healthy")
    return failures if chosen else ["there is no trouble of that name"]
