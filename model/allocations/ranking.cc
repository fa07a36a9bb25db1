#include "model/allocations/ranking.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "model/records/profile.h"
#include "model/records/sorting.h"

namespace gcconv {
namespace {

bool is_own_code(Symbol frame, const RuntimeProfile& runtime) {
  const std::string_view name = frame.view();
  const auto is_in = [&](std::string_view package) { return name.starts_with(package); };
  return frame.known() && !name.starts_with('[') &&
         std::ranges::none_of(runtime.allocations.platform_packages, is_in);
}

std::string short_path(Stack path, const RuntimeProfile& runtime) {
  constexpr std::size_t kSteps = 4;
  std::vector<Symbol> own;
  for (const Symbol step : path.frames() | std::views::drop(1)) {
    if (is_own_code(step, runtime) && !step.view().ends_with("[]") &&
        std::ranges::count(own, step) == 0)
      own.push_back(step);
  }
  // The root, and what it holds, is all there is to tell of the platform's own objects.
  if (own.empty()) {
    for (const Symbol step : path.frames() | std::views::take(2)) own.push_back(step);
  }
  std::string text = own.size() > kSteps ? "..." : "";
  for (const Symbol step : std::span(own).last(std::min(own.size(), kSteps))) {
    // "org.apache.catalina.session.StandardManager.sessions" is "StandardManager.sessions".
    std::string_view name = step.view();
    const std::size_t field = name.rfind('.');
    if (field != std::string_view::npos && field > 0 && !name.starts_with('['))
      name.remove_prefix(name.rfind('.', field - 1) + 1);
    text.append(text.empty() ? "" : " > ").append(name);
  }
  return text;
}

// Adds up weights under the names of one grouping.
class RowMaker {
 public:
  RowMaker(GroupBy by, const RuntimeProfile& runtime) : by_(by), runtime_(runtime) {}

  // `amount` is what the rows rank by.
  void add(const Allocation& what, Weight amount) {
    Group& group = groups_[key_of(what)];
    group.weight.add(amount);
    total_.add(amount);
    if (by_ == GroupBy::kSite && !is_own_code(what.stack.site(), runtime_))
      group.callers[nearest_own_frame(what.stack, runtime_)].add(amount);
    if (what.path.known()) group.with_paths.push_back(what);
  }

  AllocationRows rows() const {
    AllocationRows rows;
    for (const auto& [key, group] : groups_) {
      const double share = static_cast<double>(group.weight.bytes) /
                           static_cast<double>(std::max<Bytes>(total_.bytes, 1));
      rows.push_back({.name = key.type,
                      .stack = key.stack,
                      .bytes = group.weight.bytes,
                      .samples = group.weight.samples,
                      .share_pct = 100 * share,
                      .caller = main_caller(group),
                      .path = commonest_path(group)});
    }
    std::ranges::sort(rows, is_before);
    return rows;
  }

 private:
  struct Group {
    Weight weight;
    Weights<Symbol> callers;
    std::vector<Allocation> with_paths;
  };

  // Its `type` holds whichever name the rows are by.
  SampleKey key_of(const Allocation& what) const {
    if (by_ == GroupBy::kStack) return {.stack = what.stack};
    if (by_ == GroupBy::kSite) return {what.stack.site()};
    return {by_ == GroupBy::kType ? what.type : what.thread};
  }

  // Ties go by name, so that the order does not depend on addresses.
  static bool is_before(const AllocationRow& a, const AllocationRow& b) {
    if (a.bytes != b.bytes) return a.bytes > b.bytes;
    if (a.name != b.name) return a.name.view() < b.name.view();
    return std::ranges::lexicographical_compare(a.stack.frames(), b.stack.frames(), {},
                                                &Symbol::view, &Symbol::view);
  }
  static Symbol main_caller(const Group& group) {
    const auto most = std::ranges::max_element(group.callers, {}, [](const auto& entry) {
      return std::pair(entry.second.bytes, entry.first.view());
    });
    return most == group.callers.end() ? Symbol() : most->first;
  }
  Stack commonest_path(const Group& group) const {
    const std::vector<Holder> holders = rank_holders(group.with_paths, runtime_);
    return holders.empty() ? Stack() : holders.front().youngest->path;
  }

  GroupBy by_;
  const RuntimeProfile& runtime_;
  ByArrival<SampleKey, Group> groups_;
  Weight total_;
};

AllocationRows rank_census(const AllocationProfile& profile, const AllocationRows& of_survivors,
                           const RuntimeProfile& runtime) {
  RowMaker maker(GroupBy::kType, runtime);
  for (const Allocation& count : profile.census)
    maker.add(count, {count.bytes.value_or(0), count.objects.value_or(0)});
  AllocationRows rows = maker.rows();
  for (AllocationRow& row : rows) {
    row.objects = std::exchange(row.samples, std::nullopt);
    const auto sampled = std::ranges::find(of_survivors, row.name, &AllocationRow::name);
    if (sampled != of_survivors.end()) row.path = sampled->path;
  }
  return rows;
}

}  // namespace

Symbol nearest_own_frame(Stack stack, const RuntimeProfile& runtime) {
  for (const Symbol frame : stack.frames() | std::views::reverse) {
    if (is_own_code(frame, runtime)) return frame;
  }
  return {};
}

AllocationRows rank_allocated(const AllocationProfile& profile, GroupBy by,
                              const RuntimeProfile& runtime, const SampleFilter& filter) {
  RowMaker maker(by, runtime);
  if (by != GroupBy::kThread) {
    for (const auto& [key, weight] : profile.samples) {
      if (!filter || filter(key)) maker.add({.type = key.type, .stack = key.stack}, weight);
    }
    return maker.rows();
  }
  const bool has_samples = profile.sampled.samples > 0;
  for (const auto& [thread, weight] :
       has_samples ? profile.samples_by_thread : profile.thread_totals)
    maker.add({.thread = thread}, weight);
  AllocationRows rows = maker.rows();
  for (AllocationRow& row : rows) {
    if (!has_samples) row.samples.reset();
  }
  return rows;
}

AllocationRows rank_survivors(std::span<const Allocation> survivors, GroupBy by,
                              const RuntimeProfile& runtime) {
  RowMaker maker(by, runtime);
  for (const Allocation& survivor : survivors) maker.add(survivor, {1, 1});
  AllocationRows rows = maker.rows();
  for (AllocationRow& row : rows) row.bytes.reset();
  return rows;
}

AllocationRows rank_retained(const AllocationProfile& profile, GroupBy by,
                             const RuntimeProfile& runtime) {
  AllocationRows rows = rank_survivors(profile.survivors, by, runtime);
  if (by != GroupBy::kType || profile.census.empty()) return rows;
  return rank_census(profile, rows, runtime);
}

std::vector<Holder> rank_holders(std::span<const Allocation> survivors,
                                 const RuntimeProfile& runtime) {
  std::map<std::string, Holder> by_path;
  for (const Allocation& survivor : survivors) {
    if (!survivor.path.known()) continue;
    Holder& holder = by_path[short_path(survivor.path, runtime)];
    if (holder.survivors++ == 0 || survivor.age < holder.youngest->age) holder.youngest = &survivor;
  }
  std::vector<Holder> holders;
  holders.reserve(by_path.size());
  for (const auto& [path, holder] : by_path)
    holders.push_back({path, holder.survivors, holder.youngest});
  sort_stably(holders, {}, [](const Holder& holder) {
    return std::pair(-holder.survivors, holder.youngest->age);
  });
  return holders;
}

double unnamed_pct(const AllocationRows& rows) {
  const auto unnamed = std::ranges::find_if_not(rows, &AllocationRow::is_named);
  return unnamed == rows.end() ? 0 : unnamed->share_pct;
}

}  // namespace gcconv
