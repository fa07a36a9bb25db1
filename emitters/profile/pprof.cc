#include <protozero/pbf_writer.hpp>
#include <ranges>
#include <string>
#include <unordered_map>

#include "emitters/escape.h"
#include "emitters/gzip_writer.h"
#include "emitters/profile/profile_formats.h"

namespace gcconv {
namespace {

// The numbers of the fields in profile.proto.
namespace pprof_field {
constexpr int kSampleType = 1, kSample = 2, kLocation = 4, kFunction = 5, kString = 6, kTime = 9,
              kDuration = 10;
constexpr int kTypeName = 1, kTypeUnit = 2;
constexpr int kSampleLocations = 1, kSampleValues = 2, kSampleLabel = 3;
constexpr int kLabelKey = 1, kLabelText = 2;
constexpr int kId = 1, kLocationLine = 4, kLineFunction = 1, kFunctionName = 2;
}  // namespace pprof_field

class PprofWriter {
 public:
  explicit PprofWriter(std::string& bytes) : profile_(bytes) { text_id(""); }

  void add_sample_type(std::string_view name, std::string_view unit) {
    const std::int64_t name_id = text_id(name);
    const std::int64_t unit_id = text_id(unit);
    protozero::pbf_writer type(profile_, pprof_field::kSampleType);
    type.add_int64(pprof_field::kTypeName, name_id);
    type.add_int64(pprof_field::kTypeUnit, unit_id);
  }

  void add_sample(const SampleKey& key, const Weight& weight) {
    std::vector<std::uint64_t> locations;
    for (const Symbol frame : key.stack.frames() | std::views::reverse)
      locations.push_back(location_id(frame));
    if (locations.empty()) locations.push_back(location_id(key.type));
    const std::int64_t label_key = text_id("type");
    const std::int64_t label_text = text_id(name_of(key.type));
    const std::array values{weight.samples, weight.bytes};

    protozero::pbf_writer sample(profile_, pprof_field::kSample);
    sample.add_packed_uint64(pprof_field::kSampleLocations, locations.begin(), locations.end());
    sample.add_packed_int64(pprof_field::kSampleValues, values.begin(), values.end());
    protozero::pbf_writer label(sample, pprof_field::kSampleLabel);
    label.add_int64(pprof_field::kLabelKey, label_key);
    label.add_int64(pprof_field::kLabelText, label_text);
  }

  void add_times(const MergedSamples& samples) {
    if (samples.start)
      profile_.add_int64(pprof_field::kTime, samples.start->time_since_epoch().count());
    if (const std::optional<Nanos> duration = samples.duration.value())
      profile_.add_int64(pprof_field::kDuration, duration->count());
  }

 private:
  static std::string_view name_of(Symbol symbol) {
    return symbol.known() ? symbol.view() : Stack::kUnknownFrame;
  }

  // These write a field of the profile the first time, so no other field may be open.
  std::int64_t text_id(std::string_view text) {
    const auto [entry, is_new] = texts_.try_emplace(text, texts_.size());
    if (is_new) profile_.add_string(pprof_field::kString, terminal_text(text));
    return entry->second;
  }
  // Each function has one location, with the same id.
  std::uint64_t location_id(Symbol function) {
    std::uint64_t& id = locations_[function];
    if (id != 0) return id;
    id = locations_.size();
    const std::int64_t name = text_id(name_of(function));
    {
      protozero::pbf_writer named(profile_, pprof_field::kFunction);
      named.add_uint64(pprof_field::kId, id);
      named.add_int64(pprof_field::kFunctionName, name);
    }
    protozero::pbf_writer location(profile_, pprof_field::kLocation);
    location.add_uint64(pprof_field::kId, id);
    protozero::pbf_writer(location, pprof_field::kLocationLine)
        .add_uint64(pprof_field::kLineFunction, id);
    return id;
  }

  protozero::pbf_writer profile_;
  std::unordered_map<std::string_view, std::int64_t> texts_;
  ByArrival<Symbol, std::uint64_t> locations_;
};

}  // namespace

void write_pprof(Buffer& out, const MergedSamples& samples) {
  std::string bytes;
  PprofWriter profile(bytes);
  profile.add_sample_type("samples", "count");
  profile.add_sample_type("alloc_space", "bytes");
  for (const auto& [key, weight] : samples.weights()) profile.add_sample(key, weight);
  profile.add_times(samples);
  write_gzipped(out, bytes);
}

}  // namespace gcconv
