#include "parsers/sources/process_records.h"

#include "parsers/formats.h"

namespace gcconv {

// What has no date cannot be placed among the GC records, and `record` writes none such.
class ProcessRecords::Collector final : public RunSink {
 public:
  explicit Collector(ProcessRecords& kept) : kept_(kept) {}

  void on_sample(const Sample& sample) override { keep(sample, kept_.samples); }
  void on_totals(const Totals& interval) override { keep(interval, kept_.totals); }
  void on_marker(const Marker& marker) override { keep(marker, kept_.markers); }
  void on_loss(const Loss& loss) override { keep(loss, kept_.losses); }
  void on_setting(const Setting& setting) override { kept_.settings.on_setting(setting); }

  // A part from the middle of the file has only a later end to tell.
  void finish(const Run& ended) override {
    if (!ended.first.wall || !ended.last.wall) return;
    if (ended.format.known()) {
      kept_.run = ended;
    } else if (kept_.run) {
      kept_.run->last = ended.last;
    }
  }

 private:
  template <typename Record>
  static void keep(const Record& record, std::deque<Record>& records) {
    if (record.start.wall) records.push_back(record);
  }

  ProcessRecords& kept_;
};

std::unique_ptr<RunSink> ProcessRecords::open_run(const Run& /*opened*/) {
  return std::make_unique<Collector>(*this);
}

void ProcessRecords::read_more(std::string_view lines) {
  MemorySource bytes(lines);
  BufferedInput input(bytes);
  Diagnostics ignored;  // each part is a run that is cut off
  Reading reading({}, *this, ignored);
  if (const FileFormat* saved = find_file_format(lines, {})) saved->read(input, reading);
}

}  // namespace gcconv
