"""Runs gcconv and JVMs."""
import fcntl
import json
import re
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Iterator

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "build-lab"
Row = dict[str, Any]


def gcconv(*arguments: str | Path) -> str:
    return subprocess.run([ROOT / "build/gcconv", *arguments, "--quiet"], capture_output=True, text=True).stdout


def answer(*arguments: str | Path) -> Row:
    return dict(json.loads(gcconv(*arguments, "--format", "json")))


def rows(key: str, *arguments: str | Path) -> list[Row]:
    return list(answer(*arguments)[key])


@contextmanager
def alone() -> Iterator[None]:
    """Two labs at once would write over each other's recordings."""
    WORK.mkdir(exist_ok=True)
    with open(WORK / "lock", "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise SystemExit("Another lab is recording; wait for it to end.") from None
        yield


def ensure_packages(packages: list[str]) -> None:
    subprocess.run(["bash", "-c", 'source "$0" && ensure_packages "$@"', ROOT / "scripts/setup.sh", *packages], check=True)


def conda_package(name: str) -> Path:
    """Installs a package of conda-forge, such as openjdk=21, and returns its folder."""
    folder = WORK / name.replace("=", "-")
    if not folder.exists():
        subprocess.run(["micromamba", "create", "--quiet", "--yes", "--prefix", folder, "--channel", "conda-forge", name],
                       check=True)
    return folder


@dataclass(frozen=True)
class Jdk:
    home: Path
    version: int

    @staticmethod
    def at(home: Path) -> "Jdk":
        home = (home / "bin/java").resolve().parent.parent
        banner = subprocess.run([home / "bin/java", "-version"], capture_output=True, text=True, check=True).stderr
        return Jdk(home, int(re.findall(r'version "(?:1\.)?(\d+)', banner)[0]))

    @staticmethod
    def on_path() -> "Jdk":
        return Jdk.at(Path(shutil.which("java") or "java").resolve().parent.parent)

    def run(self, arguments: list[str], folder: Path, timeout: float = 120) -> subprocess.CompletedProcess[str]:
        return subprocess.run([str(self.home / "bin/java"), *arguments], cwd=folder, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, timeout=timeout)

    def starts(self, options: list[str], folder: Path) -> bool:
        return self.run([*options, "-version"], folder).returncode == 0

    def compile(self, arguments: list[str | Path], folder: Path) -> None:
        subprocess.run([self.home / "bin/javac", "-d", folder, *arguments], check=True)


@cache
def jdk_of(version: int) -> Jdk:
    """The one on the path if it has that version, or else conda-forge's."""
    own = Jdk.on_path()
    return own if own.version == version else Jdk.at(conda_package(f"openjdk={version}"))
