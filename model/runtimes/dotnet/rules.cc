#include "model/runtimes/dotnet/rules.h"

#include "model/runtimes/dotnet/profile.h"

namespace gcconv::dotnet {

std::span<const RuleSpec> list_rules() {
  static const std::vector<RuleSpec> kRules = joined({heap_rules(), pause_rules()});
  return kRules;
}

}  // namespace gcconv::dotnet
