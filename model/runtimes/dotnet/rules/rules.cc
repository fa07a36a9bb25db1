#include "model/runtimes/dotnet/rules/rules.h"

#include "model/rules/process_rules.h"
#include "model/runtimes/dotnet/profile.h"

namespace gcconv::dotnet {

std::span<const RuleSpec> list_rules() {
  constexpr NativeMemory kNative{
      "Look for objects that hold native memory and are not disposed of, such as compression "
      "streams, images and certificates, for Marshal.AllocHGlobal, and for generated assemblies.",
      kMaxBytes};  // gen0 goes by the processor's cache, and has no limit that a trace shows
  static const std::vector<RuleSpec> kRules =
      joined({process_rules(kNative), heap_rules(), pause_rules()});
  return kRules;
}

}  // namespace gcconv::dotnet
