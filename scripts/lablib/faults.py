"""Provokes a fault, adds the flags that `diagnose` gives for it unchanged, and records again."""
import gzip
import json
import os
import re
import subprocess
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Callable

from .tools import ROOT, WORK, Row, conda_package, jdk_of, rows

FOLDER = WORK / "faults"
JVM_PAIRS = ROOT / "testdata/advice"
OTHER_PAIRS = ROOT / "testdata/runtimes"


@dataclass(frozen=True)
class Fault:
    name: str
    rule: str
    must_lead: bool  # and be gone afterwards; else it may be any finding, and may become a note
    pairs: Path  # where the tests read its logs
    output_with: Callable[[list[str]], str]


@cache
def compile_for_jvm() -> None:
    jdk_of(8).compile([ROOT / "testdata/record/Faults.java"], FOLDER)


def run_jvm(fault: Row, flags: list[str]) -> str:
    """Logs to the console, so that the program's errors are in the log too."""
    compile_for_jvm()
    logging = ["-Xlog:gc*,safepoint", "-Xlog:gc+stats=off"] if fault["jdk"] > 8 else [
        "-XX:+PrintGCDetails", "-XX:+PrintGCTimeStamps", "-Xloggc:/dev/stdout"]
    return jdk_of(fault["jdk"]).run([*fault["options"].split(), *flags, *logging, "Faults", *fault["work"].split()], FOLDER).stdout


@cache
def compile_for_go() -> None:
    subprocess.run([conda_package("go-nocgo") / "bin/go", "build", "-o", "catalog", OTHER_PAIRS / "record/catalog.go"],
                   cwd=FOLDER, check=True, env={**os.environ, "CGO_ENABLED": "0"})


def run_go_or_node(fault: Row, flags: list[str]) -> str:
    options = [*fault["options"], *flags]
    if fault["runtime"] == "go":
        compile_for_go()
        command = ["env", "GODEBUG=gctrace=1", *options, "./catalog"]
    else:
        command = ["node", "--trace-gc", *options, str(OTHER_PAIRS / "record/orders.js")]
    done = subprocess.run([*command, *fault["work"].split()], cwd=FOLDER, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT)
    # The stack of a crash names the machine's folders.
    return done.stdout.partition("----- Native stack trace")[0]


def all_faults() -> list[Fault]:
    of_jvm = json.loads((JVM_PAIRS / "faults.json").read_text())
    others = json.loads((OTHER_PAIRS / "faults.json").read_text())
    return [*(Fault(row["name"], row["rule"], True, JVM_PAIRS, partial(run_jvm, row)) for row in of_jvm),
            *(Fault(name, row["rule"], False, OTHER_PAIRS, partial(run_go_or_node, row)) for name, row in others.items())]


def figures_of(log: Path) -> str:
    run = rows("runs", "summary", log)[0]
    if run["go_gc_cpu_pct"] is not None:
        return f"{run['cycles']} cycles, {run['go_gc_cpu_pct']:.1f}% of the CPU"
    return f"{run['cycles']} cycles, {run['cycles_full']} full, max {run['pause_max_ms']:.0f} ms, {run['throughput_pct']:.1f}%"


def save_pair(fault: Fault, flags: list[str], logs: list[Path]) -> None:
    for log in logs:
        (fault.pairs / f"{log.name}.gz").write_bytes(gzip.compress(log.read_bytes(), mtime=0))
    if fault.pairs == JVM_PAIRS:
        listed = json.loads((JVM_PAIRS / "faults.json").read_text())
        lines = [json.dumps(row | {"flags": flags} if row["name"] == fault.name else row) for row in listed]
        (JVM_PAIRS / "faults.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")


def failure_of(fault: Fault, save: bool) -> str | None:
    before, after = (FOLDER / f"{fault.name}.{side}.log" for side in ("before", "after"))
    before.write_text(fault.output_with([]))
    found = rows("findings", "diagnose", before)
    candidates = found[:1] if fault.must_lead else found
    flags = [flag for finding in candidates if finding["rule"] == fault.rule for flag in finding["flags"]]
    if not flags:
        return f"expected flags for {fault.rule}, got {[(finding['rule'], finding['flags']) for finding in found]}"

    after.write_text(fault.output_with(flags))
    print(f"| {fault.name} | `{fault.rule}` | `{' '.join(flags)}` | {figures_of(before)} | {figures_of(after)} |", flush=True)
    cured = {fault.rule} | {finding["rule"] for finding in found if fault.must_lead and finding["caused_by"] == fault.rule}
    left = [finding["message"] for finding in rows("findings", "diagnose", after) if finding["rule"] in cured
            and (finding["severity"] != "note" or (fault.must_lead and finding["rule"] == fault.rule))]
    if left:
        return f"after {' '.join(flags)}: {left}"
    if save:
        save_pair(fault, flags, [before, after])
    return None


def failure_of_go_size(save: bool) -> str | None:
    """The heap that `size` gives for a program with many goroutines must be the goal that it then has."""
    program = {"runtime": "go", "options": [], "work": "goroutines 32 6000"}
    before, after = (FOLDER / f"go-size.{side}.log" for side in ("before", "after"))
    before.write_text(run_go_or_node(program, []))
    largest = rows("sizes", "size", before)[-1]
    after.write_text(run_go_or_node(program, largest["flags"]))
    goal = max(int(size) for size in re.findall(r"(\d+) MB goal", after.read_text())) << 20
    print(f"| go-size | `{' '.join(largest['flags'])}` | {largest['heap_bytes'] >> 20} MiB forecast | {goal >> 20} MiB |")
    if save:
        for log in (before, after):
            (OTHER_PAIRS / f"{log.name}.gz").write_bytes(gzip.compress(log.read_bytes(), mtime=0))
    return None if abs(largest["heap_bytes"] / goal - 1) <= 0.1 else "the forecast is over 10% off"


def prove(names: list[str], save: bool) -> list[str]:
    """Prints a row for each fault, and returns what failed."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    chosen = [fault for fault in all_faults() if not names or fault.name in names]
    failures = [f"{fault.name}: {failure}" for fault in chosen if (failure := failure_of(fault, save))]
    if (not names or "go-size" in names) and (failure := failure_of_go_size(save)):
        failures.append(f"go-size: {failure}")
    return failures if chosen or "go-size" in names else ["there is no fault of that name"]
