// Writes small JFR chunks, for the cases that no JVM can be made to record on demand.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "model/records/units.h"

namespace gcconv::jfr::test {

inline std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80 && bytes.size() < 8; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

inline std::string big_endian(std::uint64_t value) {
  std::string bytes;
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
  return bytes;
}

inline std::string utf8_string(std::string_view text) {
  return '\3' + varint(text.size()) + std::string(text);
}

inline std::string record_of(std::uint64_t type_id, const std::string& body) {
  const std::string rest = varint(type_id) + body;
  std::size_t size = rest.size() + 1;
  while (varint(size).size() + rest.size() != size) ++size;
  return varint(size) + rest;
}

// A type is declared by its first event, so later ones must have the same fields.
class ChunkWriter {
 public:
  static constexpr WallTime kJvmStart{std::chrono::seconds(1'700'000'000)};

  struct Pooled {
    std::string text;
  };
  using Value = std::variant<std::int64_t, Nanos, std::string, Pooled>;
  using Fields = std::vector<std::pair<std::string, Value>>;

  // Times are uptimes.
  explicit ChunkWriter(Nanos from = {}, Nanos to = std::chrono::seconds(10))
      : from_(from), to_(to) {}

  WallTime jvm_start = kJvmStart;
  std::int64_t ticks_per_nanosecond = 1;
  std::uint64_t first_type_id = 20;
  bool metadata_last = false;  // as on JDK 8 and 11

  // Returns the id of the type.
  std::int64_t declare(const std::string& type, const Fields& fields = {}) {
    const auto added = types_.try_emplace(type, first_type_id + types_.size(), fields);
    return static_cast<std::int64_t>(added.first->second.first);
  }

  void add(const std::string& type, Nanos start, Nanos duration, const Fields& fields) {
    std::string body = encode(start) + encode(duration);
    for (const auto& field : fields) body += encode(field.second);
    add_bytes(record_of(declare(type, fields), body));
  }

  void add_bytes(const std::string& bytes) { events_ += bytes; }

  void collection(GcId id, const std::string& name, Nanos start, Nanos duration, Nanos paused,
                  const std::string& cause = "Allocation Failure") {
    add("jdk.GarbageCollection", start, duration,
        {{"gcId", id},
         {"name", Pooled{name}},
         {"cause", Pooled{cause}},
         {"sumOfPauses", paused},
         {"longestPause", paused}});
  }
  void pause(GcId id, const std::string& name, Nanos start, Nanos duration) {
    add("jdk.GCPhasePause", start, duration, {{"gcId", id}, {"name", name}});
  }
  void heap(GcId id, const std::string& when, Nanos time, Bytes used) {
    add("jdk.GCHeapSummary", time, {}, {{"gcId", id}, {"when", Pooled{when}}, {"heapUsed", used}});
  }
  // A collection that is one pause.
  void stop(GcId id, const std::string& name, Nanos start, Nanos duration) {
    pause(id, "GC Pause", start, duration);
    collection(id, name, start, duration, duration);
  }
  void setting(const std::string& type, const std::string& name, const std::string& value) {
    add("jdk.ActiveSetting", from_, {}, {{"id", declare(type)}, {"name", name}, {"value", value}});
  }
  void identify(std::int64_t pid) { add("jdk.JVMInformation", from_, {}, {{"pid", pid}}); }

  std::string bytes() const {
    constexpr std::size_t kHeader = 68;
    // The constants come after the events that use them.
    const std::string records = events_ + checkpoint();
    const std::string body = metadata_last ? records + metadata() : metadata() + records;
    return std::string("FLR\0\0\2\0\1", 8) + big_endian(kHeader + body.size()) + big_endian(0) +
           big_endian(kHeader + (metadata_last ? records.size() : 0)) +
           big_endian((jvm_start + from_).time_since_epoch().count()) +
           big_endian((to_ - from_).count()) + big_endian(from_.count() * ticks_per_nanosecond) +
           big_endian(ticks_per_nanosecond * 1'000'000'000) + std::string("\0\0\0\1", 4) + body;
  }

 private:
  enum BuiltIn : std::uint8_t { kLong = 2, kString, kLabel, kTimespan };
  using Attributes = std::vector<std::pair<std::string, std::string>>;

  std::string encode(const Value& value) {
    if (const auto* number = std::get_if<std::int64_t>(&value)) return varint(*number);
    if (const auto* span = std::get_if<Nanos>(&value)) {
      return varint(span->count() * ticks_per_nanosecond);
    }
    if (const auto* text = std::get_if<std::string>(&value)) return utf8_string(*text);
    return varint(pool_.try_emplace(std::get<Pooled>(value).text, pool_.size()).first->second);
  }

  std::string checkpoint() const {
    std::string body = std::string(4, '\0') + varint(1) + varint(kLabel) + varint(pool_.size());
    for (const auto& [text, key] : pool_) body += varint(key) + utf8_string(text);
    return record_of(1, body);
  }

  std::string metadata() const {
    std::string table;
    std::size_t strings = 0;
    const auto index = [&](const std::string& text) {
      table += utf8_string(text);
      return varint(strings++);
    };
    const auto element = [&](const std::string& name, const Attributes& attributes,
                             const std::vector<std::string>& children = {}) {
      std::string bytes = index(name) + varint(attributes.size());
      for (const auto& [key, value] : attributes) (bytes += index(key)) += index(value);
      bytes += varint(children.size());
      for (const std::string& child : children) bytes += child;
      return bytes;
    };
    const auto type = [&](std::uint64_t id, const std::string& name, const Fields& fields = {}) {
      std::vector<std::string> children;
      for (const auto& [field, value] : fields) {
        constexpr BuiltIn kTypes[] = {kLong, kLong, kString, kLabel};
        Attributes attributes = {{"name", field}, {"class", std::to_string(kTypes[value.index()])}};
        if (std::holds_alternative<Pooled>(value)) attributes.emplace_back("constantPool", "true");
        std::vector<std::string> annotations;
        if (std::holds_alternative<Nanos>(value)) {
          annotations.push_back(
              element("annotation", {{"class", std::to_string(kTimespan)}, {"value", "TICKS"}}));
        }
        children.push_back(element("field", attributes, annotations));
      }
      return element("class", {{"id", std::to_string(id)}, {"name", name}}, children);
    };
    std::vector<std::string> classes = {type(kLong, "long"), type(kString, "java.lang.String"),
                                        type(kLabel, "Label", {{"text", std::string()}}),
                                        type(kTimespan, "jdk.jfr.Timespan")};
    for (const auto& [name, declared] : types_) {
      Fields fields = {{"startTime", Nanos{}}, {"duration", Nanos{}}};
      fields.insert(fields.end(), declared.second.begin(), declared.second.end());
      classes.push_back(type(declared.first, name, fields));
    }
    const std::string root = element("root", {}, {element("metadata", {}, classes)});
    return record_of(0, std::string(3, '\0') + varint(strings) + table + root);
  }

  Nanos from_;
  Nanos to_;
  std::map<std::string, std::pair<std::uint64_t, Fields>> types_;
  std::map<std::string, std::uint64_t> pool_;
  std::string events_;
};

}  // namespace gcconv::jfr::test
