#include "model/rules/rule.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace gcconv {
namespace {

// Among findings of one severity, causes come before their symptoms.
std::vector<Rule> all_rules() {
  std::vector<Rule> rules;
  for (const std::span<const Rule> subject : {memory_rules(), trigger_rules(), stop_rules()}) {
    rules.insert(rules.end(), subject.begin(), subject.end());
  }
  return rules;
}

}  // namespace

Diagnosis diagnose(const Evidence& evidence) {
  Diagnosis diagnosis;
  for (const Rule& rule : all_rules()) {
    Judgement judgement = rule.judge(evidence);
    if (auto* finding = std::get_if<Finding>(&judgement)) {
      finding->rule = rule.name;
      if (finding->worst.where.file.empty()) {
        finding->worst.where.file = evidence.summary.run.id.source;
      }
      diagnosis.findings.push_back(std::move(*finding));
    } else if (auto* undecided = std::get_if<Undecided>(&judgement)) {
      undecided->rule = rule.name;
      diagnosis.undecided.push_back(std::move(*undecided));
    }
  }
  std::ranges::stable_sort(diagnosis.findings, std::greater<>(), &Finding::severity);
  return diagnosis;
}

std::vector<std::string_view> rule_names() {
  std::vector<std::string_view> names;
  for (const Rule& rule : all_rules()) names.push_back(rule.name);
  return names;
}

Undecided lacking(std::string_view what, Detail detail, const Run& run) {
  const std::string_view flag = flag_for(detail, run);
  return {flag.empty() ? fmt::format("this collector gives no {}", what)
                       : fmt::format("no {}; add {}", what, flag)};
}

int java_version(const Run& run) {
  std::string_view text = run.runtime_version.view();
  if (text.starts_with("1.")) text.remove_prefix(2);
  int version = run.format == Format::kUnified ? 9 : 8;
  if (run.format != Format::kJdk8) std::from_chars(text.data(), text.data() + text.size(), version);
  return version;
}

}  // namespace gcconv
