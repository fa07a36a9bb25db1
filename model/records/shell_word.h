// Text for a command that the user is to copy.
#pragma once

#include <string>
#include <string_view>

namespace gcconv {

// `text` as one word of a POSIX shell, quoted only if it needs that. Control characters and invalid
// UTF-8 are spelt as in $'\x1b', since a message cannot show them as they are.
std::string shell_word(std::string_view text);

// The same for a path, which must also not read as an option.
std::string shell_path(std::string_view path);

}  // namespace gcconv
