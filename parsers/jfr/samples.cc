#include "parsers/jfr/samples.h"

#include <bit>
#include <cctype>
#include <string>

namespace gcconv::jfr {
namespace {

using enum EventType;

// In the unit that ends the name of its sample.
double sample_value(std::int64_t number, Content content) {
  if (content == Content::kSpan) return to_millis(Nanos(number));
  if (content == Content::kFraction) {
    return static_cast<double>(number) * 100 / Numbers::kMillionths;
  }
  return static_cast<double>(number);
}

// Reports each field that kEventSpecs gives a sample kind, as a variation of `sample`.
void report_fields(const Event& event, Sample& sample, RunSink& sink) {
  const auto& fields = spec_of(event.type).fields;
  for (unsigned left = event.numbers.known(); left != 0; left &= left - 1) {
    const auto index = static_cast<std::size_t>(std::countr_zero(left));
    if (!fields[index].sample) continue;
    sample.kind = *fields[index].sample;
    sample.value = sample_value(*event.numbers.at(index), fields[index].content);
    sink.on_sample(sample);
  }
}

}  // namespace

void report_samples(const Event& event, Collector collector, const Clock& clock, Reading& reading,
                    RunSink& sink) {
  const Wants& wants = reading.wants();
  if (!wants.metrics && !wants.all_samples) return;
  // The other generational collectors write these two as well.
  if ((event.type == kYoungCollection || event.type == kTenuring) && collector != hotspot::kG1) {
    return;
  }
  Sample sample{.start = clock.stamp(event.start), .gc_id = event.gc_id, .detail = event.name};
  report_fields(event, sample, sink);

  if (event.type == kMmu) {
    // G1 counts a slice that just reaches the goal as a violation, so whole milliseconds suffice.
    const auto goal = event.span("pauseTarget");
    if (!goal || event.span("gcTime") < goal) return;
    sample.kind = hotspot::SampleName("g1_mmu_violation");
    sample.value = 1;
    sink.on_sample(sample);
  } else if (event.type == kTenuring && event.number("age") && event.number("size") > 0) {
    sample.kind = hotspot::SampleName("g1_tenuring_age_bytes");
    sample.detail = reading.intern(std::to_string(*event.number("age")));
    sample.value = static_cast<double>(*event.number("size"));
    sink.on_sample(sample);
  }
}

bool same_driver(const Event& pages, const Event& collection) {
  return (collection.name == "ZGC Minor") == (pages.text == "ZDriverMinor");
}

void report_pages(const Event& pages, std::span<const Event> collection, const Clock& clock,
                  Reading& reading, RunSink& sink) {
  Generation generation = Generation::kUnknown;
  for (const Event& event : collection) {
    if (event.type == kZOldCollection) {
      generation = pages.start >= event.start ? Generation::kOld : Generation::kYoung;
    } else if (event.type == kCollection && event.name == "ZGC Minor") {
      generation = Generation::kYoung;
    }
  }
  std::string detail(word_for(generation));
  if (!detail.empty()) detail += ' ';
  for (const unsigned char c : pages.name.view()) detail += static_cast<char>(std::tolower(c));
  Sample sample{.start = clock.stamp(pages.start),
                .gc_id = collection.empty() ? std::nullopt : collection.front().gc_id,
                .detail = reading.intern(detail)};
  report_fields(pages, sample, sink);
}

}  // namespace gcconv::jfr
