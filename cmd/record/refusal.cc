// Takes the place of this folder where a program cannot start or watch others as POSIX does.
#include <stdexcept>
#include <string>

#include "cmd/record/record.h"

namespace gcconv::recorder {
namespace {

[[noreturn]] void refuse_to_record() {
#ifdef _WIN32
  const std::string why = "record does not run on Windows";
#else
  const std::string why = "record does not run as WebAssembly, only in a native gcconv";
#endif
  throw std::runtime_error(why +
                           "; start a JVM with -Xlog:gc*,safepoint:file=gc.log, or use "
                           "`dotnet-trace collect --profile gc-collect`");
}

}  // namespace

Exit record_command(const RecordSettings& /*settings*/, const Context& /*context*/) {
  refuse_to_record();
}
Exit record_process(const RecordSettings& /*settings*/, const Context& /*context*/) {
  refuse_to_record();
}
Exit list_processes(const Context& /*context*/) { refuse_to_record(); }

}  // namespace gcconv::recorder
