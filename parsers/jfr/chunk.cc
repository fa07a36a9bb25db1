#include "parsers/jfr/chunk.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>

namespace gcconv::jfr {
namespace {

constexpr std::size_t kLowIds = 1024;     // the JVM numbers its own events from 2 upwards
constexpr std::size_t kMaxSteps = 256;    // fields in an event that is read
constexpr std::size_t kMaxFaults = 1000;  // records; past this, the rest of a chunk is given up

ByteCursor metadata_body(const ChunkHeader& header, std::string_view bytes) {
  const Record record = record_at(bytes, header.metadata_offset);
  if (record.type_id != Record::kMetadata) throw Malformed("its metadata is missing");
  return record.body;
}

bool is_text(Content content) {
  return content == Content::kName || content == Content::kDetail || content == Content::kText;
}

bool can_hold(const Field& field, Content content) {
  if (field.array || field.type == nullptr) return false;
  const Storage storage = field.type->storage;
  if (is_text(content)) return storage == Storage::kString || storage == Storage::kStruct;
  if (field.pooled) return false;
  if (content == Content::kRate || content == Content::kFraction) {
    return storage == Storage::kFloat || storage == Storage::kDouble;
  }
  return storage <= Storage::kLong;
}

// The narrow fields that are read are all unsigned.
std::int64_t read_integer(ByteCursor& in, Storage storage) {
  if (storage == Storage::kByte) return in.byte();
  const std::uint64_t bits = in.varint();
  if (storage == Storage::kShort) return static_cast<std::uint16_t>(bits);
  if (storage == Storage::kInt) return static_cast<std::uint32_t>(bits);
  return static_cast<std::int64_t>(bits);
}

double read_real(ByteCursor& in, Storage storage) {
  if (storage == Storage::kDouble) return std::bit_cast<double>(in.big_endian(sizeof(double)));
  return std::bit_cast<float>(static_cast<std::uint32_t>(in.big_endian(sizeof(float))));
}

}  // namespace

Chunk::Chunk(const ChunkHeader& header, std::string_view bytes, std::uint64_t offset,
             Reading& reading)
    : ticks_(header.ticks),
      bytes_(bytes),
      offset_(offset),
      reading_(reading),
      metadata_(metadata_body(header, bytes)),
      pools_(metadata_),
      plans_by_low_id_(kLowIds) {
  plan_events();
  index_records();
}

void Chunk::plan_events() {
  for (const auto& [id, type] : metadata_.types()) {
    const EventSpec* spec = find_spec(type.name);
    if (spec == nullptr) continue;
    declared_.set(index_of(spec->type));
    if (!is_wanted(*spec, reading_.wants())) continue;

    Plan& plan = plans_[id] = {.type = spec->type};
    plan_fields(type, "", plan);
    while (!plan.steps.empty() && plan.steps.back().spec == nullptr) plan.steps.pop_back();
    if (std::ranges::none_of(plan.steps, [](const Step& step) {
          return step.spec != nullptr && step.spec->content == Content::kStart;
        })) {
      throw Malformed(fmt::format("its metadata gives {} no start time", spec->name));
    }
    if (id < kLowIds) plans_by_low_id_[id] = &plan;
  }
}

void Chunk::plan_fields(const Type& type, const std::string& prefix, Plan& plan) {
  const auto& specs = spec_of(plan.type).fields;
  for (const Field& field : type.fields) {
    const std::string path = prefix + field.name;
    const std::string inner = path + '.';
    const auto is_inside = [&](const FieldSpec& spec) { return spec.path.starts_with(inner); };
    if (!field.pooled && !field.array && field.type != nullptr && !field.type->fields.empty() &&
        field.type->storage == Storage::kStruct && std::ranges::any_of(specs, is_inside)) {
      plan_fields(*field.type, inner, plan);
      continue;
    }

    Step step{.field = &field};
    const auto fits = [&](const FieldSpec& spec) {
      return !path.empty() && spec.path == path && can_hold(field, spec.content);
    };
    if (const auto own = std::ranges::find_if(specs, fits); own != specs.end()) {
      step.spec = &*own;
      step.number_index = own - specs.begin();
    } else if (const auto* common = std::ranges::find_if(kCommonFields, fits);
               common != std::end(kCommonFields)) {
      step.spec = common;
    }
    if (step.spec != nullptr && field.pooled) pools_.keep(*field.type);
    if (plan.steps.size() == kMaxSteps) throw Malformed("a GC event has too many fields");
    plan.steps.push_back(step);
  }
}

const Chunk::Plan* Chunk::plan_for(TypeId id) const {
  if (id < kLowIds) return plans_by_low_id_[id];
  const auto found = plans_.find(id);
  return found == plans_.end() ? nullptr : &found->second;
}

// An event can come before the constants that it uses, so events are only noted on this pass.
void Chunk::index_records() {
  std::size_t at = ChunkHeader::kSize;
  std::vector<std::size_t> checkpoints;
  try {
    while (at < bytes_.size()) {
      const Record record = record_at(bytes_, at);
      if (record.type_id == Record::kCheckpoint) {
        checkpoints.push_back(at);
      } else if (record.type_id != Record::kMetadata && plan_for(record.type_id) != nullptr) {
        event_offsets_.push_back(static_cast<std::uint32_t>(at));
      }
      at += record.size;
    }
  } catch (const Malformed& fault) {
    report(at, fault.what(), "the rest of that chunk was skipped");
  }
  intact_size_ = at;

  for (const std::size_t checkpoint : checkpoints) {
    if (faults_ > kMaxFaults) break;
    try {
      pools_.add_checkpoint(record_at(bytes_, checkpoint).body);
    } catch (const Malformed& fault) {
      report(checkpoint, fault.what(), "some names may be missing");
    }
  }
}

void Chunk::next_batch(std::vector<Event>& events) {
  events.clear();
  while (next_event_ < event_offsets_.size() && events.size() < kBatchSize &&
         faults_ <= kMaxFaults) {
    const std::size_t offset = event_offsets_[next_event_++];
    try {
      Event event = read_event(offset);
      // Most settings are those of events that are not read.
      if (event.type == EventType::kActiveSetting && !event.number("id")) continue;
      events.push_back(std::move(event));
    } catch (const Malformed& fault) {
      report(offset, fault.what(), "that event was skipped");
    }
  }
}

Event Chunk::read_event(std::size_t offset) {
  Record record = record_at(bytes_, offset);
  const Plan& plan = *plan_for(record.type_id);
  Event event{.type = plan.type};
  for (const Step& step : plan.steps) {
    if (step.spec == nullptr) {
      skip_field(record.body, *step.field);
    } else if (!read_field(record.body, step, event)) {
      reading_.report(Problem::kDamaged,
                      fmt::format("byte {}: {} has an impossible {}, which was left out",
                                  offset_ + offset, spec_of(plan.type).name, step.spec->path));
    }
  }
  if (!plausible(event.end())) throw Malformed("an event has an impossible time");
  return event;
}

// False for an impossible value that the event can do without.
bool Chunk::read_field(ByteCursor& in, const Step& step, Event& event) {
  const Content content = step.spec->content;
  if (is_number(content)) return read_number(in, step, event);
  if (is_text(content)) {
    pools_.read_text(in, *step.field, text_);
    if (content == Content::kText) {
      event.text.assign(text_, 0, Event::kMaxText);
    } else {
      (content == Content::kName ? event.name : event.detail) = reading_.intern(text_);
    }
    return true;
  }
  const std::int64_t value = read_integer(in, step.field->type->storage);
  if (content == Content::kGcId) {
    event.set_gc_id(value);
    return true;
  }
  const std::optional<Nanos> time = to_span(value, *step.field);
  if (!time) throw Malformed("an event has an impossible time");
  (content == Content::kStart ? event.start : event.duration) = *time;
  return true;
}

bool Chunk::read_number(ByteCursor& in, const Step& step, Event& event) const {
  const Content content = step.spec->content;
  const Storage storage = step.field->type->storage;
  if (content == Content::kRate || content == Content::kFraction) {
    return event.numbers.set_real(step.number_index, content, read_real(in, storage));
  }
  std::int64_t value = read_integer(in, storage);
  if (value == std::numeric_limits<std::int64_t>::min()) return true;  // not set
  if (content == Content::kSpan) {
    const std::optional<Nanos> span = to_span(value, *step.field);
    if (!span) return false;
    value = span->count();
  } else if (content == Content::kEventType) {
    const Plan* plan = plan_for(value);
    if (plan == nullptr) return true;
    value = static_cast<std::int64_t>(plan->type);
  }
  return event.numbers.set(step.number_index, content, value);
}

std::optional<Nanos> Chunk::to_span(std::int64_t value, const Field& field) const {
  if (!field.time_unit) return ticks_.to_nanos(value);
  if (value < 0 || value > kMaxElapsed / *field.time_unit) return std::nullopt;
  return value * *field.time_unit;
}

void Chunk::report(std::size_t offset, std::string_view what, std::string_view consequence) {
  reading_.report(Problem::kDamaged,
                  fmt::format("byte {}: {}; {}", offset_ + offset, what, consequence));
  ++faults_;
}

}  // namespace gcconv::jfr
