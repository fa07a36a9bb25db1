#include "emitters/prometheus/labels.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include "emitters/escape.h"
#include "model/records/profile.h"
#include "model/records/usage_error.h"

namespace gcconv::prometheus {
namespace {

void write_label(Buffer& out, std::string_view name, std::string_view value) {
  if (!value.empty()) write_label_text(out << ',' << name << '=', value);
}

}  // namespace

void Labels::add(std::string_view assignment) {
  static const RE2 kAssignment("(?s)([a-zA-Z_][a-zA-Z0-9_]*)=(.*)", RE2::Latin1);
  static const RE2 kTaken("__.*|le|kind|run|runtime|runtime_version|collector", RE2::Latin1);
  std::string name;
  std::string value;
  if (!RE2::FullMatch({assignment.data(), assignment.size()}, kAssignment, &name, &value)) {
    throw UsageError(fmt::format(
        "--label takes NAME=VALUE, with a name of letters, digits and _, not '{}'", assignment));
  }
  if (RE2::FullMatch(name, kTaken))
    throw UsageError(
        fmt::format("the label {} is gcconv's or Prometheus's own; choose another", name));
  if (!given_.emplace(name, value).second)
    throw UsageError(fmt::format("the label {} is given twice", name));
}

std::string Labels::text_for(const Run& run) const {
  std::map<std::string, std::string> labels = given_;
  labels.emplace("source", run.id.source.view());
  labels.emplace("sender", run.label.view());
  if (run.runtime->names_runs_by_process) labels.emplace("process", run.program().view());
  Buffer text;
  for (const auto& [name, value] : labels) write_label(text, name, value);
  // To Prometheus an empty label is none.
  return text.view().empty() ? R"(source="")" : std::string(text.view().substr(1));
}

std::string info_labels(const Run& run) {
  Buffer text;
  write_label(text, "runtime", run.runtime->name);
  write_label(text, "runtime_version", run.runtime_version.view());
  write_label(text, "collector", run.collector->name);
  return std::string(text.view());
}

}  // namespace gcconv::prometheus
