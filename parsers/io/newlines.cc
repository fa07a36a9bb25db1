#include "parsers/io/newlines.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace gcconv {
namespace {

std::uint16_t* find_portably(std::string_view piece, std::size_t from, std::uint16_t* out) {
  for (std::size_t at = piece.find('\n', from); at != std::string_view::npos;
       at = piece.find('\n', at + 1)) {
    *out++ = static_cast<std::uint16_t>(at);
  }
  return out;
}

#ifdef __x86_64__
__attribute__((target("avx2,bmi,popcnt"))) std::uint16_t* find_with_avx2(std::string_view piece,
                                                                         std::uint16_t* out) {
  const __m256i newline = _mm256_set1_epi8('\n');
  std::size_t at = 0;
  for (; at + 64 <= piece.size(); at += 64) {
    const auto* halves = reinterpret_cast<const __m256i*>(piece.data() + at);
    const auto low = static_cast<std::uint32_t>(
        _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves), newline)));
    const auto high = static_cast<std::uint32_t>(
        _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves + 1), newline)));
    std::uint64_t found = low | std::uint64_t{high} << 32;
    // 64 bytes seldom hold more than one. Its offset is written whether or not there is one, which
    // spares a branch that cannot be predicted.
    std::uint16_t* next = out;
    out += _mm_popcnt_u64(found);
    do {
      *next++ = static_cast<std::uint16_t>(at + _tzcnt_u64(found));
      found = _blsr_u64(found);
    } while (found != 0);
  }
  return find_portably(piece, at, out);
}
#endif

}  // namespace

std::size_t find_newlines(std::string_view piece, std::uint16_t* offsets) {
#ifdef __x86_64__
  static const bool kHasAvx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
  if (kHasAvx2) return find_with_avx2(piece, offsets) - offsets;
#endif
  return find_portably(piece, 0, offsets) - offsets;
}

}  // namespace gcconv
