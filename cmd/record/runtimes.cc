#include "cmd/record/runtimes.h"

#include <fmt/format.h>

#include "cmd/record/dotnet.h"
#include "cmd/record/go.h"
#include "cmd/record/hotspot.h"
#include "model/runtimes/dotnet/profile.h"
#include "model/runtimes/go/profile.h"
#include "model/runtimes/hotspot/profile.h"
#include "model/runtimes/v8/profile.h"
#include "parsers/text/cursor.h"

namespace gcconv::recorder {

const RuntimeProfile& profile_of(Runtime runtime) {
  switch (runtime) {
    case Runtime::kHotspot:
      return hotspot::kProfile;
    case Runtime::kDotnet:
      return dotnet::kProfile;
    case Runtime::kGo:
      return go::kProfile;
    case Runtime::kNode:
      return v8::kProfile;
    case Runtime::kOther:
      break;
  }
  return kUnknownRuntime;
}

std::string_view usual_name_of(Runtime runtime) {
  if (runtime == Runtime::kHotspot) return "java";
  return runtime == Runtime::kNode ? "node" : profile_of(runtime).name;
}

Runtime runtime_of(const Process& process) {
  const std::string maps = process.text_of("maps");
  if (maps.empty()) return Runtime::kOther;
  // OpenJ9 has a libjvm.so too, and answers SIGQUIT with a dump.
  if (contains(maps, "/libjvm.so"))
    return contains(maps, "/libj9") ? Runtime::kOther : Runtime::kHotspot;
  if (is_dotnet(maps)) return Runtime::kDotnet;
  if (contains(maps, "/libnode.so") || runtime_of_launcher(process.program()) == Runtime::kNode)
    return Runtime::kNode;
  return is_go_program(process.open("exe")) ? Runtime::kGo : Runtime::kOther;
}

Runtime runtime_of_launcher(std::string_view path) {
  std::string_view name = path.substr(path.rfind('/') + 1);
  name = name.substr(0, name.find(" (deleted)"));
  if (name == "java") return Runtime::kHotspot;
  if (name == "dotnet") return Runtime::kDotnet;
  return name == "node" || name == "nodejs" ? Runtime::kNode : Runtime::kOther;
}

void attach_to(Subject& subject, Runtime runtime, bool with_allocations) {
  if (runtime == Runtime::kHotspot) return attach_to_hotspot(subject, with_allocations);
  try {
    if (runtime == Runtime::kDotnet) return attach_to_dotnet(subject, with_allocations);
  } catch (const RecordError& error) {
    return subject.note_no_collections(error.what());
  }
  if (runtime != Runtime::kOther) {
    return subject.note_no_collections(fmt::format(
        "{} cannot be made to log once it runs; start it with `gcconv record -- COMMAND`",
        runtime == Runtime::kGo ? "Go" : "Node.js"));
  }
  subject.note_no_collections(
      subject.process->program().empty()
          ? "there is no permission to look into it; run gcconv as its user, or as root"
          : "it is no HotSpot JVM or .NET program; if it starts one, `gcconv record` lists that");
}

}  // namespace gcconv::recorder
