// HotSpot. A JVM writes its log into an inbox, from where the recorder copies it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cmd/record/environment.h"
#include "cmd/record/inbox.h"
#include "cmd/record/output_filter.h"
#include "cmd/record/subject.h"

namespace gcconv::recorder {

// Returns the kinds of line in which JVMs then announce those options.
std::vector<LineKind> prepare_hotspot(Launch& launch, const Inbox& inbox);

// Whose log a file in that inbox is, by the JVM's own pid. Empty for one that is not being written.
std::optional<Pid> jvm_that_logs_to(const Inbox& inbox, const std::string& name);
// The name by which that JVM knows the log. Empty for one of JDK 8, which cannot be turned off.
std::string output_name_of(const std::string& name);
// JDK 8 cannot bound its log without renaming one that the user may have asked for. This does it
// for a recorder that is gone, by emptying large ones.
void empty_large_jdk8_logs(const Inbox& inbox);
bool is_jdk8_logging(const Inbox& inbox);

// Whether it is far enough through its start-up to have opened a log, and to take commands.
bool has_jvm_started(const Process& jvm);

// These give `subject` its tap. What cannot be had gets a note, and the counters stand in for it.
void follow_hotspot(Subject& subject, const Inbox& inbox, const std::string& log,
                    bool with_allocations);
void attach_to_hotspot(Subject& subject, bool with_allocations);

}  // namespace gcconv::recorder
