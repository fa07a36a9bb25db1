#include "model/records/stacks.h"

#include <fmt/format.h>

#include <algorithm>

namespace gcconv {
namespace {

constexpr Bytes kCostOfAnEntry = 64;

}  // namespace

std::string Stack::text() const {
  std::string text;
  for (const Symbol frame : frames())
    text.append(text.empty() ? "" : ";").append(frame.known() ? frame.view() : kUnknownFrame);
  return text;
}

Symbol StackTable::symbol(std::string_view text) {
  const std::size_t hash = std::hash<std::string_view>()(text);
  if (const auto found = text_index_.find(hash, [&](std::size_t i) { return texts_[i] == text; }))
    return Symbol(texts_[*found]);
  if (text.empty() || is_full()) return {};
  size_ += kCostOfAnEntry + std::ssize(text);
  text_index_.add(hash);
  return Symbol(texts_.emplace_back(text));
}

Symbol StackTable::frame(std::string text) {
  std::ranges::replace(text, ';', ',');
  return symbol(text);
}

Stack StackTable::stack(const std::vector<Symbol>& frames) {
  std::size_t hash = 0;
  for (const Symbol frame : frames) hash = hash * 1000003 + frame.hash();
  if (const auto found =
          stack_index_.find(hash, [&](std::size_t i) { return stacks_[i] == frames; }))
    return Stack(stacks_[*found]);
  if (std::ranges::none_of(frames, &Symbol::known) || is_full()) return {};
  size_ += kCostOfAnEntry + static_cast<Bytes>(frames.size() * sizeof(Symbol));
  stack_index_.add(hash);
  return Stack(stacks_.emplace_back(frames));
}

Stack StackTable::stack(std::string_view text) {
  std::vector<Symbol> frames;
  while (!text.empty()) {
    const std::string_view name = text.substr(0, text.find(';'));
    frames.push_back(name == Stack::kUnknownFrame ? Symbol() : symbol(name));
    text.remove_prefix(std::min(name.size() + 1, text.size()));
  }
  return stack(frames);
}

std::string StackTable::why_full() {
  return fmt::format(
      "a run's stacks and names passed the limit of {} MiB, so later samples have none; their "
      "bytes still count",
      kMaxSize / kMiB);
}

}  // namespace gcconv
