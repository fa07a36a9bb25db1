#include "parsers/jfr/event_decoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>

namespace gcconv::jfr {
namespace {

constexpr std::size_t kMaxSteps = 256;  // fields in an event that is read

bool is_text(Content content) {
  return content == Content::kName || content == Content::kDetail || content == Content::kText;
}

bool can_hold(const Field& field, Content content) {
  if (field.array || field.type == nullptr) return false;
  const Storage storage = field.type->storage;
  if (is_text(content)) return storage == Storage::kString || storage == Storage::kStruct;
  if (field.pooled) return false;
  if (is_real(content)) {
    return storage == Storage::kFloat || storage == Storage::kDouble;
  }
  return storage <= Storage::kLong;
}

// The narrow fields that are read are all unsigned.
[[gnu::always_inline]] inline std::int64_t read_integer(ByteCursor& in, Storage storage) {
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

bool is_start(const EventDecoder::Step& step) {
  return step.spec != nullptr && step.spec->content == Content::kStart;
}

}  // namespace

EventDecoder::EventDecoder(const Metadata& metadata, TickRate ticks, Reading& reading)
    : ticks_(ticks), reading_(reading), pools_(metadata), plans_by_low_id_(kLowIds) {
  for (const auto& [id, type] : metadata.types()) {
    const EventSpec* spec = find_spec(type.name);
    if (spec == nullptr || id <= Record::kCheckpoint) continue;
    declared_.set(index_of(spec->type));
    if (!is_wanted(*spec, reading_.wants())) continue;

    Plan& plan = plans_[id] = {.type = spec->type, .layout = &type};
    plan_fields(type, "", plan);
    while (!plan.steps.empty() && plan.steps.back().spec == nullptr) plan.steps.pop_back();
    if (std::ranges::none_of(plan.steps, is_start)) {
      throw Malformed(fmt::format("its metadata gives {} no start time", spec->name));
    }
    const Field& first = *plan.steps.front().field;
    plan.start_is_first =
        is_start(plan.steps.front()) && first.type->storage == Storage::kLong && !first.time_unit;
    if (plan.start_is_first) plan.steps.erase(plan.steps.begin());
    if (id < kLowIds) plans_by_low_id_[static_cast<std::size_t>(id)] = &plan;
  }
}

void EventDecoder::plan_fields(const Type& type, const std::string& prefix, Plan& plan) {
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

    Step step{.field = &field, .is_varint = is_varint(field)};
    const auto fits = [&](const FieldSpec& spec) {
      return !path.empty() && spec.path == path && can_hold(field, spec.content) &&
             is_wanted(spec, reading_.wants());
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

void EventDecoder::stop_wanting(EventType type) {
  for (Plan*& plan : plans_by_low_id_) {
    if (plan != nullptr && plan->type == type) plan = nullptr;
  }
}

EventDecoder::Plan* EventDecoder::find_plan(TypeId id) {
  const auto found = plans_.find(id);
  return found == plans_.end() ? nullptr : &found->second;
}

std::int64_t EventDecoder::find_start_ticks(ByteCursor body, const Plan& plan) {
  auto step = plan.steps.begin();
  for (; !is_start(*step); ++step) skip_field(body, *step->field);
  return read_integer(body, step->field->type->storage);
}

std::string_view EventDecoder::decode(std::int64_t start_ticks, ByteCursor body, Plan& plan,
                                      Event& event) {
  std::string_view left_out;
  event.reset(plan.type);
  if (plan.start_is_first) {
    event.start = ticks_.to_nanos(start_ticks);
    if (!plausible(event.start)) throw Malformed("an event has an impossible time");
  }
  for (Step& step : plan.steps) {
    if (step.spec != nullptr) {
      if (!read_field(body, step, event)) left_out = step.spec->path;
    } else if (step.is_varint) {
      body.varint();
    } else {
      skip_field(body, *step.field);
    }
  }
  if (!plausible(event.end())) throw Malformed("an event has an impossible time");
  return left_out;
}

// False for an impossible value that the event can do without.
inline bool EventDecoder::read_field(ByteCursor& in, Step& step, Event& event) {
  switch (step.spec->content) {
    case Content::kStart:
      event.start = read_time(in, *step.field);
      return true;
    case Content::kDuration:
      event.duration = read_time(in, *step.field);
      return true;
    case Content::kGcId:
      event.set_gc_id(read_integer(in, step.field->type->storage));
      return true;
    case Content::kName:
      event.name = read_name(in, step);
      return true;
    case Content::kDetail:
      event.detail = read_name(in, step);
      return true;
    case Content::kText:
      pools_.read_text(in, *step.field, text_);
      event.text.assign(text_, 0, Event::kMaxText);
      return true;
    default:
      return read_number(in, step, event);
  }
}

inline bool EventDecoder::read_number(ByteCursor& in, const Step& step, Event& event) {
  const Content content = step.spec->content;
  const Storage storage = step.field->type->storage;
  if (is_real(content)) {
    return event.numbers.set_real(step.number_index, content, read_real(in, storage));
  }
  std::int64_t value = read_integer(in, storage);
  if (value == std::numeric_limits<std::int64_t>::min()) return true;  // not set
  if (content == Content::kSpan) {
    value = to_span(value, *step.field).count();
  } else if (content == Content::kEventType) {
    const Plan* plan = plan_for(value);
    if (plan == nullptr) return true;
    value = static_cast<std::int64_t>(plan->type);
  }
  return event.numbers.set(step.number_index, content, value);
}

Name EventDecoder::read_name(ByteCursor& in, Step& step) {
  Name* known = nullptr;
  if (step.field->pooled) {
    ByteCursor after_key = in;
    known = &step.names[after_key.varint()];
    if (!known->empty()) {
      in = after_key;
      return *known;
    }
  }
  pools_.read_text(in, *step.field, text_);
  const Name name = intern_name(text_, reading_);
  if (known != nullptr) *known = name;
  return name;
}

inline Nanos EventDecoder::read_time(ByteCursor& in, const Field& field) const {
  const Nanos time = to_span(read_integer(in, field.type->storage), field);
  if (!plausible(time)) throw Malformed("an event has an impossible time");
  return time;
}

// The caller checks that the result is plausible.
inline Nanos EventDecoder::to_span(std::int64_t value, const Field& field) const {
  if (!field.time_unit) return ticks_.to_nanos(value);
  std::int64_t nanos = 0;
  return __builtin_mul_overflow(value, field.time_unit->count(), &nanos) ? Nanos::max()
                                                                         : Nanos(nanos);
}

}  // namespace gcconv::jfr
