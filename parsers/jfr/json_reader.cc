#include "parsers/jfr/json_reader.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "parsers/jfr/assembler.h"
#include "parsers/jfr/collector_names.h"
#include "parsers/jfr/json_event.h"
#include "parsers/jfr/json_framer.h"

namespace gcconv::jfr {
namespace {

// JSON does not say which events were on, or which `jfr print` was asked for. Every collector
// writes this one, and hardly anyone asks for it by name, so it shows a print of all GC events.
// Only then does none of the others mean zero. That is wrong if the recording's own settings left
// some out.
constexpr std::string_view kSignOfAllEvents = "jdk.GCReferenceStatistics";

// Events are printed as they ended, and this many at a time are put in the order of their starts.
constexpr std::size_t kBatchSize = 16384;

// The JSON shows no chunks, so only the events tell where those of another JVM begin.
class JvmWatch {
 public:
  // Whether `event` cannot be from the JVM of the events before it.
  bool is_from_another(const Event& event) const {
    if (event.type == EventType::kJvmInformation) {
      return identity_ && *identity_ != JvmIdentity::of(event);
    }
    const CollectorName* named = name_of(event);
    if (named == nullptr) return false;
    const auto last = last_ids_.find(named);
    if (last != last_ids_.end()) return *event.gc_id < last->second;
    return std::ranges::any_of(last_ids_, [&](const auto& known) {
      const Collector other = known.first->collector;
      return other != named->collector && other.known() && named->collector.known();
    });
  }

  // Returns whether the event is one that a later one can be told apart from.
  bool observe(const Event& event) {
    if (event.type == EventType::kJvmInformation) {
      identity_ = JvmIdentity::of(event);
      return true;
    }
    const CollectorName* named = name_of(event);
    if (named != nullptr) last_ids_[named] = *event.gc_id;
    return named != nullptr;
  }

 private:
  static const CollectorName* name_of(const Event& event) {
    const bool is_collection = event.type == EventType::kCollection && event.gc_id;
    return is_collection ? find_collector_name(event.name) : nullptr;
  }

  std::optional<JvmIdentity> identity_;
  // Events are printed as they ended. Collections of different kinds overlap, but not those of one.
  std::map<const CollectorName*, GcId> last_ids_;
};

class JsonReader {
 public:
  JsonReader(BufferedInput& input, Reading& reading)
      : input_(input), reading_(reading), parser_(reading) {}

  void read() {
    JsonFramer framer(input_, reading_);
    while (const auto json = framer.next()) {
      if (const auto type = leading_type(*json)) {
        if (*type == kSignOfAllEvents) printed_.set();
        const EventSpec* spec = find_spec(*type);
        const bool wanted = spec != nullptr && !has_stack_or_names(spec->need) &&
                            is_wanted(*spec, reading_.wants());
        // An event that has lost a closing brace takes in those after it.
        if (!wanted && !mentions_a_pause(*json)) continue;
      }
      if (auto event = parser_.parse(*json, input_.offset())) add(std::move(*event));
    }
    cut_off_ = framer.cut_off();
  }

  void finish() { end_run(events_.size()); }

  bool cut_off() const { return cut_off_; }

 private:
  void add(Event event) {
    const bool from_another = watch_.is_from_another(event);
    events_.push_back(std::move(event));
    if (from_another) {
      end_run(widest_jump());
      watch_ = {};
    }
    if (watch_.observe(events_.back())) certain_ = events_.size();
    if (events_.size() == kBatchSize) hand_over(certain_ > kBatchSize / 2 ? certain_ : kBatchSize);
  }

  // The events since the last one that was certainly the old JVM's are parted where time jumps
  // most.
  std::size_t widest_jump() const {
    std::size_t at = 0;
    Nanos widest = Nanos::min();
    for (std::size_t i = std::max<std::size_t>(certain_, 1); i < events_.size(); ++i) {
      const Nanos jump = std::chrono::abs(events_[i].end() - events_[i - 1].end());
      if (jump > widest) std::tie(at, widest) = std::tuple(i, jump);
    }
    return at;
  }

  void end_run(std::size_t count) {
    read_then_finish([&] { hand_over(count); },
                     [&] {
                       if (const auto ended = std::move(assembler_)) ended->finish();
                     });
  }

  // Gives the first `count` events to the assembler.
  void hand_over(std::size_t count) {
    if (count == 0) return;
    const auto end = events_.begin() + static_cast<std::ptrdiff_t>(count);
    std::vector<Event> part(std::move_iterator(events_.begin()), std::move_iterator(end));
    events_.erase(events_.begin(), end);
    certain_ = 0;
    if (!assembler_) {
      assembler_ = std::make_unique<Assembler>(reading_, hotspot::kJfrJson);
      base_ = time_base_of(part);
    }
    for (Event& event : part) event.start -= base_.origin.time_since_epoch();
    std::erase_if(part, [&](const Event& event) {
      if (plausible(event.start) && plausible(event.end())) return false;
      const bool is_pause = problem_of_skipping(event.type) == Problem::kUnreadData;
      reading_.report(is_pause ? Problem::kUnreadData : Problem::kClock,
                      "events from outside the time of their run were skipped");
      return true;
    });
    if (part.empty()) return;
    std::ranges::stable_sort(part, {}, &Event::start);
    assembler_->begin_part(base_, part.front().start, part.front().start, printed_);
    for (Event& event : part) assembler_->add(event);
  }

  TimeBase time_base_of(std::span<const Event> events) const {
    const Nanos first = std::ranges::min_element(events, {}, &Event::start)->start;
    const auto information = std::ranges::find(events, EventType::kJvmInformation, &Event::type);
    if (information != events.end()) {
      if (const auto start_ms = JvmIdentity::of(*information).start_ms) {
        const Nanos jvm_start = std::chrono::milliseconds(*start_ms);
        if (plausible(first - jvm_start)) return {WallTime(jvm_start), parser_.zone(), true};
      }
    }
    return {WallTime(first), parser_.zone(), false};
  }

  BufferedInput& input_;
  Reading& reading_;
  JsonEventParser parser_;
  JvmWatch watch_;
  std::unique_ptr<Assembler> assembler_;
  TimeBase base_;
  std::vector<Event> events_;
  std::size_t certain_ = 0;  // how many of events_ are known to be from the current JVM
  EventTypes printed_ = EventTypes().set(index_of(EventType::kPause));
  bool cut_off_ = false;
};

}  // namespace

bool sniff_json(std::string_view head) {
  if (envelope_length(head)) return true;
  head.remove_prefix(std::min(head.find_first_not_of(" \t\r\n["), head.size()));
  const auto type = leading_type(head);
  return type && type->starts_with("jdk.") && head.find("\"values\"") != std::string_view::npos;
}

void read_json(BufferedInput& input, Reading& reading) {
  const Count runs_before = reading.runs();
  JsonReader reader(input, reading);
  read_then_finish([&] { reader.read(); }, [&] { reader.finish(); });
  if (reading.runs() > runs_before) return;
  if (reader.cut_off()) throw InputError("the JSON is cut off before its first GC event");
  throw_no_gc_events();
}

}  // namespace gcconv::jfr
