#include "parsers/hotspot/pause_title.h"

#include <algorithm>
#include <array>

#include "parsers/text/cursor.h"

namespace gcconv::hotspot {
namespace {

using enum CycleKind;
using enum Role;

constexpr std::size_t kMaxRemembered = 64;

constexpr PauseTitle kTitles[] = {
    {.name = "Pause Young", .kind = kYoung},
    {.name = "Pause Full", .kind = kFull},
    {.name = "Pause Mixed", .type = "Mixed", .kind = kMixed, .collector = kG1},  // JDK 9 and 10
    {.name = "Pause Initial Mark", .role = kOpens, .kind = kOld, .collector = kCms},
    {.name = "Pause Remark", .role = kMarked, .kind = kOld},
    {.name = "Pause Cleanup", .role = kCloses, .kind = kOld, .collector = kG1},
    {.name = "Pause Mark Start", .role = kOpens, .kind = kOld, .collector = kZgc},
    {.name = "Pause Mark End", .role = kInside, .kind = kOld, .collector = kZgc},
    {.name = "Pause Relocate Start", .role = kInside, .kind = kOld, .collector = kZgc},
    {.name = "Pause Init Mark", .role = kOpens, .kind = kOld, .collector = kShenandoah},
    {.name = "Pause Final Mark", .role = kMarked, .kind = kOld, .collector = kShenandoah},
    {.name = "Pause Init Update Refs", .role = kInside, .kind = kOld, .collector = kShenandoah},
    {.name = "Pause Final Update Refs", .role = kCloses, .kind = kOld, .collector = kShenandoah},
    {.name = "Pause Final Roots", .role = kCloses, .kind = kOld, .collector = kShenandoah},
    {.name = "Pause Final Evac", .role = kCloses, .kind = kOld, .collector = kShenandoah},
    {.name = "Pause Verify Final", .role = kInside, .kind = kOld, .collector = kShenandoah},
    {.name = "Pause Init Traversal", .role = kOpens, .kind = kOld, .collector = kShenandoah},
    {.name = "Pause Final Traversal", .role = kCloses, .kind = kOld, .collector = kShenandoah},
    {.name = "Pause Degenerated GC",
     .kind = kFull,
     .failure = Failure::kDegenerated,
     .collector = kShenandoah},
};

struct G1Type {
  Name type;
  Name name;
};
constexpr G1Type kG1Types[] = {
    {"Normal", "Pause Young (Normal)"},
    {"Concurrent Start", "Pause Young (Concurrent Start)"},
    {"Prepare Mixed", "Pause Young (Prepare Mixed)"},
    {"Mixed", "Pause Young (Mixed)"},
};

void add_shenandoah_suffix(std::string_view suffix, PauseTitle& title, Reading& reading) {
  if (suffix == "Young" || suffix == "YOUNG") {
    title.generation = Generation::kYoung;
    title.kind = kYoung;
  } else if (suffix == "Old" || suffix == "OLD") {
    title.generation = Generation::kOld;
  } else if (title.failure == Failure::kDegenerated && suffix != "Global" && suffix != "GLOBAL") {
    title.type = reading.intern(suffix);
  }
}

void add_suffix(std::string_view suffix, PauseTitle& title, Reading& reading) {
  if (title.collector == kShenandoah) return add_shenandoah_suffix(suffix, title, reading);
  if (title.collector == kZgc) return;  // "(Major)"

  const auto* g1 =
      std::ranges::find(kG1Types, suffix, [](const G1Type& t) { return t.type.view(); });
  if (g1 != std::end(kG1Types)) {
    title.name = g1->name;
    title.type = g1->type;
    title.kind = suffix == "Mixed" ? kMixed : kYoung;
    title.collector = kG1;
  } else if (suffix.starts_with("Evacuation Failure")) {
    // "Evacuation Failure" on 21, "Evacuation Failure: Allocation" or ": Pinned" from 22.
    title.failure =
        suffix == "Evacuation Failure: Pinned" ? Failure::kPinned : Failure::kEvacuation;
  } else {
    title.cause = reading.intern(suffix);
    if (suffix.starts_with("G1 ")) title.collector = kG1;
  }
}

std::optional<PauseTitle> take_apart(std::string_view text, Reading& reading) {
  const std::string_view words = trim_end(text.substr(0, text.find('(')));
  const auto* known =
      std::ranges::find(kTitles, words, [](const PauseTitle& t) { return t.name.view(); });
  if (known == std::end(kTitles)) return std::nullopt;

  PauseTitle title = *known;
  Cursor in(text.substr(words.size()));
  for (std::string_view suffix; in.blanks() && !in.done();) {
    if (!in.parenthesised(suffix)) return std::nullopt;
    add_suffix(suffix, title, reading);
  }
  if (title.name == "Pause Initial Mark" && !title.cause.empty()) {
    // On JDK 9 and 10 this is G1's young pause that starts marking. CMS gives no cause.
    return PauseTitle{
        .name = title.name, .cause = title.cause, .type = "Concurrent Start", .collector = kG1};
  }
  if (title.name == "Pause Full" && title.cause.empty()) title.collector = kShenandoah;
  return title;
}

}  // namespace

bool starts_with_pause_name(std::string_view text) {
  return text.starts_with("Pause ") && std::ranges::any_of(kTitles, [&](const PauseTitle& title) {
           return text.starts_with(title.name.view());
         });
}

const PauseTitle* PauseTitles::find(std::string_view text) {
  for (const Entry& entry : known_) {
    if (entry.text == text) return &entry.title;
  }
  const std::optional<PauseTitle> title = take_apart(text, reading_);
  if (!title) return nullptr;
  if (known_.size() == kMaxRemembered) known_.clear();
  known_.push_back({std::string(text), *title});
  return &known_.back().title;
}

}  // namespace gcconv::hotspot
