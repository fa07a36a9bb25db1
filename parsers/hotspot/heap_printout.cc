#include "parsers/hotspot/heap_printout.h"

#include <algorithm>
#include <utility>

#include "model/records/words.h"
#include "parsers/text/cursor.h"

namespace gcconv::hotspot {
namespace {

constexpr auto kYoungTitles =
    words("PSYoungGen ", "par new generation ", "def new generation ", "DefNew ");
constexpr auto kOldTitles = words("ParOldGen ", "PSOldGen ", "tenured generation ", "Tenured ",
                                  "concurrent mark-sweep generation ");
constexpr auto kWholeTitles = words("garbage-first heap ", "ZHeap ");

// " PSYoungGen      total 9216K, used 3072K [0x...", " ZHeap           used 24M, capacity 64M, ..."
std::optional<Bytes> used_under(const auto& titles, Cursor in) {
  const bool has_title = std::ranges::any_of(
      titles, [&](std::string_view title) { return in.rest().starts_with(title); });
  Bytes used = 0;
  return has_title && in.skip_past("used ") && in.size(used) ? std::optional(used) : std::nullopt;
}

// " 65536K max, 65536K soft max, 65536K committed, 24320K used"
std::optional<Bytes> used_under_shenandoah(Cursor in) {
  Bytes used = 0;
  const bool matched =
      is_digit(in.peek()) && in.skip_past(" committed, ") && in.size(used) && in.at(" used");
  return matched ? std::optional(used) : std::nullopt;
}

}  // namespace

bool HeapPrintout::read(std::string_view line) {
  if (!is_open_ && line.size() > sizeof " Heap ") return false;
  Cursor in(trim_end(line));
  in.blanks();
  if (in.rest() == "Heap") {
    *this = {};
    is_open_ = true;
    return true;
  }
  // The printouts around a collection have the same lines under another title.
  if (in.at("{Heap") || in.at("Heap ")) is_open_ = false;
  if (!is_open_) return false;
  if (const std::optional<Bytes> young = used_under(kYoungTitles, in)) {
    young_ = young;
    return true;
  }
  if (const std::optional<Bytes> old = used_under(kOldTitles, in); old && young_) {
    whole_ = {*young_ + *old, young_, old};
  } else if (const std::optional<Bytes> heap = used_under(kWholeTitles, in)) {
    whole_ = {*heap};
  } else if (const std::optional<Bytes> regions = used_under_shenandoah(in)) {
    whole_ = {*regions};
  } else {
    return false;
  }
  is_open_ = false;
  return true;
}

std::optional<HeapPrintout::Sizes> HeapPrintout::take() {
  return std::exchange(whole_, std::nullopt);
}

}  // namespace gcconv::hotspot
