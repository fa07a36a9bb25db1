// Output on its way to a file.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <functional>
#include <memory>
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
    if (capacity_ - size_ < size) grow(size);
    return data_.get() + size_;
  }
  void end_at(const char* end) { size_ = end - data_.get(); }

  Buffer& operator<<(std::string_view text) {
    end_at(std::ranges::copy(text, room(text.size())).out);
    return *this;
  }
  Buffer& operator<<(char c) {
    *room(1) = c;
    ++size_;
    return *this;
  }

  // A row or an event is whole, so this is a good place to write out.
  void end_record() {
    if (size_ >= kFullSize && on_full_) on_full_();
  }

  std::string_view view() const { return {data_.get(), size_}; }
  void clear() { size_ = 0; }

 private:
  void grow(std::size_t more) {
    capacity_ = std::max({2 * capacity_, size_ + more, std::size_t{256}});
    auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
    std::ranges::copy(view(), larger.get());
    data_ = std::move(larger);
  }

  std::unique_ptr<char[]> data_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  std::function<void()> on_full_;
};

}  // namespace gcconv
