// Output on its way to a file.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string_view>
#include <utility>

namespace gcconv {

class Buffer {
 public:
  static constexpr std::size_t kFullSize = std::size_t{256} * 1024;

  Buffer() = default;
  // `on_full` is to write the content out and clear it.
  explicit Buffer(std::function<void()> on_full) : on_full_(std::move(on_full)) {}

  // Room for `size` more bytes. Say with end_at() how far it was used.
  char* room(std::size_t size) {
    data_.try_reserve(data_.size() + size);
    return data_.end();
  }
  void end_at(const char* end) { data_.resize(end - data_.data()); }

  Buffer& operator<<(std::string_view text) {
    end_at(std::copy(text.begin(), text.end(), room(text.size())));
    return *this;
  }
  Buffer& operator<<(char c) {
    data_.push_back(c);
    return *this;
  }

  // A row or an event is whole, so this is a good place to write out.
  void end_record() {
    if (data_.size() >= kFullSize && on_full_) on_full_();
  }

  std::string_view view() const { return {data_.data(), data_.size()}; }
  void clear() { data_.clear(); }

 private:
  fmt::memory_buffer data_;
  std::function<void()> on_full_;
};

}  // namespace gcconv
