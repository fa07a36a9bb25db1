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

// The "] GC(n) " of the latest line, and where it stands. Most lines repeat both, and comparing is
// quicker than reading.
class RepeatedId {
 public:
  // It is the part of `line` from `start` to `end`.
  void remember(std::string_view line, std::size_t start, std::size_t end, GcId id) {
    if (end - start > sizeof bytes_) return forget();
    bytes_ = mask_ = {};
    std::memcpy(bytes_.data(), &line[start], end - start);
    std::memset(mask_.data(), 0xff, end - start);
    start_ = start;
    end_ = end;
    least_length_ = start_ + sizeof bytes_;
    id_ = id;
  }
  void forget() { least_length_ = std::string_view::npos; }

  bool stands_in(std::string_view line) const {
    if (line.size() < least_length_) return false;
    Words words;
    std::memcpy(words.data(), line.data() + start_, sizeof words);
    return (((words[0] & mask_[0]) ^ bytes_[0]) | ((words[1] & mask_[1]) ^ bytes_[1])) == 0;
  }
  // For a line that it stands in.
  std::string_view rest_of(std::string_view line) const {
    return {line.data() + end_, line.size() - end_};
  }
  GcId id() const { return id_; }

 private:
  using Words = std::array<std::uint64_t, 2>;
  Words bytes_{};
  Words mask_{};
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  // Of a line that holds all the bytes that are compared. No line has it while nothing is
  // remembered.
  std::size_t least_length_ = std::string_view::npos;
  GcId id_ = 0;
};

class UnifiedParser final : public LineParser {
 public:
  UnifiedParser(Reading& reading, const Origin& origin) : LineParser(reading, origin, {"[", "]"}) {}

  [[gnu::always_inline]] bool read(const Line& line) override {
    if (!repeated_.stands_in(line.text) || !layout_.opens(line.text) ||
        (!identity_.empty() && layout_.identity(line.text) != identity_))
      return layout_.fits(line.text) ? read_message(line) : read_with_new_layout(line);
    // The line before settled which process and run this is.
    const std::string_view rest = repeated_.rest_of(line.text);
    if (!line.terminated || !current_->can_pass_over(rest))
      current_->read({line, layout_, origin_, rest, repeated_.id()});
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
