#include <fmt/format.h>
#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <utility>

#include "parsers/io/decoders.h"

namespace gcconv {
namespace {

class IconvSource final : public ByteSource {
 public:
  IconvSource(BufferedInput& input, const char* encoding, OnDamage on_damage)
      : input_(input),
        encoding_(encoding),
        on_damage_(std::move(on_damage)),
        converter_(iconv_open("UTF-8", encoding)) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
      throw InputError(fmt::format("this system's iconv cannot read {}", encoding));
    }
  }
  IconvSource(const IconvSource&) = delete;
  IconvSource& operator=(const IconvSource&) = delete;
  ~IconvSource() override { iconv_close(converter_); }

  std::size_t read(std::span<char> into) override {
    if (converted_.empty()) convert();
    const std::size_t size = converted_.copy(into.data(), into.size());
    converted_.erase(0, size);
    return size;
  }

 private:
  void convert() {
    do {
      const std::string_view in = input_.buffered();
      converted_.resize(2 * in.size());
      char* from = const_cast<char*>(in.data());
      std::size_t from_left = in.size();
      char* to = converted_.data();
      std::size_t to_left = converted_.size();
      const bool invalid =
          iconv(converter_, &from, &from_left, &to, &to_left) == SIZE_MAX && errno == EILSEQ;
      input_.consume(in.size() - from_left);
      converted_.resize(converted_.size() - to_left);
      if (!converted_.empty()) return;
      if (invalid) {
        return on_damage_(Problem::kDamaged,
                          fmt::format("not valid {} at byte {}; the rest was not read", encoding_,
                                      input_.offset()));
      }
    } while (input_.fill());
  }

  BufferedInput& input_;
  const char* encoding_;
  OnDamage on_damage_;
  iconv_t converter_;
  std::string converted_;
};

}  // namespace

std::unique_ptr<ByteSource> decode_text(BufferedInput& input, const char* encoding,
                                        const OnDamage& on_damage) {
  return std::make_unique<IconvSource>(input, encoding, on_damage);
}

}  // namespace gcconv
