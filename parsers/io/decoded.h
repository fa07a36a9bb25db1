// An input with its compression and text encoding undone, as told by magic numbers.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "parsers/io/decoders.h"

namespace gcconv {

class Decoded {
 public:
  static constexpr std::size_t kMaxLayers = 6;
  static constexpr std::size_t kMaxHeadSize = 4096;

  Decoded(std::unique_ptr<ByteSource> source, const OnDamage& on_damage);
  Decoded(const Decoded&) = delete;
  Decoded& operator=(const Decoded&) = delete;
  ~Decoded();

  BufferedInput& input() { return *layers_.back().input; }
  // The first bytes, enough to tell the format by. Of a live log this waits for one line at most.
  std::string_view head();
  // Whether it is a zip or tar file.
  bool is_archive();

 private:
  struct Layer {
    std::unique_ptr<ByteSource> source;
    std::unique_ptr<BufferedInput> input;
  };
  void push(std::unique_ptr<ByteSource> source);

  std::vector<Layer> layers_;
};

}  // namespace gcconv
