#include "emitters/text/floors_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "emitters/text/headings.h"
#include "emitters/text/human.h"
#include "model/records/quantities.h"

namespace gcconv {

void write_floors(Buffer& out, std::span<const ListedFloor> floors, const TextStyle& style) {
  constexpr std::size_t kMostRows = 20;
  std::vector<ListedFloor> used;
  std::ranges::copy_if(floors, std::back_inserter(used), &ListedFloor::is_in_trend);
  if (used.empty()) return;
  const std::size_t rows = std::min(used.size(), kMostRows);

  TextTable table;
  table.add_column("At");
  table.add_column("Kind");
  table.add_column("Left", TextTable::Align::kRight);
  table.add_column("Live", TextTable::Align::kRight);
  table.add_column("Place");
  for (std::size_t row = 0; row < rows; ++row) {
    const ListedFloor& one = used[row * (used.size() - 1) / std::max<std::size_t>(rows - 1, 1)];
    const Bound bound = one.floor.holds_garbage()               ? Bound::kAtMost
                        : one.floor.kind == FloorKind::kMarking ? Bound::kEstimate
                                                                : Bound::kExact;
    table.add_row({{human_moment(one.floor.start)},
                   {std::string(word_for(one.floor.kind))},
                   {size_text(one.floor.seen)},
                   {std::string(bound_text(bound)) + size_text(one.live)},
                   {human_position(one.floor.where), Tone::kQuiet}});
  }
  write_heading(
      out,
      rows < floors.size()
          ? fmt::format("Floors ({} of {}; gcconv convert --to text --table floors has all)", rows,
                        floors.size())
          : "Floors",
      style);
  table.write(out, style);
}

}  // namespace gcconv
