// Builds nettrace files of version 4 or 6.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tests/parsers/dotnet/wire.h"

namespace gcconv::test {

// The trace begins at 2026-03-14T03:11:58.250Z, in process 77. An event's metadata id is its own
// id, and its thread's index is the thread's id.
class NettraceBuilder {
 public:
  static constexpr std::uint64_t kOrigin = 7'000'000'000;

  NettraceBuilder(int version, bool compressed, std::uint64_t ticks_per_micro = 1000)
      : version6_(version == 6), compressed_(compressed), ticks_per_micro_(ticks_per_micro) {
    Wire header;
    header.u16(2026).u16(3).u16(6).u16(14).u16(3).u16(11).u16(58).u16(250);
    header.u64(kOrigin).u64(ticks_per_micro * 1'000'000).u32(8);
    file_.raw("Nettrace");
    if (version6_) {
      file_.u32(0).u32(6).u32(0);
      block(1, "", header.u32(2).counted("Other").counted("1").counted("ProcessId").counted("77"));
    } else {
      file_.u32(20).raw("!FastSerialization.1");
      open_object("Trace").raw(header.u32(77).u32(2).u32(0).str()).u8(6);
    }
    for (const std::uint32_t id : {1, 2, 3, 4, 7, 8, 9, 10, 202, 204, 205}) {
      define(id, "Microsoft-Windows-DotNETRuntime", id);
    }
  }

  NettraceBuilder& define(std::uint32_t id, std::string_view provider, std::uint32_t event_id,
                          std::string_view name = "") {
    if (version6_) {
      Wire row;
      row.varint(id).counted(provider).varint(event_id).counted(name).u16(0).u16(2).u8(9).u8(1);
      return block(3, "", Wire().u16(2).u16(0).u16(row.str().size()).raw(row.str()));
    }
    Wire row;
    row.u32(id).wide(std::u16string(provider.begin(), provider.end())).u32(event_id);
    row.wide(std::u16string(name.begin(), name.end()));
    return block(3, "MetadataBlock", rows({{0, 0, 0, row.u64(1).u32(1).u32(4).u32(0).str()}}));
  }

  // One block.
  NettraceBuilder& events(const std::vector<WireEvent>& events) {
    return block(2, "EventBlock", rows(events));
  }
  NettraceBuilder& lose(std::uint32_t thread, std::uint32_t events) {
    sequence_[thread] += events;
    return *this;
  }
  NettraceBuilder& reuse_thread_id(std::uint32_t thread) {
    sequence_[thread] = 0;
    return *this;
  }
  NettraceBuilder& sequence_point(std::uint64_t micros) {
    Wire body;
    body.u64(ticks(micros)).zeros(version6_ ? 4 : 0).u32(sequence_.size());
    for (const auto& [thread, sequence] : sequence_) {
      version6_ ? body.varint(thread).varint(sequence) : body.u64(thread).u32(sequence);
    }
    return block(4, "SPBlock", body);
  }
  NettraceBuilder& unknown_block() { return block(99, "FutureBlock", Wire().raw("12345")); }

  // Version 6 only.
  NettraceBuilder& thread(std::uint32_t index, std::uint32_t pid) {
    Wire row;
    row.varint(index).u8(1).counted("name").u8(4).counted("k").counted("v").u8(3).varint(9000);
    row.u8(2).varint(pid);
    return block(6, "", Wire().u16(row.str().size()).raw(row.str()));
  }
  NettraceBuilder& remove_thread(std::uint32_t index) {
    return block(7, "", Wire().varint(index).varint(sequence_[index]));
  }

  const std::string& unfinished() const { return file_.str(); }
  std::string finish() { return (version6_ ? file_.u32(0) : file_.u8(1)).str(); }

 private:
  std::uint64_t ticks(std::uint64_t micros) const { return kOrigin + micros * ticks_per_micro_; }

  Wire& open_object(std::string_view name) {
    return file_.u8(5).u8(5).u8(1).u32(4).u32(4).u32(name.size()).raw(name).u8(6);
  }
  NettraceBuilder& block(std::uint32_t kind, std::string_view name, const Wire& body) {
    if (version6_) {
      file_.u32(kind << 24 | body.str().size()).raw(body.str());
    } else {
      open_object(name).u32(body.str().size()).align(4).raw(body.str()).u8(6);
    }
    return *this;
  }

  Wire rows(const std::vector<WireEvent>& events) {
    Wire out;
    out.u16(20).u16(compressed_ ? 1 : 0).u64(0).u64(0);
    std::uint32_t last_sequence = 0;
    std::uint64_t last_ticks = 0;
    for (const WireEvent& event : events) {
      const std::uint32_t sequence = event.id == 0 ? 0 : ++sequence_[event.thread];
      const std::size_t activities = version6_ ? 4 : 32;
      if (compressed_) {
        out.u8(version6_ ? 0x9f : 0xbf).varint(event.id).varint(sequence - last_sequence - 1);
        out.varint(event.thread).varint(0).varint(event.thread).varint(300);
        out.varint(ticks(event.micros) - last_ticks).zeros(version6_ ? 1 : 32);
        out.varint(event.payload.size()).raw(event.payload);
      } else {
        out.u32(44 + activities + event.payload.size()).u32(event.id).u32(sequence);
        out.u64(event.thread).u64(event.thread).u64(0).u64(ticks(event.micros)).zeros(activities);
        out.u32(event.payload.size()).raw(event.payload).align(version6_ ? 1 : 4);
      }
      last_sequence = sequence;
      last_ticks = ticks(event.micros);
    }
    return out;
  }

  bool version6_;
  bool compressed_;
  std::uint64_t ticks_per_micro_;
  std::map<std::uint32_t, std::uint32_t> sequence_;
  Wire file_;
};

}  // namespace gcconv::test
