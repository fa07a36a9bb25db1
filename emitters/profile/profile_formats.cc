#include "emitters/profile/profile_formats.h"

#include <algorithm>
#include <ranges>
#include <string>
#include <vector>

#include "emitters/escape.h"
#include "emitters/plain_value.h"

namespace gcconv {
namespace {

// By their stacks' names, and then by type.
std::vector<Weights<SampleKey>::Entry> sorted_by_stack(const Weights<SampleKey>& weights) {
  std::vector<Weights<SampleKey>::Entry> entries(weights.begin(), weights.end());
  const auto is_before = [](const SampleKey& a, const SampleKey& b) {
    if (a.stack == b.stack) return a.type.view() < b.type.view();
    const auto is_less = [](Symbol x, Symbol y) { return x != y && x.view() < y.view(); };
    return std::ranges::lexicographical_compare(a.stack.frames(), b.stack.frames(), is_less);
  };
  std::ranges::sort(entries, is_before, &Weights<SampleKey>::Entry::first);
  return entries;
}

}  // namespace

void MergedSamples::add(const AllocationProfile& profile, const Run& run) {
  if (profile.samples.empty()) return;
  ByArrival<Symbol, Symbol> own_frames;  // for those of the run's table
  std::vector<Symbol> frames;
  for (const auto& [key, weight] : profile.samples) {
    frames.clear();
    for (const Symbol frame : key.stack.frames()) {
      Symbol& own = own_frames[frame];
      if (!own.known()) own = table_.symbol(frame.view());
      frames.push_back(own);
    }
    weights_[{table_.frame(std::string(key.type.view())), table_.stack(frames)}].add(weight);
  }
  if (run.first.wall && run.first.zone.known())
    start = std::min(start.value_or(*run.first.wall), *run.first.wall);
  if (run.first.elapsed && run.last.elapsed) duration.add(*run.last.elapsed - *run.first.elapsed);
}

void write_folded(Buffer& out, const MergedSamples& samples) {
  const auto write_name = [&](Symbol name) {
    out << (name.known() ? terminal_text(name.view()) : Stack::kUnknownFrame);
  };
  for (const auto& [key, weight] : sorted_by_stack(samples.weights())) {
    for (const Symbol frame : key.stack.frames()) {
      write_name(frame);
      out << ';';
    }
    write_name(key.type);
    write_integer(out << ' ', weight.bytes);
    (out << '\n').end_record();
  }
}

}  // namespace gcconv
