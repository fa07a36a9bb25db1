// GraalVM native images with the Serial GC. Readers of their logs include this file.
#pragma once

#include <span>
#include <string_view>

#include "model/records/profile.h"

namespace gcconv::graal {

extern const RuntimeProfile kProfile;
// In rules.cc.
std::span<const RuleSpec> list_rules();

inline constexpr FormatInfo kPrintGc{"graal-printgc"};
inline constexpr CollectorInfo kSerial{.name = "graal-serial", .title = "GraalVM Serial"};

inline constexpr Name kIncrementalGc = "Incremental GC";
inline constexpr Name kFullGc = "Full GC";

constexpr CauseClass classify_cause(std::string_view cause) {
  if (cause == "java.lang.System.gc()") return CauseClass::kProgram;
  return cause.starts_with("Heap Dump") ? CauseClass::kTool : CauseClass::kOther;
}

}  // namespace gcconv::graal
