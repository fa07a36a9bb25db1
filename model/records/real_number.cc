#include "model/records/real_number.h"

#include <cmath>
#include <cstdlib>
#include <string>

namespace gcconv {

// gcconv never sets a locale for numbers, so strtod takes a point. It is not shown what else it
// would take, such as blanks, "0x" or "inf".
std::optional<double> take_real_number(std::string_view& text) {
  if (text.starts_with('+')) return std::nullopt;
  const std::string digits(text.substr(0, text.find_first_not_of("0123456789.eE+-")));
  char* end = nullptr;
  const double number = std::strtod(digits.c_str(), &end);
  if (end == digits.c_str() || !std::isfinite(number)) return std::nullopt;
  text.remove_prefix(end - digits.c_str());
  return number;
}

}  // namespace gcconv
