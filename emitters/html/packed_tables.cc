#include "emitters/html/packed_tables.h"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cmath>
#include <numeric>

#include "emitters/gzip_writer.h"

namespace gcconv {
namespace {

using Numbers = std::vector<std::uint64_t>;

int bytes_in_largest(const Numbers& numbers) {
  std::uint64_t bits = 0;
  for (const std::uint64_t number : numbers) bits |= number;
  return (static_cast<int>(std::bit_width(bits)) + 7) / 8;
}

// How many bits they would take once compressed, going by a sample.
double entropy_of(const Numbers& numbers) {
  const std::size_t step = numbers.size() / 4096 * 2 + 1;
  double bits = 0;
  for (int byte = bytes_in_largest(numbers); byte-- > 0;) {
    std::array<double, 256> counts{};
    for (std::size_t i = 0; i < numbers.size(); i += step) ++counts[numbers[i] >> 8 * byte & 0xff];
    const double all = std::accumulate(counts.begin(), counts.end(), 0.0);
    for (const double count : counts) bits += count > 0 ? count * std::log2(all / count) : 0;
  }
  return bits;
}

// A difference of 0, -1, 1, -2 and so on is stored as 0, 1, 2, 3.
Numbers differences_of(const Numbers& numbers) {
  Numbers differences;
  differences.reserve(numbers.size());
  std::uint64_t previous = 0;
  for (const std::uint64_t number : numbers) {
    differences.push_back(number >= previous ? 2 * (number - previous)
                                             : 2 * (previous - number) - 1);
    previous = number;
  }
  return differences;
}

}  // namespace

std::string packed_text(std::string_view bytes) {
  namespace iterators = boost::archive::iterators;
  using Base64 =
      iterators::base64_from_binary<iterators::transform_width<std::string_view::iterator, 6, 8>>;
  Buffer gzipped;
  write_gzipped(gzipped, bytes);
  const std::string_view view = gzipped.view();
  return {Base64(view.begin()), Base64(view.end())};
}

void PackedTables::write_column(std::string_view name) {
  Cell least;
  for (const Cell& cell : cells_) {
    if (cell && (!least || *cell < *least)) least = cell;
  }
  Numbers numbers;
  numbers.reserve(cells_.size());
  std::uint64_t scale = 0;
  for (const Cell& cell : cells_) {
    if (!cell) continue;
    numbers.push_back(static_cast<std::uint64_t>(*cell) - static_cast<std::uint64_t>(*least));
    if (scale == 0 || (scale > 1 && numbers.back() % scale != 0))
      scale = std::gcd(scale, numbers.back());
  }
  if (scale > 1) {
    for (std::uint64_t& number : numbers) number /= scale;
  }
  Numbers differences = differences_of(numbers);
  const bool as_differences = entropy_of(differences) < entropy_of(numbers);
  if (as_differences) numbers = std::move(differences);

  const bool has_holes = !numbers.empty() && numbers.size() < cells_.size();
  if (has_holes) {
    for (const Cell& cell : cells_) bytes_ += cell ? '\1' : '\0';
  }
  const int width = bytes_in_largest(numbers);
  for (int byte = 0; byte < width; ++byte) {
    bytes_.resize(bytes_.size() + numbers.size());
    char* next = &bytes_[bytes_.size() - numbers.size()];
    for (const std::uint64_t number : numbers) *next++ = static_cast<char>(number >> 8 * byte);
  }
  json_.row({name, value_of(numbers.size()), value_of(width), value_of(least), value_of(scale),
             as_differences});
}

}  // namespace gcconv
