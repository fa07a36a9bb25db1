#include "emitters/profile/profile_formats.h"

#include <algorithm>
#include <ranges>
#include <string>

#include "emitters/escape.h"
#include "emitters/plain_value.h"

namespace gcconv {

void MergedSamples::add(const AllocationProfile& profile, const Run& run) {
  if (profile.samples.empty()) return;
  std::vector<Symbol> frames;
  for (const auto& [key, weight] : profile.samples) {
    frames.clear();
    for (const Symbol frame : key.stack.frames()) frames.push_back(table_.symbol(frame.view()));
    weights_[{table_.frame(std::string(key.type.view())), table_.stack(frames)}].add(weight);
  }
  if (run.first.wall && run.first.zone.known())
    start = std::min(start.value_or(*run.first.wall), *run.first.wall);
  if (run.first.elapsed && run.last.elapsed) duration.add(*run.last.elapsed - *run.first.elapsed);
}

std::vector<MergedSamples::Entry> MergedSamples::sorted() const {
  std::vector<Entry> entries;
  entries.reserve(weights_.size());
  for (const auto& [key, weight] : weights_) entries.push_back({key, weight});
  std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
    if (a.key.stack == b.key.stack) return a.key.type.view() < b.key.type.view();
    const auto is_less = [](Symbol x, Symbol y) { return x != y && x.view() < y.view(); };
    return std::ranges::lexicographical_compare(a.key.stack.frames(), b.key.stack.frames(),
                                                is_less);
  });
  return entries;
}

void write_folded(Buffer& out, const MergedSamples& samples) {
  const auto write_name = [&](Symbol name) {
    out << (name.known() ? terminal_text(name.view()) : Stack::kUnknownFrame);
  };
  for (const auto& [key, weight] : samples.sorted()) {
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
