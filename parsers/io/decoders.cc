#include "parsers/io/decoders.h"

#include <fmt/format.h>

#include <algorithm>

namespace gcconv {

void report_cut(const OnDamage& on_damage, std::string_view kind, bool gave_data) {
  if (gave_data) {
    on_damage(Problem::kPackedCutOff,
              fmt::format("the {} data is cut off; all that was whole is reported", kind));
  } else {
    on_damage(Problem::kCannotUnpack,
              fmt::format("cannot unpack it: the {} data is cut off; fetch the file again", kind));
  }
}

bool skip_zero_padding(BufferedInput& input) {
  do {
    const std::string_view bytes = input.buffered();
    input.consume(std::min(bytes.find_first_not_of('\0'), bytes.size()));
  } while (input.buffered().empty() && input.fill());
  return !input.buffered().empty();
}

}  // namespace gcconv
