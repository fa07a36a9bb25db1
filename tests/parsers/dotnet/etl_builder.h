// Builds ETL files, and compresses their buffers.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/parsers/dotnet/wire.h"

namespace gcconv::test {

// A greedy XPRESS encoder that looks back at most 256 bytes.
inline std::string compress_xpress(std::string_view plain) {
  std::string out(4, '\0');
  std::size_t flags_at = 0;
  std::uint32_t flags = 0;
  int flag_count = 0;
  const auto add_flag = [&](std::uint32_t bit) {
    flags = flags << 1 | bit;
    if (++flag_count < 32) return;
    out.replace(flags_at, 4, Wire().u32(flags).str());
    flags_at = out.size();
    out.append(4, '\0');
    flag_count = 0;
  };
  std::optional<std::size_t> nibble_at;
  for (std::size_t at = 0; at < plain.size();) {
    std::size_t length = 0;
    std::size_t distance = 0;
    for (std::size_t back = 1; back <= std::min<std::size_t>(at, 256); ++back) {
      std::size_t same = 0;
      while (at + same < plain.size() && plain[at + same] == plain[at + same - back]) ++same;
      if (same <= length) continue;
      length = same;
      distance = back;
    }
    if (length < 3) {
      out += plain[at++];
      add_flag(0);
      continue;
    }
    at += length;
    out += Wire().u16((distance - 1) << 3 | std::min<std::size_t>(length - 3, 7)).str();
    if (length >= 10) {
      const std::size_t nibble = std::min<std::size_t>(length - 10, 15);
      if (nibble_at) {
        out[*nibble_at] = static_cast<char>(out[*nibble_at] | nibble << 4);
        nibble_at.reset();
      } else {
        nibble_at = out.size();
        out += static_cast<char>(nibble);
      }
    }
    if (length >= 25) out += static_cast<char>(std::min<std::size_t>(length - 25, 255));
    if (length >= 280) {
      out += (length - 3 <= 0xffff ? Wire().u16(length - 3) : Wire().u16(0).u32(length - 3)).str();
    }
    add_flag(1);
  }
  const std::size_t last_flags = flags_at;
  while (flags_at == last_flags) add_flag(1);
  out.resize(flags_at);
  return out;
}

// Records are added to the current buffer. The clock runs at 10 MHz.
class EtlBuilder {
 public:
  static constexpr std::uint64_t kOrigin = 5'000'000'000;
  // 2026-03-14T03:11:58Z: (1773457918 + 11644473600) * 10^7
  static constexpr std::uint64_t kStart = 134'179'315'180'000'000;

  EtlBuilder(std::size_t pointer_size, bool compressed, std::uint32_t lost_events = 0)
      : word_(pointer_size) {
    Wire header;
    header.pad_to(44).u32(word_).u32(lost_events).pad_to(word_ == 8 ? 256 : 248);
    header.u64(10'000'000).u64(kStart).u32(1).u32(0);
    kernel(0, 0, 0, header.str(), 2).next_buffer();
    compressed_ = compressed;
  }

  EtlBuilder& next_buffer() {
    const std::string body =
        compressed_ ? compress_xpress(records_.str()) : records_.str() + std::string(24, '\xff');
    Wire buffer;
    buffer.u32(72 + body.size()).pad_to(0x30).u32(72 + records_.str().size());
    file_ += buffer.u16(compressed_ ? 0x40 : 0).pad_to(72).raw(body).str();
    records_ = {};
    return *this;
  }
  std::string finish() { return next_buffer().file_; }

  EtlBuilder& raw(std::string_view record) {
    records_.raw(record).align(8);
    return *this;
  }

  EtlBuilder& runtime(std::uint32_t pid, const WireEvent& event, std::size_t pointer_size,
                      bool with_stack = false) {
    return manifest(guid(0xe13c0d23, 0xccbc, 0x4e12, 0x931bd9cc2eee27e4), pid, event, pointer_size,
                    with_stack);
  }
  EtlBuilder& runtime(std::uint32_t pid, const std::vector<WireEvent>& events) {
    for (const WireEvent& event : events) runtime(pid, event, word_);
    return *this;
  }
  EtlBuilder& rundown(std::uint32_t pid, const WireEvent& event) {
    return manifest(guid(0xa669021c, 0xc450, 0x4609, 0xa0355af59af4df18), pid, event, word_, false);
  }
  EtlBuilder& benchmark(std::uint32_t pid, std::uint64_t micros, std::uint16_t id,
                        std::uint64_t operations) {
    return manifest(guid(0xb72d0890, 0x7a18, 0x5b01, 0x3bbd89af5f3b954f), pid,
                    {micros, 1, id, Wire().u64(operations).str()}, word_, false);
  }

  // The opcodes are 1 for a start, 2 for an exit, and 3 and 4 for the lists at the trace's ends.
  EtlBuilder& process(std::uint64_t micros, std::uint8_t opcode, std::uint32_t pid,
                      std::string_view image) {
    Wire payload;
    payload.zeros(word_).u32(pid).zeros(12 + word_ + 4);
    payload.integer(0x1000, word_).zeros(word_).u8(1).u8(2).zeros(6 + 2 * 4);  // a SID
    return kernel(micros, 3, opcode, payload.raw(image).u8(0).wide(u"command line").str(), 4);
  }
  EtlBuilder& memory(std::uint64_t micros, std::uint32_t pid, std::uint64_t peak_virtual,
                     std::uint64_t peak_working_set) {
    Wire payload;
    payload.u32(pid).pad_to(16).integer(peak_virtual, word_).integer(peak_working_set, word_);
    return kernel(micros, 3, 33, payload.str(), 2);
  }
  EtlBuilder& thread(std::uint32_t pid, std::uint32_t tid) {
    return kernel(0, 5, 3, Wire().u32(pid).u32(tid).str(), 3);
  }
  EtlBuilder& thread_name(std::uint32_t pid, std::uint32_t tid, std::u16string_view name) {
    return kernel(1, 5, 72, Wire().u32(pid).u32(tid).wide(name).str(), 2);
  }
  EtlBuilder& interval(std::uint64_t micros, std::uint32_t source, std::uint32_t interval) {
    return perf_info(micros, 73, Wire().u32(source).u32(interval).u32(0).str());
  }
  EtlBuilder& cpu_sample(std::uint64_t micros, std::uint32_t tid) {
    return perf_info(micros, 46, Wire().zeros(word_).u32(tid).u16(1).str());
  }
  EtlBuilder& counter_sample(std::uint64_t micros, std::uint32_t tid, std::uint16_t source) {
    return perf_info(micros, 47, Wire().zeros(word_).u32(tid).u16(source).str());
  }

 private:
  static std::string guid(std::uint32_t a, std::uint16_t b, std::uint16_t c, std::uint64_t rest) {
    return Wire().u32(a).u16(b).u16(c).u64(__builtin_bswap64(rest)).str();
  }
  static std::uint64_t ticks(std::uint64_t micros) { return kOrigin + 10 * micros; }

  EtlBuilder& kernel(std::uint64_t micros, std::uint8_t group, std::uint8_t opcode,
                     const std::string& payload, std::uint16_t version) {
    Wire out;
    out.u16(version).u8(word_ == 8 ? 2 : 1).u8(0xc0).u16(32 + payload.size()).u8(opcode).u8(group);
    return raw(out.u32(4444).u32(4444).u64(ticks(micros)).pad_to(32).raw(payload).str());
  }
  EtlBuilder& perf_info(std::uint64_t micros, std::uint8_t opcode, const std::string& payload) {
    Wire out;
    out.u16(2).u8(word_ == 8 ? 0x11 : 0x10).u8(0xc0).u16(16 + payload.size()).u8(opcode).u8(15);
    return raw(out.u64(ticks(micros)).raw(payload).str());
  }
  EtlBuilder& manifest(const std::string& provider, std::uint32_t pid, const WireEvent& event,
                       std::size_t pointer_size, bool with_stack) {
    Wire body;
    if (with_stack) {
      body.u16(24).u16(6).u16(1).u16(16).zeros(16);
      body.u16(16).u16(1).u16(0).u16(8).zeros(8);
    }
    body.raw(event.payload);
    Wire out;
    out.u16(80 + body.str().size()).u8(pointer_size == 8 ? 0x13 : 0x12).u8(0xc0);
    out.u16(with_stack ? 1 : 0).u16(0).u32(event.thread).u32(pid).u64(ticks(event.micros));
    return raw(out.raw(provider).u16(event.id).pad_to(80).raw(body.str()).str());
  }

  std::size_t word_;
  bool compressed_ = false;
  Wire records_;
  std::string file_;
};

}  // namespace gcconv::test
