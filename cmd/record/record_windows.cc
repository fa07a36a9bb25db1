#include <stdexcept>

#include "cmd/record/record.h"

namespace gcconv::recorder {
namespace {

[[noreturn]] void refuse_on_windows() {
  throw std::runtime_error(
      "record does not run on Windows; start a JVM with -Xlog:gc*,safepoint:file=gc.log, or use "
      "`dotnet-trace collect --profile gc-collect`");
}

}  // namespace

Exit record_command(const RecordSettings& /*settings*/, const Context& /*context*/) {
  refuse_on_windows();
}
Exit record_process(const RecordSettings& /*settings*/, const Context& /*context*/) {
  refuse_on_windows();
}
Exit list_processes(const Context& /*context*/) { refuse_on_windows(); }

}  // namespace gcconv::recorder
