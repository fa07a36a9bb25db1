#include "cmd/options/command_line.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <boost/program_options/variables_map.hpp>

#include "model/records/usage_error.h"

namespace gcconv {
namespace {

namespace po = boost::program_options;

void check_and_store(const Option& option, const std::vector<std::string>& values) {
  if (option.value.empty()) return option.store("");
  if (option.takes == Option::Takes::kOne && values.size() > 1) {
    throw UsageError(fmt::format("--{} can be given only once", option.name));
  }
  for (const std::string& value : values) {
    if (!option.choices.empty() &&
        std::ranges::find(option.choices, value) == option.choices.end()) {
      throw UsageError(fmt::format("--{} takes {}, not '{}'", option.name,
                                   fmt::join(option.choices, ", "), value));
    }
    option.store(value);
  }
}

po::options_description describe(const Options& options) {
  po::options_description known;
  for (const Option& option : options) {
    std::string names(option.name);
    if (option.letter != '\0') names += {',', option.letter};
    auto* values = po::value<std::vector<std::string>>()->notifier(
        [&option](const std::vector<std::string>& given) { check_and_store(option, given); });
    if (option.value.empty()) values->zero_tokens();
    if (option.takes == Option::Takes::kSeveral) values->multitoken();
    known.add_options()(names.c_str(), values, "");
  }
  return known;
}

UsageError unknown_option(const std::string& given, const Options& options,
                          ExplainUnknown explain) {
  const std::string spelling = given.substr(0, given.find('='));
  if (const std::string hint =
          spelling.starts_with("--") ? explain(spelling.substr(2), options) : "";
      !hint.empty()) {
    return UsageError{fmt::format("unknown option '{}'; {}", spelling, hint)};
  }
  std::vector<std::string> spelled;
  spelled.reserve(options.size());
  for (const Option& option : options) spelled.push_back(fmt::format("--{}", option.name));
  return unknown_word("option", spelling,
                      std::vector<std::string_view>(spelled.begin(), spelled.end()));
}

}  // namespace

std::vector<std::string> read_command_line(const Options& options,
                                           const std::vector<std::string>& words,
                                           ExplainUnknown explain) {
  // With guessing on, a new option could change what an abbreviation in someone's script means.
  const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  const po::options_description known = describe(options);
  try {
    const po::parsed_options parsed =
        po::command_line_parser(words).options(known).style(style).run();
    po::variables_map given;
    po::store(parsed, given);
    if (given.contains("help")) {
      std::ranges::find(options, "help", &Option::name)->store("");
      return {};
    }
    po::notify(given);
    return po::collect_unrecognized(parsed.options, po::include_positional);
  } catch (const po::unknown_option& error) {
    throw unknown_option(error.get_option_name(), options, explain);
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
}

}  // namespace gcconv
