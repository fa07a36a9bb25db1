// What a trace shows of a process's GC settings. They are named as the DOTNET_ variables are.
#pragma once

#include <optional>

#include "model/records/sink.h"
#include "parsers/dotnet/events.h"

namespace gcconv::dotnet {

struct ProcessSettings {
  std::optional<GcSettings> stated;  // in the rundown, which a killed process never writes
  std::optional<bool> is_concurrent;
  bool adapts_its_size = false;
  Count collections_with_committed = 0;  // so it would have shown DATAS

  std::optional<Bytes> hard_limit() const {
    return stated && stated->hard_limit > 0 ? std::optional(stated->hard_limit) : std::nullopt;
  }
  // `cpus` is 0 if unknown.
  void send_to(RunSink& sink, const Run& run, Count cpus, Name file) const;
};

}  // namespace gcconv::dotnet
