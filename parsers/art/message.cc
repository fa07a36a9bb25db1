#include "parsers/art/message.h"

#include "parsers/text/cursor.h"

namespace gcconv::art {
namespace {

// "912us", "6.296ms", "1.090s" or a bare "0"
bool scan_span(Cursor& in, Nanos& span) {
  Decimal number;
  if (!in.decimal(number)) return false;
  if (in.skip("us")) return number.to_span<std::chrono::microseconds>(span);
  if (in.skip("ms")) return number.to_span<std::chrono::milliseconds>(span);
  if (in.skip("ns")) return number.to_span<Nanos>(span);
  if (in.skip("s")) return number.to_span<std::chrono::seconds>(span);
  span = {};
  return number.whole == 0 && number.places == 0;
}

// "640KB" or "0B"
bool scan_size(Cursor& in, Bytes& bytes) {
  if (!in.size(bytes)) return false;
  in.skip("B");
  return true;
}

// "40(2MB)", or in recent versions "15MB"
bool scan_freed(Cursor& in, Bytes& bytes) {
  Cursor objects = in;
  if (objects.take_while(is_digit).empty() || !objects.skip("(")) return scan_size(in, bytes);
  in = objects;
  return scan_size(in, bytes) && in.skip(")");
}

bool scan_pauses(Cursor& in, Collection& gc) {
  // "0,219us" is two pauses, and not one with a decimal comma.
  std::string_view list;
  if (!in.until(' ', list)) return false;
  for (Cursor rest(list); !rest.done();) {
    Cursor one(rest.take_while([](char c) { return c != ','; }));
    if (gc.pause_count == gc.pauses.size() || !scan_span(one, gc.pauses[gc.pause_count]))
      return false;
    ++gc.pause_count;
    rest.skip(",");
  }
  return true;
}

}  // namespace

std::optional<Collection> scan_collection(std::string_view line, std::size_t words) {
  // The cause is the last word before those with a capital.
  std::size_t start = words;
  while (start > 0 &&
         (is_lower(line[start - 1]) || line[start - 1] == ' ' || line[start - 1] == '+'))
    --start;
  while (start > 0 && is_letter(line[start - 1])) --start;
  Cursor title(line.substr(start, words - start));
  Collection gc;
  if (!is_upper(title.peek()) || !title.until(' ', gc.cause)) return std::nullopt;
  gc.collector = trim_end(title.rest());

  Cursor in(line.substr(words + kFreedWords.size()));
  const bool is_whole = scan_freed(in, gc.freed) &&
                        (in.skip(" AllocSpace objects, ") || in.skip(" AllocSpace bytes, ")) &&
                        scan_freed(in, gc.large_freed) && in.skip(" LOS objects, ") &&
                        in.integer(gc.free_pct) && in.skip("% free, ") && scan_size(in, gc.used) &&
                        in.skip("/") && scan_size(in, gc.size) && in.skip(", paused ") &&
                        scan_pauses(in, gc) && in.skip("total ") && scan_span(in, gc.duration);
  gc.rest = in.rest();
  return is_whole ? std::optional(gc) : std::nullopt;
}

std::optional<Nanos> scan_allocation_wait(std::string_view line) {
  Cursor in(line);
  Nanos wait{};
  if (!in.skip_past("WaitForGcToComplete blocked ")) return std::nullopt;
  const bool is_allocation =
      in.skip("for ") ? scan_span(in, wait) && trim_end(in.rest()) == " for cause Alloc"
                      : in.skip("Alloc on ") && in.skip_past(" for ") && scan_span(in, wait);
  return is_allocation ? std::optional(wait) : std::nullopt;
}

// "Clamp target GC heap from 407MB to 384MB", or "... growth limit 536870912" in an error
std::optional<Bytes> scan_growth_limit(std::string_view line) {
  Bytes limit = 0;
  Cursor clamp(line);
  Cursor error(line);
  const bool is_given = (clamp.skip_past("Clamp target GC heap from ") && clamp.skip_past(" to ") &&
                         scan_size(clamp, limit)) ||
                        (error.skip_past(", growth limit ") && error.integer(limit));
  return is_given && limit > 0 && plausible_size(limit) ? std::optional(limit) : std::nullopt;
}

// "Failed to allocate a 603979792 byte allocation with 25165824 free bytes and 454MB until OOM"
std::optional<Bytes> scan_failed_allocation(std::string_view line) {
  Cursor in(line);
  Bytes size = 0;
  const bool is_given = in.skip_past("Failed to allocate a ") && in.integer(size);
  return is_given && plausible_size(size) ? std::optional(size) : std::nullopt;
}

}  // namespace gcconv::art
