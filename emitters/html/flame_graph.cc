#include "emitters/html/flame_graph.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "model/records/sorting.h"

namespace gcconv {
namespace {

using WeightedSample = const Weights<SampleKey>::Entry*;

// The samples that have the same calls down to some depth.
struct FlameBox {
  Symbol name;
  bool is_type = false;
  int depth = 0;
  Weight weight;
  std::vector<WeightedSample> samples;
};

// The lightest first.
std::vector<FlameBox> boxes_below(const FlameBox& caller) {
  const auto frame = static_cast<std::size_t>(caller.depth);
  std::map<std::pair<std::string_view, bool>, FlameBox> by_name;
  for (const WeightedSample sample : caller.samples) {
    const std::span<const Symbol> frames = sample->first.stack.frames();
    const bool is_type = frame == frames.size();
    const Symbol name = is_type ? sample->first.type : frames[frame];
    FlameBox& box =
        by_name.try_emplace({name.view(), is_type}, FlameBox{name, is_type, caller.depth + 1})
            .first->second;
    box.weight.add(sample->second);
    box.samples.push_back(sample);
  }
  std::vector<FlameBox> boxes;
  boxes.reserve(by_name.size());
  for (auto& [name, box] : by_name) boxes.push_back(std::move(box));
  sort_stably(boxes, {}, [](const FlameBox& box) { return box.weight.bytes; });
  return boxes;
}

// In the order in which they are written.
std::vector<FlameBox> boxes_of_at_least(Bytes least, const AllocationProfile& profile) {
  std::vector<FlameBox> waiting(1);
  waiting.front().weight = profile.sampled;
  for (const auto& sample : profile.samples) waiting.front().samples.push_back(&sample);
  std::vector<FlameBox> found;
  while (!waiting.empty()) {
    FlameBox box = std::move(waiting.back());
    waiting.pop_back();
    for (FlameBox& below : box.is_type ? std::vector<FlameBox>() : boxes_below(box)) {
      if (below.weight.bytes >= least) waiting.push_back(std::move(below));
    }
    found.push_back({box.name, box.is_type, box.depth, box.weight});
  }
  return found;
}

}  // namespace

void write_flame_graph(JsonWriter& json, const AllocationProfile& profile) {
  constexpr Bytes kThinnestShare = 1000;
  constexpr std::size_t kMostBoxes = 2000;
  std::vector<FlameBox> boxes = boxes_of_at_least(profile.sampled.bytes / kThinnestShare, profile);
  if (boxes.size() > kMostBoxes) {
    // A caller weighs at least as much as what it calls, so a bound on weight leaves a whole tree.
    std::vector<Bytes> weights;
    weights.reserve(boxes.size());
    for (const FlameBox& box : boxes) weights.push_back(box.weight.bytes);
    std::ranges::nth_element(weights, weights.begin() + kMostBoxes, std::greater<>());
    const Bytes too_light = std::min(weights[kMostBoxes], profile.sampled.bytes / 20);
    std::erase_if(boxes, [&](const FlameBox& box) { return box.weight.bytes <= too_light; });
  }
  json.each(boxes, [&](const FlameBox& box) {
    json.row({value_of(box.depth), box.name.known() ? box.name.view() : Stack::kUnknownFrame,
              box.weight.bytes, box.is_type});
  });
}

}  // namespace gcconv
