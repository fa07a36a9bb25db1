// Reads the exports of log stores and the JSON of log shippers: JSON, JSON Lines, CSV and rows with
// tabs. It gives the program's lines oldest first, each with its sender and its time.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "parsers/text/envelopes/envelope.h"
#include "parsers/text/exports/csv_rows.h"
#include "parsers/text/exports/field_roles.h"
#include "parsers/text/exports/json_entries.h"

namespace gcconv {

class ExportReader {
 public:
  using Deliver = std::function<void(const Enveloped&, const Line&)>;

  ExportReader(Reading& reading, const TextSettings& settings, Deliver deliver);

  // These return whether the line was an entry. With `guess`, see FieldRoles::fill.
  bool read_json_line(const Line& line, bool guess);
  bool read_tabbed_line(const Line& line);

  // These read a whole file. Text in it that is no entry goes to `other`. The export itself
  // starts at `offset`, or below its title.
  using Other = std::function<void(const Line&)>;
  // Returns false if the JSON is not valid, and all lines went to `other` for that reason.
  bool read_json_documents(BufferedInput& input, std::size_t offset, const Other& other);
  void read_csv(BufferedInput& input, CsvShape shape, const Other& other);

  // Delivers the entries that were held back to judge the export by, unless they are newest first.
  void idle();
  // Delivers all that is left of the current file.
  void end_file();
  // Delivers the lines whose last part never came.
  void finish();

  bool has_found_text() const { return roles_.has_found_text(); }
  std::string complaint() const { return roles_.complaint(); }

 private:
  enum class State : std::uint8_t { kSampling, kStreaming, kHoldingAll };
  // One that came before any GC output, and so before its text's field and the order were known.
  struct EarlyEntry {
    std::vector<HeldField> fields;
    std::size_t own = 0;
    bool guess = false;
    Count line = 0;
  };
  // One output of one sender.
  struct Channel {
    LineParts parts;
    ExportEntry latest;           // while parts are waiting
    bool keeps_newlines = false;  // so an entry without one is a part of a line
  };

  bool take(std::span<const HeldField> fields, std::size_t own);
  bool place(std::span<const HeldField> fields, std::size_t own, bool guess, Count line);
  void place_early_entries(std::size_t leaving);
  void judge_sample();
  void release_held();
  void deliver(const ExportEntry& entry);
  void deliver_lines(const ExportEntry& entry, std::string_view text, bool terminated);
  Channel& channel_of(const ExportEntry& entry);

  Reading& reading_;
  const TextSettings& settings_;
  Deliver deliver_;
  FieldRoles roles_;
  JsonEntries json_;
  FieldStack row_;

  // Of the value or row being read.
  Count line_ = 0;
  bool counts_entries_ = false;  // an entry's number stands for its line, which is not known
  bool guess_ = true;
  Count entries_ = 0;

  State state_ = State::kSampling;
  std::deque<EarlyEntry> early_;
  std::vector<ExportEntry> held_;
  Bytes held_size_ = 0;
  ExportEntry entry_;
  std::map<std::string, Channel> channels_;
};

}  // namespace gcconv
