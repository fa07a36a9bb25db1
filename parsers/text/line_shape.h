// Shows a line in a message without what it says, as the program's own text can hold secrets.
#pragma once

#include <string>
#include <string_view>

namespace gcconv {

// "gc 3 @3.000s 1%: 1.0+db password=x" gives "gc 9 @9.9s 9%: ...". Each number becomes a 9. Of the
// parts between blanks, only those are kept whose words are all words of GC logs or of dates.
std::string shape_of(std::string_view line);

}  // namespace gcconv
