#include "parsers/dotnet/xml_reader.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "parsers/dotnet/trace.h"
#include "parsers/dotnet/xml_events.h"
#include "parsers/dotnet/xml_tags.h"

namespace gcconv::dotnet {
namespace {

// PerfView writes -1 for an id that it does not know.
std::uint32_t id_of(const XmlTag& tag, std::string_view attribute) {
  return static_cast<std::uint32_t>(
      std::min<std::int64_t>(tag.integer(attribute).value_or(kNoPid), kNoPid));
}

// Whether `tag` is, or may have been, the event that begins or ends a pause.
bool may_bound_a_pause(const XmlTag& tag) {
  const std::optional<std::string_view> name = tag.text("EventName");
  return tag.element == "Event" &&
         (!name || name == "GC/SuspendEEStart" || name == "GC/RestartEEStop");
}

class XmlReader {
 public:
  XmlReader(Reading& reading, Trace& trace) : reading_(reading), trace_(trace) {}

  void read(BufferedInput& input);

 private:
  void read_event(const XmlTag& tag);
  void read_generation(const XmlTag& tag);
  void release_history();
  Name process_name(const XmlTag& tag);
  void report_damage(const XmlTag& tag) {
    reading_.report(may_bound_a_pause(tag) ? Problem::kUnreadLine : Problem::kDamaged,
                    "an event lacks a value or has an absurd one; it was left out", tag.line);
  }
  void report_bad_xml(const XmlTag& tag) {
    const bool lost_its_name = tag.element == "Event" && !tag.text("EventName");
    reading_.report(lost_its_name ? Problem::kUnreadLine : Problem::kDamaged,
                    "an event is not well-formed XML; all that was readable in it was used",
                    tag.line);
  }

  Reading& reading_;
  Trace& trace_;
  std::optional<Event> history_;  // a PerHeapHistory that is taking its <GenData> tags
  Pid named_ = kNoPid;            // the process of the previous event
};

void XmlReader::read(BufferedInput& input) {
  XmlScanner scanner(input);
  bool closed = false;
  while (const XmlTag* tag = scanner.next()) {
    if (tag->element == "GenData") {
      read_generation(*tag);
      continue;
    }
    release_history();
    if (tag->element == "Event") {
      closed = false;
      read_event(*tag);
    } else if (tag->element == "/Events") {
      closed = true;
    }
  }
  if (!closed) {
    reading_.report(Problem::kCutOff, "the dump has no </Events>; all whole events were read",
                    scanner.line());
  }
}

// "Process(1234)" stands for a name that PerfView does not know.
Name XmlReader::process_name(const XmlTag& tag) {
  const std::string_view name = tag.text("PName").value_or("");
  return name.starts_with("Process(") ? Name() : reading_.intern(name);
}

// <Event MSec=    "70.3585" PID="26451" PName=  "dotnet" TID="26458" EventName="GC/Start" .../>
void XmlReader::read_event(const XmlTag& tag) {
  const std::optional<Nanos> time = tag.millis("MSec");
  if (!time) {
    if (tag.text("TimeMsec")) {
      throw InputError(
          "this XML was saved from PerfView's event viewer, which gcconv does not read; give it "
          "the .etl, .etl.zip or .nettrace file itself");
    }
    report_damage(tag);
    return;
  }
  std::optional<EventBody> body = decode_xml_event(tag);
  if (!body) {
    report_damage(tag);
    return;
  }
  // A program's own events can hold any text, so a fault in an event of no use is not reported.
  const bool unused = std::holds_alternative<Alive>(*body) && tag.text("EventName");
  if (tag.damaged && !unused) report_bad_xml(tag);

  Event event{*time, id_of(tag, "PID"), id_of(tag, "TID"), std::move(*body)};
  if (auto* start = std::get_if<ProcessStart>(&event.body)) {
    start->process = process_name(tag);
  } else if (event.pid != named_ && event.pid != kNoPid) {
    trace_.handle({event.time, event.pid, event.tid, Alive{process_name(tag)}});
  }
  named_ = event.pid;

  if (std::holds_alternative<std::unique_ptr<PerHeapHistory>>(event.body)) {
    history_ = std::move(event);
  } else {
    trace_.handle(event, tag.line);
  }
}

void XmlReader::read_generation(const XmlTag& tag) {
  if (!history_) return;
  if (!add_xml_generation(tag, *std::get<std::unique_ptr<PerHeapHistory>>(history_->body))) {
    report_damage(tag);
    history_.reset();
  } else if (tag.damaged) {
    report_bad_xml(tag);
  }
}

void XmlReader::release_history() {
  const std::optional<Event> event = std::exchange(history_, std::nullopt);
  if (event && std::get<std::unique_ptr<PerHeapHistory>>(event->body)->generations >= 4) {
    trace_.handle(*event);
  }
}

void skip_blanks(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

}  // namespace

// Windows' own event logs are exported under <Events> too, but without PerfView's attributes.
bool sniff_xml(std::string_view head) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  constexpr std::string_view kRoot = "<Events>";
  if (head.starts_with(kByteOrderMark)) head.remove_prefix(kByteOrderMark.size());
  skip_blanks(head);
  if (head.starts_with("<?xml")) head.remove_prefix(head.find('>') + 1);
  skip_blanks(head);
  if (!head.starts_with(kRoot)) return false;
  head.remove_prefix(kRoot.size());
  skip_blanks(head);
  return head.starts_with("<Event MSec=") || head.starts_with("<Event EventName=");
}

void read_xml(BufferedInput& input, Reading& reading) {
  Trace trace(reading, kEtlXml);
  XmlReader reader(reading, trace);
  read_then_finish([&] { reader.read(input); }, [&] { trace.finish(); });
  trace.require_runs();
}

}  // namespace gcconv::dotnet
