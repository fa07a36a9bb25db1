#include "model/registry/registry.h"

#include <algorithm>
#include <utility>

#include "model/records/process_samples.h"
#include "model/runtimes/art/profile.h"
#include "model/runtimes/dotnet/profile.h"
#include "model/runtimes/go/profile.h"
#include "model/runtimes/graal/profile.h"
#include "model/runtimes/hotspot/profile.h"
#include "model/runtimes/openj9/profile.h"
#include "model/runtimes/v8/profile.h"

namespace gcconv {
namespace {

// A new runtime goes at the end.
constexpr const RuntimeProfile* kRuntimes[] = {
    &hotspot::kProfile, &dotnet::kProfile, &graal::kProfile, &go::kProfile,
    &v8::kProfile,      &openj9::kProfile, &art::kProfile,
};

template <typename AnyTerm>
std::vector<AnyTerm> union_of(std::span<const AnyTerm> RuntimeProfile::* list) {
  std::vector<AnyTerm> all;
  for (const RuntimeProfile* runtime : kRuntimes) {
    for (const AnyTerm term : runtime->*list) {
      if (std::find(all.begin(), all.end(), term) == all.end()) all.push_back(term);
    }
  }
  return all;
}

template <typename AnyTerm, typename Listed>
AnyTerm find_term(std::span<const Listed> RuntimeProfile::* list, std::string_view name) {
  for (const RuntimeProfile* runtime : kRuntimes) {
    for (const Listed& listed : runtime->*list) {
      if (const AnyTerm term = listed; term->name == name) return term;
    }
  }
  return {};
}

}  // namespace

std::span<const RuntimeProfile* const> all_runtimes() { return kRuntimes; }

std::span<const Space> all_spaces() {
  static const std::vector<Space> kAll = union_of(&RuntimeProfile::spaces);
  return kAll;
}

std::span<const CycleFigure> all_cycle_figures() {
  static const std::vector<CycleFigure> kAll = union_of(&RuntimeProfile::cycle_figures);
  return kAll;
}

const RuntimeProfile& find_runtime(std::string_view name) {
  for (const RuntimeProfile* runtime : kRuntimes) {
    if (runtime->name == name) return *runtime;
  }
  return kUnknownRuntime;
}

Format find_format(std::string_view name) {
  if (name == kProcessOnly.name) return kProcessOnly;
  return find_term<Format>(&RuntimeProfile::formats, name);
}

Collector find_collector(std::string_view name) {
  return find_term<Collector>(&RuntimeProfile::collectors, name);
}

SampleKind find_sample_kind(std::string_view name) {
  for (const SampleInfo& kind : kProcessSamples) {
    if (kind.name == name) return kind;
  }
  return find_term<SampleKind>(&RuntimeProfile::samples, name);
}

}  // namespace gcconv
