#include "model/analysis/metrics/facts.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "model/records/quantities.h"

namespace gcconv {
namespace {

std::optional<std::string> fill(std::string_view phrase, const MetricRow& metrics) {
  std::string text;
  for (std::size_t open = phrase.find('{'); open != std::string_view::npos;
       open = phrase.find('{')) {
    const std::string_view name = phrase.substr(open + 1, phrase.find('}') - open - 1);
    if (!is_known(metrics[name])) return std::nullopt;
    const Figure figure = metrics.figure(name);
    std::string_view lead = phrase.substr(0, open);
    // "up to at least 60 MiB" would say two things.
    constexpr std::string_view kUpTo = "up to ";
    if (figure.bound == Bound::kAtLeast && lead.ends_with(kUpTo)) lead.remove_suffix(kUpTo.size());
    text += fmt::format("{}{}", lead, figure_text(unit_of(name), figure));
    phrase.remove_prefix(open + name.size() + 2);
  }
  return text.append(phrase);
}

}  // namespace

void FactList::add(std::string_view label, std::initializer_list<std::string_view> phrases) {
  std::vector<std::string> parts;
  for (const std::string_view phrase : phrases) {
    if (phrase.empty()) continue;
    if (std::optional<std::string> part = fill(phrase, metrics)) parts.push_back(std::move(*part));
  }
  add_parts(label, parts);
}

void FactList::add_counts(std::string_view label, const ByName<Count>& counts,
                          std::string_view unnamed) {
  std::vector<std::string> parts;
  for (const auto& entry : counts.entries()) {
    parts.push_back(
        fmt::format("{} {}", entry.figures, entry.name.empty() ? unnamed : entry.name.view()));
  }
  add_parts(label, parts);
}

void FactList::add_parts(std::string_view label, const std::vector<std::string>& parts) {
  if (!parts.empty())
    facts.push_back({std::string(label), fmt::format("{}", fmt::join(parts, ", "))});
}

void MissingFacts::add(std::string_view what, std::string_view option) {
  if (option.empty()) return;
  const std::string remedy = fmt::format("add {}", option);
  const auto same = std::ranges::find(facts, remedy, &Fact::text);
  if (same == facts.end()) {
    facts.push_back({std::string(what), remedy});
  } else {
    same->label += fmt::format(", {}", what);
  }
}

}  // namespace gcconv
