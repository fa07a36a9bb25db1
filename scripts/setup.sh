# shellcheck shell=bash
# Sourced by the other scripts: installs missing packages and builds. Nothing goes to standard output.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(g++ cmake ninja-build pkg-config libre2-dev libsimdjson-dev libboost-program-options-dev
  libfmt-dev libisal-dev libzstd-dev libarchive-dev libexpat1-dev libutfcpp-dev libprotozero-dev
  libhowardhinnant-date-dev libgtest-dev libgmock-dev)

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

# ensure_packages PACKAGE[=PROGRAM]...
# A package is not needed when its PROGRAM is on the path already. Without apt this only lists the
# programs that are missing, and CMake then names any missing library.
ensure_packages() {
  local wanted missing=() as_root=()
  for wanted; do
    if [[ $wanted == *=* ]]; then
      command -v "${wanted#*=}" >/dev/null || missing+=("${wanted%=*}")
    elif command -v apt-get >/dev/null; then
      is_installed "$wanted" || missing+=("$wanted")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "Please install these, by whatever names your system has for them: ${missing[*]}" >&2
    return 1
  fi
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
  # Standard input may hold the user's log.
  {
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
  } >&2 </dev/null
}

# unpack_packages FOLDER PACKAGE...
# For servers, which installing would also start. Their programs land in FOLDER/usr/bin.
unpack_packages() {
  local as_root=() file
  ((EUID == 0)) || as_root=(sudo)
  mkdir -p "$1"
  (
    cd "$1" || exit
    apt-get download -qq "${@:2}" || { "${as_root[@]}" apt-get update -qq && apt-get download -qq "${@:2}"; }
    for file in *.deb; do dpkg-deb --extract "$file" . && rm "$file"; done
  ) >&2 </dev/null
}

# conda_packages FOLDER PACKAGE...
conda_packages() {
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$1" --channel conda-forge "${@:2}" >&2
  else
    echo "Without micromamba, what needs these is skipped: ${*:2}" >&2
  fi
}

# Some tests are run only where duckdb, go and dotnet are on the path, and JDK8_HOME is set.
ensure_optional_tools() {
  local tools=$root/build-tools
  PATH=$PATH:$tools/bin:$tools/dotnet/lib/dotnet
  hash duckdb go 2>/dev/null || conda_packages "$tools" duckdb-cli go-nocgo
  hash dotnet 2>/dev/null || conda_packages "$tools/dotnet" dotnet=8
  [[ -n ${JDK8_HOME:-} || -d $tools/jdk8 ]] || conda_packages "$tools/jdk8" openjdk=8
  [[ ! -d $tools/jdk8 ]] || export JDK8_HOME=${JDK8_HOME:-$tools/jdk8}
}

# What tests/web needs.
ensure_browser_tools() {
  ensure_packages nodejs=node npm=npm
  [[ -n ${CHROMIUM:-} ]] || command -v google-chrome chromium-browser >/dev/null || ensure_packages chromium=chromium
  if [[ ! $root/tests/web/node_modules/.package-lock.json -nt $root/tests/web/package-lock.json ]]; then
    npm ci --prefix "$root/tests/web" --no-audit --no-fund >&2
  fi
}

ensure_firefox() {
  [[ -n ${FIREFOX:-} ]] || command -v firefox >/dev/null || ensure_packages firefox-esr=firefox-esr
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
  ensure_packages cmake=cmake "${build_packages[@]}"
  # Ninja keeps every core busy, where make waits between targets.
  ! command -v ninja >/dev/null || export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
  cmake -S "$root" -B "$root/$1" --log-level=WARNING "${@:2}" >&2 </dev/null && return
  echo "gcconv needs a C++20 compiler and the libraries that Debian calls: ${build_packages[*]:4}" >&2
  return 1
}

# build FOLDER [TARGET]
build() {
  cmake --build "$root/$1" --parallel "$(getconf _NPROCESSORS_ONLN)" ${2:+--target "$2"} >&2 </dev/null
}

# Brings build/gcconv up to date, and says so only when there is work to do.
build_program() {
  if [[ ! -x $root/build/gcconv ]]; then
    configure build
    build build gcconv
  elif ! build build gcconv 2>"$root/build/build.log"; then
    cat "$root/build/build.log" >&2
    return 1
  fi
}
