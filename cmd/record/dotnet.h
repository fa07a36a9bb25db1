// .NET. Its runtime streams a trace over a socket, as ipc-protocol.md in dotnet/diagnostics lays
// down. The trace ends by itself if the recorder is killed, and leaves other traces alone.
#pragma once

#include <optional>
#include <string_view>

#include "cmd/record/environment.h"
#include "cmd/record/inbox.h"
#include "cmd/record/subject.h"

namespace gcconv::recorder {

// By the text of /proc/PID/maps.
bool is_dotnet(std::string_view maps);

// Has each runtime of the command call the recorder as it starts. Returns the socket that they
// call.
Descriptor prepare_dotnet(Launch& launch, const Inbox& inbox);

struct DotnetCall {
  Pid pid = 0;
  Descriptor connection;
};
// Empty if none is waiting.
std::optional<DotnetCall> answer_dotnet(const Descriptor& listener);

// Both give `subject` its tap, and throw RecordError.
void trace_dotnet(Subject& subject, Descriptor connection, bool with_allocations);
void attach_to_dotnet(Subject& subject, bool with_allocations);

}  // namespace gcconv::recorder
