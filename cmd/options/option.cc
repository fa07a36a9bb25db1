#include "cmd/options/option.h"

#include <fmt/format.h>

#include <charconv>

#include "cmd/options/typed_times.h"
#include "model/records/usage_error.h"
#include "model/time/time_bound.h"

namespace gcconv {

Store into(bool& is_given) {
  return [&is_given](const std::string& /*value*/) { is_given = true; };
}

Store into(std::optional<std::string>& text) {
  return [&text](const std::string& value) { text = value; };
}

Store into(std::vector<std::string>& texts) {
  return [&texts](const std::string& value) { texts.push_back(value); };
}

Store into(std::optional<Nanos>& duration) {
  return [&duration](const std::string& value) { duration = parse_duration(value); };
}

Store count_into(std::optional<Count>& count, std::string_view option, Count least) {
  return [&count, option, least](const std::string& value) {
    count = parse_count(option, value, least);
  };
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
