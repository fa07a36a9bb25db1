// For the tests of `record`, which start real programs. They attach only to those.
#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

#include "tests/support/shell.h"

namespace gcconv::test {

// The programs of testdata/record/counted/ allocate as many MiB as they are told, and print how
// many collections their runtime has counted.
inline constexpr std::string_view kLivePrograms = R"sh(
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
unset JAVA_HOME
java=(java -Xmx64m -XX:+UseSerialGC Counted)
node=(node --min-semi-space-size=16 data/record/counted/counted.js)
build_java() { javac --release 8 -d . data/record/counted/Counted.java 2>/dev/null; }
build_go() { GOCACHE=${GOCACHE:-${HOME:-$PWD}/.cache/go-build} go build -o counted data/record/counted/counted.go; }
build_dotnet() {
  local home references
  home=$(dirname "$(readlink -f "$(command -v dotnet)")")
  references=("$home"/packs/Microsoft.NETCore.App.Ref/*/ref/*/System.{Runtime,Console}.dll)
  dotnet "$home"/sdk/*/Roslyn/bincore/csc.dll -nologo "${references[@]/#/-r:}" -out:Counted.dll data/record/counted/Counted.cs
  echo '{"runtimeOptions": {"rollForward": "LatestMajor", "framework": {"name": "Microsoft.NETCore.App", "version": "8.0.0"}}}' >Counted.runtimeconfig.json
}

await() { for _ in $(seq 1200); do eval "$1" >/dev/null 2>&1 && return; sleep 0.05; done; echo "never: $1" >&2; return 1; }
# Starts one that stays until the script ends, and has it answer once.
start() { mkfifo to from; "$@" <to >from 2>program.err & program=$!; exec 3>to 4<from; allocate 100; }
allocate() { echo "$1" >&3; read -r -t 60 collections <&4; }
attach() { gcconv record -o rec --pid "$@" >summary 2>notes 3>&- 4<&- & recorder=$!; await 'test -s rec/*.process.jsonl'; }
detach() { kill -INT "$recorder"; wait "$recorder"; }
metrics() { gcconv summary --strict rec --format csv --no-header --columns "$1"; }
findings() { gcconv diagnose rec --format tsv --no-header --columns "$1"; }
same() { [[ $1 == "$2" ]] || { echo "'$1' is not '$2'" >&2; return 1; }; }
)sh";

class LivePrograms : public Shell {
 protected:
  std::string run(const std::string& script) const {
    return out(std::string(kLivePrograms) + script);
  }

  bool has(const std::string& program) const { return sh("command -v " + program).status == 0; }
  static bool has_jdk8() { return std::getenv("JDK8_HOME") != nullptr; }
  // It takes root.
  bool can_make_namespaces() const {
    return sh("unshare --pid --fork --mount-proc true").status == 0;
  }
};

}  // namespace gcconv::test
