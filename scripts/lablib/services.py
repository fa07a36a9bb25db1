"""Records real programs under load, each with the truth about its live set."""
import csv
import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import cache
from operator import attrgetter
from pathlib import Path

from .tools import ROOT, WORK, Jdk, Row, ensure_packages, jdk_of, rows

SOURCES = ROOT / "testdata/record/lab"
CLASSES = WORK / "classes"
RECORDINGS = WORK / "recordings"
MIB = 1 << 20
LONGEST_RERUN_S = 480  # a longer run does the same work at a faster pace

# Debian's packages, and the libraries in /usr/share/java that they bring.
LIBRARIES = {
    "libh2-java": "h2",
    "libhsqldb-java": "hsqldb",
    "libjackson2-databind-java": "jackson-annotations jackson-core jackson-databind",
    "libjetty9-java": "jetty9-http jetty9-io jetty9-security jetty9-server jetty9-servlet jetty9-util servlet-api",
    "libfreemarker-java": "freemarker",
    "libjgit-java": "org.eclipse.jgit slf4j-api",
    "libjgrapht-java": "jgrapht-core jheaps",
    "libjsoup-java": "jsoup",
    "libapache-poi-java": "poi commons-codec commons-collections4 commons-math3",
    "libpdfbox2-java": "pdfbox2 fontbox2 commons-logging",
    "libxalan2-java": "xalan2 serializer",
    "librhino-java": "js",
    "libnetty-java": "netty-buffer netty-codec netty-codec-http netty-common netty-resolver netty-transport jctools-core",
    "libguava-java": "guava",
}
CLASS_PATH = ":".join([str(CLASSES), *(f"/usr/share/java/{jar}.jar" for jars in LIBRARIES.values() for jar in jars.split())])

# How a log shows that the collector lacked room. Serial and Parallel collect fully as a routine.
FAILURE = re.compile(r"To-space exhausted|to-space exhausted|Evacuation Failure|Allocation Stall \(|Pause Degenerated"
                     r"|Pause Full \(G1|concurrent mode failure")


@dataclass(frozen=True)
class Service:
    """A row of runs.csv."""

    set: str
    program: str
    shape: str
    jdk: int
    options: str
    seconds: int
    base_mib: int
    extra_mib: int
    allocated_mib_per_s: int
    replaced_mib_per_s: float

    @property
    def name(self) -> str:
        collector = "".join(re.findall(r"Use(\w+)GC", self.options))
        return "-".join(filter(None, [self.program, self.shape, f"jdk{self.jdk}", collector, f"{self.seconds}s"])).lower()

    @property
    def leaks(self) -> bool:
        return self.shape.endswith("leak")

    def log(self, side: str = "first") -> Path:
        return RECORDINGS / f"{self.name}.{side}.log"


@dataclass(frozen=True)
class Truth:
    """What a run did, by its own account and by a plain search of its log."""

    flags: list[str]  # that were added to the service's options
    finished: bool
    failures: int
    live_bytes: int | None = None  # at the end
    extra_bytes: int | None = None  # of those, what the shape had added
    seconds: int | None = None

    @staticmethod
    def beside(log: Path) -> "Truth | None":
        file = log.with_suffix(".json")
        return Truth(**json.loads(file.read_text())) if file.exists() else None


def services_named(names: list[str]) -> list[Service]:
    """Each name is that of a set or of a run. With none, all."""
    types = Service.__annotations__
    with open(SOURCES / "runs.csv", newline="") as file:
        services = [Service(**{key: types[key](value) for key, value in row.items()}) for row in csv.DictReader(file)]
    return [service for service in services if not names or {service.set, service.name} & set(names)]


def compile_programs() -> None:
    ensure_packages([*LIBRARIES, "default-jdk-headless=javac"])
    for folder in (CLASSES, RECORDINGS):
        folder.mkdir(parents=True, exist_ok=True)
    Jdk.on_path().compile(["--release", "8", "-nowarn", "-cp", CLASS_PATH, *SOURCES.glob("*.java")], CLASSES)


def prepare(services: list[Service]) -> None:
    compile_programs()
    for service in services:
        unit_sizes(service.program, service.jdk)


def last_line_of(done: subprocess.CompletedProcess[str]) -> Row:
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(done.args)} failed:\n{done.stdout}")
    return dict(json.loads(done.stdout.splitlines()[-1]))


@cache
def unit_sizes(program: str, version: int) -> Row:
    return last_line_of(jdk_of(version).run(["-cp", CLASS_PATH, "Lab", program], RECORDINGS))


def record(service: Service, side: str, flags: list[str], pace: float = 1) -> None:
    log = service.log(side)
    log.unlink(missing_ok=True)
    sizes = unit_sizes(service.program, service.jdk)
    entries_per_mib = MIB / sizes["entry_bytes"]
    work = [service.program, service.shape, service.seconds, pace, round(service.base_mib * entries_per_mib),
            round(service.extra_mib * entries_per_mib), service.allocated_mib_per_s * MIB / sizes["request_bytes"],
            service.replaced_mib_per_s * entries_per_mib]
    logging = [f"-Xlog:gc*:file={log.name}::filecount=0"] if service.jdk > 8 else [f"-Xloggc:{log.name}", "-XX:+PrintGCDetails"]
    done = jdk_of(service.jdk).run(
        [*service.options.split(), *flags, *logging, "-XX:+ExitOnOutOfMemoryError", "-cp", CLASS_PATH, "Lab", *map(str, work)],
        RECORDINGS, timeout=10 * service.seconds)

    # A user's log would not have the collections that measure the truth.
    text, closing, _ = log.read_text().partition("System.gc()")
    if closing:
        text = text[:text.rindex("\n") + 1]
    log.write_text(text + "".join(line + "\n" for line in done.stdout.splitlines() if "OutOfMemoryError" in line))
    finished = "OutOfMemoryError" not in done.stdout
    truth = Truth(flags, finished, len(FAILURE.findall(text)), **(last_line_of(done) if finished else {}))
    log.with_suffix(".json").write_text(json.dumps(asdict(truth)))
    print(f"recorded {log.name}", flush=True)


def recommended_flags(service: Service) -> list[str]:
    return next((list(row["flags"]) for row in rows("sizes", "size", service.log()) if row["recommended"]), [])


def rerun(service: Service) -> None:
    """In the heap that `size` recommends, unless that has been done."""
    flags = recommended_flags(service)
    earlier = Truth.beside(service.log("again"))
    # No heap holds a leak that killed the program.
    first = Truth.beside(service.log())
    if flags and first and first.finished and not (earlier and earlier.flags == flags):
        record(service, "again", flags, pace=max(1, service.seconds / LONGEST_RERUN_S))


def longest_first(services: list[Service]) -> list[Service]:
    return sorted(services, key=attrgetter("seconds"), reverse=True)


def record_all(services: list[Service], at_once: int) -> None:
    missing = [service for service in services if not Truth.beside(service.log())]
    prepare(missing)
    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(lambda service: record(service, "first", []), longest_first(missing)))


def rerun_all(services: list[Service], at_once: int) -> None:
    prepare(services)
    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(rerun, longest_first(services)))
