// What the tests of parsers/io share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "parsers/io/decoded.h"

namespace gcconv::test {

// All that is left in `source`, taken `size` bytes at a time.
inline std::string read_all(ByteSource& source, std::size_t size = 4096) {
  std::string all;
  std::string block(size, '\0');
  while (const std::size_t got = source.read(block)) all.append(block, 0, got);
  return all;
}

// Text that does not repeat, so that bytes out of place would show.
inline std::string numbered_lines(int count) {
  std::string text;
  for (int i = 1; i <= count; ++i) text += std::to_string(i) + '\n';
  return text;
}

struct Damage {
  std::vector<Problem> problems;
  std::string message;  // the last

  OnDamage collector() {
    return [this](Problem problem, std::string text) {
      problems.push_back(problem);
      message = std::move(text);
    };
  }
};

struct Unpacked {
  std::string bytes;
  Damage damage;
};

// Undoes every layer of `bytes`, which arrive `block` bytes at a time.
inline Unpacked unpack(std::string_view bytes, std::size_t block = std::string_view::npos) {
  Unpacked unpacked;
  Decoded decoded(std::make_unique<MemorySource>(bytes, block), unpacked.damage.collector());
  unpacked.bytes = read_all(decoded.input());
  return unpacked;
}

}  // namespace gcconv::test
