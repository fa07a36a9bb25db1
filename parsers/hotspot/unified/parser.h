// Finds the unified log lines (JDK 9 and later) in a stream, and gives each to its JVM's run.
#pragma once

#include <array>
#include <cstring>
#include <memory>
#include <string>

#include "parsers/hotspot/unified/unified_run.h"
#include "parsers/hotspot/unified/wrapped_lines.h"
#include "parsers/text/runs/run_tracker.h"

namespace gcconv::hotspot {

// The "GC(n) " of the latest line. Most lines repeat it, and comparing is quicker than reading.
class RepeatedId {
 public:
  void remember(std::string_view prefix, GcId number) {
    *this = {};
    if (prefix.size() > sizeof bytes_) return;
    std::memcpy(bytes_.data(), prefix.data(), prefix.size());
    std::memset(mask_.data(), 0xff, prefix.size());
    length = prefix.size();
    id = number;
  }

  bool starts(std::string_view text) const {
    Words words;
    if (length == 0 || text.size() < sizeof words) return false;
    std::memcpy(words.data(), text.data(), sizeof words);
    return (((words[0] & mask_[0]) ^ bytes_[0]) | ((words[1] & mask_[1]) ^ bytes_[1])) == 0;
  }

  std::size_t length = 0;
  GcId id = 0;

 private:
  using Words = std::array<std::uint64_t, 2>;
  Words bytes_{};
  Words mask_{};
};

class UnifiedParser final : public LineParser {
 public:
  UnifiedParser(Reading& reading, const Origin& origin) : LineParser(reading, origin, {"[", "]"}) {}

  [[gnu::always_inline]] bool read(const Line& line) override {
    if (!layout_.fits(line.text)) return read_with_new_layout(line);
    const std::string_view text = layout_.message(line.text);
    if (!repeated_.starts(text) || layout_.identity(line.text) != identity_) {
      return read_message(line);
    }
    // The line before settled which process and run this is.
    const std::string_view rest(text.data() + repeated_.length, text.size() - repeated_.length);
    if (!line.terminated || !current_->can_pass_over(rest))
      current_->read({line, layout_, origin_, rest, repeated_.id});
    unstamped_ = {line.text.data(), line.text.size()};
    return true;
  }
  bool read_block(LineBlock& lines) override;
  bool read_broken(const Line& line) override;
  bool read_pieces(const Line& line) override;
  TextRun* latest_run() override { return active() ? &current_->run() : nullptr; }

  void release_lines() override {
    if (!unstamped_.empty()) stamp_last_line();
  }
  bool active() const override { return current_ != nullptr; }
  void next_file() override;
  void idle() override;
  void finish() override;

 private:
  bool read_with_new_layout(const Line& line);
  bool read_message(const Line& line);
  bool is_gc_output(const Message& message) const;
  void stamp_last_line();
  void keep_last_line();
  bool read_as_wrapped(const Line& line);

  void select_process(const Message& message);
  void start_run(std::string key, const Message& message);

  Layout layout_;
  RepeatedId repeated_;
  // The latest line. Its clock is read only if it turns out to be the last of a block or a run.
  std::string_view unstamped_;
  WrappedLines wrapped_;
  const char* kept_line_ = nullptr;  // `unstamped_`, once `wrapped_` has it

  RunTracker<UnifiedRun> runs_;
  std::string identity_;           // the host and pid on the latest line
  UnifiedRun* current_ = nullptr;  // the latest of them
};

}  // namespace gcconv::hotspot
