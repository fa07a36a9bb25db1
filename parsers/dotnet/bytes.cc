#include "parsers/dotnet/bytes.h"

#include "model/records/unicode.h"

namespace gcconv::dotnet {

std::string ByteReader::wide_text() {
  std::u16string units;
  for (char16_t unit = u16(); unit != 0; unit = u16()) units += unit;
  std::string text;
  append_utf16(text, units);
  return text;
}

}  // namespace gcconv::dotnet
