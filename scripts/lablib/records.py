"""Holds `record` and `diagnose` against faults of the process, and measures what recording costs."""
import json
import os
import shutil
import signal
import statistics
import subprocess
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from . import dotnet
from .services import CLASS_PATH, SOURCES, compile_programs
from .tools import ROOT, WORK, conda_package, jdk_of, rows

FOLDER = WORK / "records"
GCCONV = str(ROOT / "build/gcconv")
ENVIRONMENT = os.environ | dotnet.PLAIN
MIB = 1 << 20
# The limits that docs/reference/record.md states.
MOST_CPU_PCT = 1
MOST_MEMORY = 20 * MIB


def java(version: int, *arguments: str) -> list[str]:
    return [str(jdk_of(version).home / "bin/java"), "-Xmx512m", "-cp", CLASS_PATH, *arguments]


def uploads(*arguments: str) -> list[str]:
    return ["node", str(SOURCES / "uploads.js"), *arguments]


def catalog(work_mib: int) -> list[str]:
    program = FOLDER / "catalog"
    subprocess.run([conda_package("go-nocgo") / "bin/go", "build", "-o", program, ROOT / "testdata/runtimes/record/catalog.go"],
                   check=True)
    return [str(program), "steady", "200", str(work_mib)]


def ledger(seconds: int) -> list[str]:
    dotnet.FOLDER.mkdir(exist_ok=True)
    dotnet.compile_programs()
    return [str(dotnet.home_of(10) / "dotnet"), str(dotnet.FOLDER / "Ledger.dll"), str(seconds)]


@dataclass(frozen=True)
class Case:
    name: str
    rule: str
    says: str  # a part of the finding
    healthy: list[str]
    faulty: list[str] | None = None  # or else the same program, with one of the two below
    has_neighbour: bool = False
    is_killed: bool = False
    attaches: bool = False

    def record(self, is_faulty: bool) -> Path:
        folder = FOLDER / f"{self.name}.{'faulty' if is_faulty else 'healthy'}"
        shutil.rmtree(folder, ignore_errors=True)
        command = self.faulty if is_faulty and self.faulty else self.healthy
        one_cpu = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))] if self.has_neighbour else []
        recorder = [GCCONV, "record", "--quiet", "--output", str(folder)]
        with ExitStack() as running:
            def start(words: list[str]) -> subprocess.Popen[bytes]:
                return running.enter_context(subprocess.Popen(words, env=ENVIRONMENT, stdout=subprocess.DEVNULL))

            if is_faulty and self.has_neighbour:
                running.callback(start([*one_cpu, "yes"]).kill)
            program = start([*one_cpu, *command] if self.attaches else [*recorder, "--", *one_cpu, *command])
            time.sleep(5)
            last = start([*recorder, "--pid", str(program.pid)]) if self.attaches else program
            if is_faulty and self.is_killed:
                time.sleep(10)
                os.kill(rows("runs", "summary", folder)[0]["pid"], signal.SIGKILL)
            program.wait()
            last.wait()
        return folder

    def failures(self) -> list[str]:
        healthy = rows("findings", "diagnose", self.record(False))
        faulty = rows("findings", "diagnose", self.record(True))
        failures = [f"it is found in the healthy twin: {one['message']}" for one in healthy if one["rule"] == self.rule]
        found = next((one for one in faulty if one["rule"] == self.rule and not one["caused_by"]), None)
        if not found or found["severity"] == "note" or self.says not in found["message"] + found["advice"]:
            return [*failures, f"it is not named by {[(one['severity'], one['message']) for one in faulty]}"]
        print(f"| {self.name} | {found['severity']} `{self.rule}` | {found['message']} |", flush=True)
        return failures


def cases() -> list[Case]:
    proxy = ["Load", "Proxy", "60", "2000", "1000"]
    pages = java(21, "Load", "Jackson", "30", "2000", "1500")
    return [
        Case("direct-buffers", "native-memory", "direct buffers", java(17, *proxy), java(17, "-Dfault=leak", *proxy)),
        Case("direct-buffers-attached", "native-memory", "direct buffers", java(25, *proxy), java(25, "-Dfault=leak", *proxy),
             attaches=True),
        Case("node-buffers", "native-memory", "Buffers", uploads("60"), uploads("60", "leak")),
        Case("sigkill", "killed", "SIGKILL", ["sh", "-c", '"$@"; true', "-", *uploads("20")], is_killed=True),
        Case("sigkill-attached", "killed", "SIGKILL", ledger(20), is_killed=True, attaches=True),
        Case("neighbour-jvm", "cpu-starvation", "busy neighbours", pages, has_neighbour=True),
        Case("neighbour-dotnet", "cpu-starvation", "busy neighbours", ledger(30), has_neighbour=True, attaches=True),
        Case("neighbour-go", "cpu-starvation", "busy neighbours", catalog(6000), has_neighbour=True),
        Case("neighbour-node", "cpu-starvation", "busy neighbours", uploads("30"), has_neighbour=True),
    ]


def provoke(names: list[str]) -> list[str]:
    FOLDER.mkdir(parents=True, exist_ok=True)
    compile_programs()
    chosen = [case for case in cases() if not names or {case.name, case.rule} & set(names)]
    failures = [f"{case.name}: {failure}" for case in chosen for failure in case.failures()]
    return failures if chosen else ["there is no case of that name"]


def use_of_recorder(pid: int) -> tuple[float, int]:
    """The CPU seconds and the sum of the peak resident sizes of it and its relay."""
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    own = [Path(f"/proc/{one}") for one in [pid, *children] if Path(f"/proc/{one}/comm").read_text() == "gcconv\n"]
    seconds = sum(int(thread.read_text().split()[0]) for one in own for thread in one.glob("task/*/schedstat")) / 1e9
    return seconds, sum(int((one / "status").read_text().split("VmHWM:")[1].split()[0]) << 10 for one in own)


def timed(command: list[str], options: list[str] | None) -> tuple[float, float, int]:
    """The time that its work took, and the recorder's share of a CPU and its memory."""
    folder = FOLDER / "cost"
    shutil.rmtree(folder, ignore_errors=True)
    recorder = [] if options is None else [GCCONV, "record", "--quiet", "--output", str(folder), *options, "--"]
    started, cpu_pct, memory = time.monotonic(), 0.0, 0
    with subprocess.Popen([*recorder, *command], env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as program:
        while True:
            try:
                said = program.communicate(timeout=0.5)[0]
                # Load runs for a fixed time, and says how much it did.
                taken = 1 / json.loads(said)["requests_per_s"] if said.startswith(b"{") else time.monotonic() - started
                return taken, cpu_pct, memory
            except subprocess.TimeoutExpired:
                if recorder:
                    with suppress(OSError, IndexError):  # one of them has just ended
                        seconds, memory = use_of_recorder(program.pid)
                        cpu_pct = 100 * seconds / (time.monotonic() - started)


def measure_cost() -> list[str]:
    """Each program works flat out, without and with the recorder by turns."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    compile_programs()
    orders = ["node", str(ROOT / "testdata/runtimes/record/orders.js"), "steady", "20000", "30000000"]
    jackson = java(21, "Load", "Jackson", "10", "2000", "0")
    dotnet_work = [*ledger(600), "5000"]
    programs: list[tuple[str, list[str], list[str]]] = [
        ("JDK 21", jackson, []), ("JDK 21, `--allocations`", jackson, ["--allocations"]),
        (".NET 10", dotnet_work, []), (".NET 10, `--allocations`", dotnet_work, ["--allocations"]),
        ("Go", catalog(6000), []), ("Node.js", orders, [])]
    failures = []
    for name, command, options in programs:
        pairs = [(timed(command, None), timed(command, options)) for _ in range(5)]
        slower = sorted(100 * (recorded[0] / plain[0] - 1) for plain, recorded in pairs)
        cpu_pct = statistics.median(recorded[1] for _, recorded in pairs)
        memory = max(recorded[2] for _, recorded in pairs)
        run = rows("runs", "summary", FOLDER / "cost")[0]
        print(f"| {name} | {run['duration_s']:.0f} s | {run['cycles'] / run['duration_s']:.0f} "
              f"| {statistics.median(slower):+.1f}% ({slower[0]:+.0f} to {slower[-1]:+.0f}) "
              f"| {cpu_pct:.2f}% | {memory / MIB:.0f} MiB |", flush=True)
        if cpu_pct >= MOST_CPU_PCT or memory >= MOST_MEMORY:
            failures.append(f"{name}: the recorder takes too much")
    return failures
