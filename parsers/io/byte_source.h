// A stream of bytes that is read once, forwards.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>

namespace gcconv {

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Fills a part of `into` and returns its size, which is 0 only at the end. Throws InputError.
  virtual std::size_t read(std::span<char> into) = 0;
};

class MemorySource final : public ByteSource {
 public:
  // `block` caps the size of each read.
  explicit MemorySource(std::string_view bytes, std::size_t block = std::string_view::npos)
      : rest_(bytes), block_(block) {}

  std::size_t read(std::span<char> into) override {
    const std::size_t size = rest_.copy(into.data(), std::min(into.size(), block_));
    rest_.remove_prefix(size);
    return size;
  }

 private:
  std::string_view rest_;
  std::size_t block_;
};

}  // namespace gcconv
