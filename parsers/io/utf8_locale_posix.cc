#include <clocale>

#include "parsers/io/utf8_locale.h"

namespace gcconv {

void with_utf8_locale(const std::function<void()>& work) {
  static const auto kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const auto own_locale = uselocale(kUtf8);
  work();
  uselocale(own_locale);
}

}  // namespace gcconv
