// A window on a byte source, through which every reader sees its input.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "parsers/io/byte_source.h"

namespace gcconv {

class ReadAhead;
struct ReadyBlock;

// Views that it returns are valid until the next fill, peek or read. It is a ByteSource itself, so
// that a decoder can take over after the magic number was peeked at.
class BufferedInput final : public ByteSource {
 public:
  // This many bytes after any returned view may be read, as simdjson does.
  static constexpr std::size_t kPadding = 64;

  explicit BufferedInput(ByteSource& source);
  ~BufferedInput() override;

  // Lets `helper` take over the reading, once the input turns out to be large.
  void allow(std::unique_ptr<ReadAhead> helper);
  // What find_newlines() would give for this piece of buffered(), if the helper has found that
  // already. Else its data is null.
  std::span<const std::uint16_t> known_newlines(std::string_view piece) const;

  // What has been read from the source and not yet consumed.
  std::string_view buffered() const { return {base_ + begin_, end_ - begin_}; }

  // Reads from the source once more. False at the end of the input.
  bool fill() { return fill_towards(2 * capacity_); }

  // The next `size` bytes, or fewer at the end of the input. The buffer grows only as bytes really
  // arrive, so a size that the input merely claims costs nothing.
  std::string_view peek(std::size_t size) {
    while (end_ - begin_ < size && fill_towards(size)) {
    }
    return buffered().substr(0, size);
  }

  // `size` is at most buffered().size().
  void consume(std::size_t size) {
    begin_ += size;
    offset_ += size;
  }

  // Consumes any number of bytes. False if the input ends first.
  bool skip(std::uint64_t count);

  // Bytes consumed so far.
  std::uint64_t offset() const { return offset_; }

  std::size_t read(std::span<char> into) override;

 private:
  bool fill_towards(std::size_t wanted);
  void make_room(std::size_t least, std::size_t wanted);
  bool take_block(std::size_t wanted);

  ByteSource& source_;
  std::size_t capacity_;
  std::unique_ptr<char[]> data_;
  const char* base_;  // `data_`, or within the helper's block
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::uint64_t offset_ = 0;
  bool ended_ = false;
  std::unique_ptr<ReadAhead> helper_;
  bool helper_reads_ = false;
  const ReadyBlock* block_ = nullptr;  // the helper's latest
};

}  // namespace gcconv
