#include "cmd/record/descendants.h"

#include <algorithm>

#include "model/records/sorting.h"

namespace gcconv::recorder {

Descendants::Descendants() {
  for (const Pid pid : all_pids()) known_[pid] = false;
}

std::vector<Pid> Descendants::look() {
  std::vector<Pid> pids = all_pids();
  sort_stably(pids);
  std::erase_if(known_,
                [&](const auto& entry) { return !std::ranges::binary_search(pids, entry.first); });
  std::erase_if(pids, [&](Pid pid) { return !is_descendant(pid); });
  return pids;
}

bool Descendants::is_descendant(Pid pid) {
  if (const auto [entry, is_new] = known_.try_emplace(pid, false); !is_new) return entry->second;
  const std::optional<Process> process = Process::find(pid);
  const std::optional<ProcessState> state = process ? process->state() : std::nullopt;
  return known_[pid] = state && (state->parent == own_pid() || is_descendant(state->parent));
}

std::optional<Process> Descendants::find(Pid inner_pid) {
  if (is_descendant(inner_pid)) return Process::find(inner_pid);
  for (const Pid pid : look()) {
    std::optional<Process> process = Process::find(pid);
    if (process && process->inner_pid() == inner_pid) return process;
  }
  return std::nullopt;
}

}  // namespace gcconv::recorder
