// One process that is being recorded, and its files.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cmd/record/recording.h"
#include "cmd/record/sampler.h"
#include "emitters/buffer.h"
#include "model/records/profile.h"
#include "parsers/sources/source.h"

namespace gcconv::recorder {

// What gets the GC records of a runtime into its subject's files.
class Tap {
 public:
  virtual ~Tap() = default;

  // Takes what is new. Called a few times a second, and when descriptor() is readable.
  virtual void collect() = 0;
  virtual int descriptor() const { return -1; }
  // Called with each of the process's samples.
  virtual void sample(const Stamp& /*now*/) {}
  // Whether records have stopped coming for good, though the process may live on.
  virtual bool has_run_dry() const { return false; }
  // False if the collector has lately had room, so that an error for want of it was only quoted.
  virtual bool may_be_out_of_heap() { return true; }
  // Turns off what it turned on, unless the process has ended, and takes the rest.
  virtual void stop(bool has_ended) = 0;
};

class Subject {
 public:
  // The longest that attend() is to be put off, so that live rows have their pauses in time.
  static constexpr Nanos kBetweenLooks = std::chrono::milliseconds(250);

  // `found` is empty where the process ended before it was seen, or the system shows none. It is
  // then called `fallback_name`.
  Subject(Recording& into, std::optional<Pid> pid, std::optional<Process> found,
          const RuntimeProfile& runtime, std::string_view fallback_name);
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;

  // Call once its collections are being logged, or are known not to be. They were from now on, or
  // from its start.
  void begin(bool from_its_start);
  // Takes what is due, and sees whether the process has ended.
  void attend();
  // For an end that was learnt elsewhere. Only the first counts, unless it did not tell how.
  void set_ending(const Ending& how);
  // Ends its recording.
  void close();
  // And removes its files.
  void discard();

  // To its file with this ending. Even with no bytes that makes the file, which says that the log
  // was on.
  void append(std::string_view ending, std::string_view bytes);
  // To its log, with the date in front as `docker logs --timestamps` has it.
  void append_line(WallTime time, std::string_view text);
  const Descriptor& file(std::string_view ending) { return files_[ending]; }
  bool has_file(std::string_view ending) const { return files_.contains(ending); }
  // For samples, settings and the like, once it has begun.
  RunSink& records() { return *records_; }
  Stamp stamp_at(WallTime time) const;

  // Tells the user, with its name in front.
  void note(std::string_view clause) const;
  void note_no_collections(std::string_view why) const;
  const std::string& stem() const { return stem_; }
  std::string path_of(std::string_view ending) const;

  bool has_runtime() const { return run.runtime != &kUnknownRuntime; }
  bool is_open() const { return records_ != nullptr; }
  const std::optional<Ending>& ending() const { return ending_; }
  // Since it ended, or was last written to.
  Nanos since_last_news() const { return Clock::now() - last_news_; }
  std::optional<Bytes> resident() const {
    return sampler_ ? sampler_->last_resident() : std::nullopt;
  }
  // What to wait for: these, or that much time.
  void add_descriptors(std::vector<int>& descriptors) const;
  Nanos until_next_sample() const;

  Recording& recording;
  std::optional<Process> process;
  Run run;
  std::vector<Setting> settings;  // that were learnt before it began
  bool has_collected = false;     // as far as the tap has seen
  std::unique_ptr<Tap> tap;

 private:
  using Clock = std::chrono::steady_clock;

  void sample();
  void write_records();

  std::string stem_;
  WallTime started_;
  std::optional<Sampler> sampler_;
  Clock::time_point next_sample_;
  std::optional<Ending> ending_;
  Clock::time_point last_news_;
  std::map<std::string_view, Descriptor> files_;  // by ending
  Buffer buffer_;
  std::unique_ptr<RunSink> records_;
};

}  // namespace gcconv::recorder
