"""Runs .NET programs with a fault or none, and holds `diagnose`, its advice and `size` against them."""
import csv
import json
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .tools import ROOT, WORK, Row, conda_package, rows
from .troubles import figures_text

SOURCES = ROOT / "testdata/record/lab/dotnet"
FOLDER = WORK / "dotnet"
SECONDS = 20
MIB = 1 << 20
PLAIN = {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "DOTNET_CLI_TELEMETRY_OPTOUT": "1"}


def home_of(version: int) -> Path:
    return conda_package(f"dotnet={version}") / "lib/dotnet"


@cache
def compile_programs() -> None:
    """With the oldest SDK. As in ASP.NET Core's template, each asks for server GC."""
    home = home_of(8)
    references = [f"-r:{file}" for file in home.glob("packs/Microsoft.*.App.Ref/*/ref/net8.0/*.dll")]
    config = {"rollForward": "LatestMajor", "framework": {"name": "Microsoft.AspNetCore.App", "version": "8.0.0"},
              "configProperties": {"System.GC.Server": True}}
    for source in SOURCES.glob("*.cs"):
        subprocess.run([home / "dotnet", *home.glob("sdk/*/Roslyn/bincore/csc.dll"), "-nologo", "-O+", *references,
                        f"-out:{source.stem}.dll", source],
                       cwd=FOLDER, env=PLAIN, check=True)
        (FOLDER / f"{source.stem}.runtimeconfig.json").write_text(json.dumps({"runtimeOptions": config}))


@dataclass(frozen=True)
class Case:
    """A row of runs.csv, under one version and mode."""
    name: str
    rule: str  # empty for a healthy run
    settings: str
    work: str
    requests_per_s: str  # empty for a program that is no server
    version: int
    mode: str

    @property
    def title(self) -> str:
        return f"{self.name}-net{self.version}-{self.mode}"

    def trace(self, side: str) -> Path:
        return FOLDER / f"{self.title}.{side}.nettrace"

    def run(self, side: str, variables: dict[str, str]) -> Row:
        dotnet = home_of(self.version) / "dotnet"
        program, *arguments = self.work.split()
        tracing = {"DOTNET_EnableEventPipe": "1", "DOTNET_EventPipeOutputPath": self.trace(side).name,
                   "DOTNET_EventPipeOutputStreaming": "1", "DOTNET_EventPipeConfig": "Microsoft-Windows-DotNETRuntime:1:4"}
        with subprocess.Popen([dotnet, f"{program}.dll", *arguments], cwd=FOLDER, env=PLAIN | tracing | variables, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            if not self.requests_per_s:
                return {"finished": True} if process.wait() == 0 else {}
            assert process.stdout is not None
            load = subprocess.run([dotnet, "Load.dll", process.stdout.readline().strip(), str(SECONDS), self.requests_per_s],
                                  cwd=FOLDER, env=PLAIN | {"DOTNET_gcServer": "0"}, text=True, capture_output=True)
            if load.returncode != 0:
                process.kill()
            return dict(json.loads(load.stdout)) if load.stdout else {}

    def record(self, side: str, flags: list[str]) -> Row:
        """Returns what Load measured, which is nothing if the program died. The same run is not made twice."""
        settings = [*self.settings.split(), *(["gcServer=0"] if self.mode == "workstation" else [])]
        variables = dict(flag.split("=") for flag in [*(f"DOTNET_{setting}" for setting in settings), *flags])
        account = self.trace(side).with_suffix(".json")
        run = [self.work, self.requests_per_s, variables]
        if not account.exists() or json.loads(account.read_text())["run"] != run:
            account.write_text(json.dumps({"run": run, "measured": self.run(side, variables)}))
        return dict(json.loads(account.read_text())["measured"])

    def findings(self, side: str) -> list[Row]:
        return rows("findings", "diagnose", self.trace(side))

    def figures(self, side: str, measured: Row) -> str:
        run = rows("runs", "summary", self.trace(side))[0]
        requests = f"{figures_text(measured)}, " if self.requests_per_s else ""
        return f"{requests}{100 - run['throughput_pct']:.1f}% paused, {run['heap_committed_max_bytes'] / MIB:.0f} MiB"


def failures_of_healthy(case: Case) -> list[str]:
    """It is run again in the limit that `size` recommends."""
    before = case.record("first", [])
    failures = [f"{found['severity']}: {found['message']}" for found in case.findings("first") if found["severity"] != "note"]
    flags = [flag for row in rows("sizes", "size", case.trace("first")) if row["recommended"] for flag in row["flags"]]
    after = case.record("sized", flags)
    print(f"| {case.title} | | `{' '.join(flags)}` | {case.figures('first', before)} | {case.figures('sized', after)} |", flush=True)
    if not flags or not after:
        failures.append("it has no recommended limit, or died in that")
    return failures + [f"in its limit: {found['message']}" for found in case.findings("sized")
                       if found["rule"] in ("heap-too-full", "out-of-memory")]


def failures_of_faulty(case: Case) -> list[str]:
    before = case.record("first", [])
    found = case.findings("first")
    if not found or found[0]["rule"] != case.rule:
        return [f"it does not lead among {[(one['severity'], one['rule']) for one in found]}"]
    flags, after, failures = found[0]["flags"], "", []
    if flags:
        after = case.figures("advised", case.record("advised", flags))
        failures = [f"after {flags}: {left['message']}" for left in case.findings("advised")
                    if left["rule"] == case.rule and left["severity"] != "note"]
    flags_text = f"`{' '.join(flags)}`" if flags else ""
    print(f"| {case.title} | {found[0]['severity']} `{case.rule}` | {flags_text} | {case.figures('first', before)} | {after} |", flush=True)
    return failures


def cases_named(names: list[str]) -> list[Case]:
    """A name is how a case's title begins or ends."""
    with open(SOURCES / "runs.csv", newline="") as file:
        cases = [Case(row["name"], row["rule"], row["settings"], row["work"], row["requests_per_s"], version, mode)
                 for row in csv.DictReader(file) for version in (8, 10)
                 for mode in row["modes"].split() or ["workstation", "server"]]
    return [case for case in cases if not names or any(case.title.startswith(name) or case.title.endswith(name) for name in names)]


def provoke(names: list[str]) -> list[str]:
    """Prints a row for each case, and returns what failed."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    compile_programs()
    cases = cases_named(names)
    failures = [f"{case.title}: {failure}" for case in cases
                for failure in (failures_of_faulty if case.rule else failures_of_healthy)(case)]
    return failures if cases else ["there is no case of that name"]
