// Lines of detail that the command at hand has no use for. They are most of a log.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string_view>

#include "model/records/sink.h"
#include "parsers/text/cursor.h"

namespace gcconv::hotspot {

// Tells them by their first four letters, with one probe of a small table; a std::unordered_set
// made `summary` 4% slower. Where two words share a slot, one is read anyway, which does no harm.
// It is not for a command that wants phases: at debug level, their names can start like any line.
class UnwantedLines {
 public:
  explicit UnwantedLines(const Wants& wants) {
    add({"Pre Evacuate", "Merge Heap", "Evacuate", "Post Evacuate", "Other", "Mark"});
    add({"Free", "NMethods", "Candidates", "Forwarding", "Age Table", "Min Capacity", "Heap"});
    if (!wants.spaces) add({"Eden", "Survivor"});
    if (!wants.spaces && !wants.metrics) add({"Metaspace"});
    if (!wants.all_samples) {
      add({"Small", "Medium", "Large", "Soft", "Weak", "Final", "Phantom", "Compacted"});
    }
  }

  // `text` is what follows "GC(n) ".
  bool has(std::string_view text) const {
    Cursor in(text);
    if (in.peek(1) == ':') in.advance(2);  // ZGC's generation
    in.blanks();
    return in.left() >= sizeof(Word) && words_[slot_of(word_at(in.rest()))] == word_at(in.rest());
  }

 private:
  using Word = std::uint32_t;

  static Word word_at(std::string_view text) {
    Word word = 0;
    std::memcpy(&word, text.data(), sizeof word);
    return word;
  }
  static std::size_t slot_of(Word word) { return (word * 0x9e3779b1U) >> 24; }

  void add(std::initializer_list<std::string_view> starts) {
    for (const std::string_view start : starts) words_[slot_of(word_at(start))] = word_at(start);
  }

  std::array<Word, 256> words_{};
};

}  // namespace gcconv::hotspot
