// Reading a number with a fraction. libc++ has no std::from_chars for those before version 20.
#pragma once

#include <optional>
#include <string_view>

namespace gcconv {

// Takes a finite number such as "-1.5" or "2e-3" off the start of `text`.
std::optional<double> take_real_number(std::string_view& text);

}  // namespace gcconv
