// Byte sources that undo one layer of compression or text encoding.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "model/records/diagnostics.h"
#include "parsers/io/buffered_input.h"

namespace gcconv {

// Takes the damage that a decoder finds. It then ends its output, so all before it is still read.
using OnDamage = std::function<void(Problem, std::string)>;

std::unique_ptr<ByteSource> decode_gzip(BufferedInput& input, const OnDamage& on_damage);
std::unique_ptr<ByteSource> decode_zstd(BufferedInput& input, const OnDamage& on_damage);
// xz, bzip2 and lz4.
std::unique_ptr<ByteSource> decompress(BufferedInput& input, const OnDamage& on_damage);
// These give UTF-8. The input must start with a byte order mark.
std::unique_ptr<ByteSource> decode_utf16(BufferedInput& input, const OnDamage& on_damage);
std::unique_ptr<ByteSource> decode_utf32(BufferedInput& input, const OnDamage& on_damage);

// For decoders: packed data of this `kind` ends early. That is an error if none of it came out.
void report_cut(const OnDamage& on_damage, std::string_view kind, bool gave_data);
// Passes over zeros, with which tapes and some tools fill a last block. Returns whether more
// follows.
bool skip_zero_padding(BufferedInput& input);

}  // namespace gcconv
