// What a run allocated or kept, by type, site, stack or thread.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/allocations/allocation_profile.h"

namespace gcconv {

enum class GroupBy : std::uint8_t { kType, kSite, kStack, kThread };
template <>
inline constexpr auto kWords<GroupBy> = words("type", "site", "stack", "thread");

struct AllocationRow {
  Symbol name;  // unless it is of a stack
  Stack stack;
  std::optional<Bytes> bytes;
  std::optional<Count> samples;
  std::optional<Count> objects;
  double share_pct = 0;

  // Of a site in the platform's own code: the nearest caller outside it, for most of its weight.
  Symbol caller;
  // Of survivors: a path from a GC root, of the kind that most of them have.
  Stack path;

  bool is_named() const { return name.known() || stack.known(); }
  std::string text() const { return stack.known() ? stack.text() : std::string(name.view()); }
};

// The largest first. They point into the profile's table.
using AllocationRows = std::vector<AllocationRow>;

// The innermost frame outside the platform's own packages.
Symbol nearest_own_frame(Stack stack, const RuntimeProfile& runtime);

using SampleFilter = std::function<bool(const SampleKey&)>;

// Shares are of the samples that pass `filter`. Without samples, threads have their own counters.
AllocationRows rank_allocated(const AllocationProfile& profile, GroupBy by,
                              const RuntimeProfile& runtime, const SampleFilter& filter = {});

// Survivors are picked evenly over the bytes allocated, so they rank by their count. Types rank by
// their size where a census gives that.
AllocationRows rank_retained(const AllocationProfile& profile, GroupBy by,
                             const RuntimeProfile& runtime);
AllocationRows rank_survivors(std::span<const Allocation> survivors, GroupBy by,
                              const RuntimeProfile& runtime);

// The survivors whose paths from a GC root end alike.
struct Holder {
  std::string path;  // its last few steps in the program's own classes: "Shop.carts > Cart.items"
  Count survivors = 0;
  const Allocation* youngest = nullptr;
};
// The most survivors first. A tie goes to the younger, as start-up keeps much that is no leak.
std::vector<Holder> rank_holders(std::span<const Allocation> survivors,
                                 const RuntimeProfile& runtime);

// The share of the bytes that have no name.
double unnamed_pct(const AllocationRows& rows);

}  // namespace gcconv
