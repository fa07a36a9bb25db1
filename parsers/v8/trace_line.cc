#include "parsers/v8/trace_line.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace gcconv::v8 {
namespace {

constexpr bool is_hex(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

bool scan_mebibytes(Cursor& in, Bytes& bytes) {
  Decimal number;
  if (!in.decimal(number) || number.whole >= kMaxBytes / kMiB) return false;
  bytes = static_cast<Bytes>(number.value() * kMiB);
  return true;
}

// "12.6 (25.0)"
bool scan_heap(Cursor& in, Bytes& used, Bytes& committed) {
  return scan_mebibytes(in, used) && in.skip(" (") && scan_mebibytes(in, committed) && in.skip(")");
}

bool scan_collector(Cursor& in, TraceLine& gc) {
  if (in.skip("Scavenge")) {
    gc.name = kScavenge;
  } else if (in.skip("Minor Mark-Sweep") || in.skip("Minor Mark-Compact") ||
             in.skip("Incremental Minor Mark-Sweep")) {
    gc.name = kMinorMarkSweep;
  } else {
    gc.name = kMarkCompact;
    gc.kind = in.skip("Incremental ") ? CycleKind::kOld : CycleKind::kFull;
    if (!in.skip("Mark-Compact") && !in.skip("Mark-sweep") && !in.skip("Mark-compact"))
      return false;
  }
  // Such as "(reduce)", "(interleaved)" and "(during sweeping)", which come and go between
  // versions.
  for (std::string_view remark; in.at(" (") && is_lower(in.peek(2)) && in.until(')', remark);)
    gc.reduces |= remark == " (reduce";
  return in.skip(" ");
}

// "12.6 (25.0) -> 10.8 (28.0) MB, pooled: 0 MB, 19.02 / 0.23 ms"
bool scan_sizes_and_pause(Cursor& in, TraceLine& gc) {
  std::array<Bytes, 4> sizes{};
  if (!(scan_heap(in, sizes[0], sizes[1]) && in.skip(" -> ") && scan_heap(in, sizes[2], sizes[3]) &&
        in.skip(" MB, ")))
    return false;
  gc.heap = {sizes[0], sizes[2], std::max(sizes[1], sizes[3])};
  if (in.skip("pooled: ") && !in.skip_past("MB, ")) return false;
  if (!in.millis(gc.pause)) return false;
  if (Nanos external{}; in.skip(" / ") && in.millis(external)) gc.external = external;
  return in.skip(" ms");
}

// "+ 1.5 ms in 0 steps since start of marking, biggest step 0.0 ms, walltime since start of marking
// 64 ms)"
void scan_marking(Cursor& in, TraceLine& gc) {
  Nanos marking{};
  if (in.millis(marking) && in.skip(" ms in ") && !in.take_while(is_digit).empty() &&
      in.skip(" steps since start of marking") && gc.kind != CycleKind::kYoung) {
    gc.kind = CycleKind::kOld;
    gc.marking = marking;
    if (in.skip(", biggest step ") && in.millis(gc.longest_step) &&
        in.skip(" ms, walltime since start of marking "))
      in.millis(gc.since_marking_began);
  }
  if (!in.skip_past(")")) in.advance(in.left());
}

// "average mu = 0.975, current mu = 0.975)"
void scan_utilization(Cursor& in, TraceLine& gc) {
  Decimal share;
  if (in.skip_past(", ") && in.skip("current mu = ") && in.decimal(share) && in.skip(")")) {
    gc.utilization_pct = std::round(share.value() * 1000) / 10;
  } else if (!in.skip_past(")")) {
    in.advance(in.left());
  }
}

// Why the collector was chosen follows the cause: in a bracket of its own, after "; " or, in Node 8
// to 12, after just a blank.
std::string_view cause_in(Cursor in) {
  std::string_view cause = in.rest();
  if (in.skip("[") ? in.until(']', cause) : in.until(';', cause)) return cause;
  for (const std::string_view reason : {" GC in old space", " scavenge might", " promotion limit"})
    cause = cause.substr(0, cause.find(reason));
  return trim_end(cause);
}

// As opposed to the program's own text, where that has landed in a line.
bool is_like_a_cause(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  return text.size() <= kLongest &&
         std::ranges::all_of(text, [](char c) { return is_letter(c) || c == ' ' || c == '-'; });
}

}  // namespace

bool scan_prefix(Cursor& in, Prefix& prefix) {
  const char* const first = in.rest().data();
  if (!in.skip("[") || !in.integer(prefix.pid)) return false;
  const auto scan_address = [&] {
    const char* const start = in.rest().data();
    in.skip("0x");  // Windows writes sixteen digits without it
    const std::string_view digits = in.take_while(is_hex);
    prefix.isolate = {start, digits.data() + digits.size()};
    return digits.data() != start ? !digits.empty() : digits.size() >= 8;
  };
  if (in.skip(":") && !scan_address()) return false;
  if (in.skip(":")) in.take_while(is_digit);
  if (!in.skip("]")) return false;
  if (Cursor node4 = in; node4.blanks() && node4.skip("[I:")) {
    in = node4;
    if (!scan_address() || !in.skip("]")) return false;
  }
  prefix.key = {first, prefix.isolate.empty() ? in.rest().data()
                                              : prefix.isolate.data() + prefix.isolate.size()};
  return in.blanks() && in.millis(prefix.uptime) && in.skip(" ms: ");
}

Scanned scan_trace(Cursor in, TraceLine& gc) {
  if (!scan_collector(in, gc)) return Scanned::kNoCollection;
  if (!scan_sizes_and_pause(in, gc)) return Scanned::kDamaged;
  if (in.blanks() && in.skip("(+ ")) scan_marking(in, gc);
  if (in.blanks() && in.skip("(average mu")) scan_utilization(in, gc);
  in.blanks();
  if (const std::string_view cause = cause_in(in); is_like_a_cause(cause)) gc.cause = cause;
  return Scanned::kWhole;
}

}  // namespace gcconv::v8
