#include "cmd/options/arguments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <charconv>

namespace gcconv {
namespace {

namespace po = boost::program_options;

po::options_description describe(const Command& command) {
  po::options_description known;
  for (const Option& option : command.options) {
    std::string names(option.name);
    if (option.letter != '\0') names += {',', option.letter};
    if (option.value.empty()) {
      known.add_options()(names.c_str(), "");
    } else {
      auto* value = po::value<std::vector<std::string>>();
      known.add_options()(
          names.c_str(), option.takes == Option::Takes::kSeveral ? value->multitoken() : value, "");
    }
  }
  return known;
}

std::vector<po::option> split(const Command& command, const std::vector<std::string>& words) {
  // With guessing on, a new option could change what an abbreviation in someone's script means.
  const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  const po::options_description known = describe(command);
  try {
    return po::command_line_parser(words).options(known).style(style).run().options;
  } catch (const po::unknown_option& error) {
    std::vector<std::string> spelled;
    spelled.reserve(command.options.size());
    for (const Option& option : command.options) {
      spelled.push_back(fmt::format("--{}", option.name));
    }
    const std::string given = error.get_option_name();
    throw unknown_word("option", given.substr(0, given.find('=')),
                       std::vector<std::string_view>(spelled.begin(), spelled.end()));
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
}

}  // namespace

Arguments::Arguments(const Command& command, const std::vector<std::string>& words) {
  for (const po::option& given : split(command, words)) {
    const auto option = std::ranges::find(command.options, given.string_key, &Option::name);
    if (option == command.options.end()) {
      operands_.insert(operands_.end(), given.value.begin(), given.value.end());
      continue;
    }
    std::vector<std::string>& values = values_[given.string_key];
    if (option->takes == Option::Takes::kOne && !values.empty()) {
      throw UsageError(fmt::format("--{} can be given only once", option->name));
    }
    for (const std::string& value : given.value) {
      if (!option->choices.empty() &&
          std::ranges::find(option->choices, value) == option->choices.end()) {
        throw UsageError(fmt::format("--{} takes {}, not '{}'", option->name,
                                     fmt::join(option->choices, ", "), value));
      }
      values.push_back(value);
    }
  }
  if (!command.operands.ends_with("[INPUT...]") && !operands_.empty()) {
    throw UsageError(fmt::format("'{}' belongs to no option", operands_.front()));
  }
}

std::optional<std::string> Arguments::one(std::string_view option) const {
  const std::vector<std::string> values = all(option);
  return values.empty() ? std::nullopt : std::optional(values.front());
}

std::vector<std::string> Arguments::all(std::string_view option) const {
  const auto found = values_.find(option);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::optional<Count> Arguments::count(std::string_view option, Count least) const {
  const std::optional<std::string> text = one(option);
  return text ? std::optional(parse_count(option, *text, least)) : std::nullopt;
}

Count parse_count(std::string_view option, std::string_view text, Count least) {
  Count number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < least) {
    throw UsageError(
        fmt::format("--{} takes a whole number from {}, not '{}'", option, least, text));
  }
  return number;
}

}  // namespace gcconv
