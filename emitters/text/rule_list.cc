#include "emitters/text/rule_list.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "emitters/text/evidence_text.h"
#include "model/registry/registry.h"
#include "model/rules/diagnose.h"
#include "model/rules/grading.h"

namespace gcconv {
namespace {

// A limit of zero stands for one that each run gives, and its reason says which.
std::string threshold_line(const Threshold& limit) {
  return fmt::format("`{}`{}. {}", limit.name, limit.value == 0 ? "" : " " + limit_text(limit),
                     limit.why);
}

std::vector<std::string> threshold_lines(const std::vector<Threshold>& limits) {
  std::vector<std::string> lines;
  lines.reserve(limits.size());
  for (const Threshold& limit : limits) lines.push_back(threshold_line(limit));
  return lines;
}

struct Grading {
  std::string_view title;
  std::vector<std::string> lines;
};

// The larger first, as it contains the other.
std::vector<Grading> gradings() {
  return {{"collections", threshold_lines(thresholds_of_collections())},
          {"stops", threshold_lines(thresholds_of_stops())}};
}

struct RowText {
  std::string finds;
  std::vector<std::string> limits;

  friend bool operator==(const RowText&, const RowText&) = default;
};

// Returns whether `lines` were among them.
bool take_out(std::vector<std::string>& limits, const std::vector<std::string>& lines) {
  const auto found = std::ranges::search(limits, lines);
  const bool were_there = !found.empty();
  limits.erase(found.begin(), found.end());
  return were_there;
}

// A grading that many rules share is only named.
RowText row_text(const RuleSpec& row) {
  std::vector<std::string_view> collectors;
  collectors.reserve(row.collectors.size());
  for (const Collector collector : row.collectors) collectors.push_back(collector->name);
  std::string text = fmt::format(
      "{}{}.", collectors.empty() ? "" : fmt::format("({}) ", fmt::join(collectors, ", ")),
      row.finds);
  std::vector<std::string> limits = threshold_lines(row.thresholds);
  for (const Grading& grading : gradings()) {
    if (take_out(limits, grading.lines))
      text += fmt::format(" Graded as [{0}](#grading-of-{0}).", grading.title);
  }
  return {text, limits};
}

// Runtimes whose rows read alike share an item.
void write_rule_section(Buffer& out, RuleId id) {
  struct Item {
    RowText text;
    std::vector<std::string_view> runtimes;
  };
  std::vector<Item> items;
  std::set<RuleId> causes;
  for (const RuntimeProfile* runtime : all_runtimes()) {
    const std::span<const RuleSpec> table = rules_of(*runtime);
    for (const RuleSpec& row : table) {
      if (row.id != id) continue;
      const RowText text = row_text(row);
      const auto same = std::ranges::find(items, text, &Item::text);
      (same != items.end() ? *same : items.emplace_back(Item{text, {}}))
          .runtimes.push_back(runtime->name);
      for (const Cause& cause : row.causes) {
        if (std::ranges::count(table, cause.rule, &RuleSpec::id) > 0) causes.insert(cause.rule);
      }
    }
  }
  out << fmt::format("\n## {}\n\n", word_for(id));
  std::vector<std::string> above;
  for (const Item& item : items) {
    std::vector<std::string> limits = item.text.limits;
    const bool has_those_above = take_out(limits, std::exchange(above, item.text.limits));
    out << fmt::format("- **{}:** {}{}\n", fmt::join(item.runtimes, ", "), item.text.finds,
                       has_those_above ? " With the limits above." : "");
    for (const std::string& limit : limits) out << fmt::format("  - {}.\n", limit);
  }
  std::vector<std::string_view> names;
  names.reserve(causes.size());
  for (const RuleId cause : causes) names.push_back(word_for(cause));
  if (!names.empty()) out << fmt::format("\nCan follow from `{}`.\n", fmt::join(names, "`, `"));
}

}  // namespace

void write_rule_list(Buffer& out) {
  out << "# List of rules\n\n"
         "Made by `gcconv generate --for rules`. [Findings](findings.md) says how to read an "
         "outcome.\n"
         "Several items for one runtime are several ways to find the same trouble.\n";
  for (std::size_t i = 0; i < kWords<RuleId>.size(); ++i)
    write_rule_section(out, static_cast<RuleId>(i));
  for (const Grading& grading : gradings())
    out << fmt::format("\n## Grading of {}\n\n- {}.\n", grading.title,
                       fmt::join(grading.lines, ".\n- "));
}

}  // namespace gcconv
