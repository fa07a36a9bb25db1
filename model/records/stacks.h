// The stacks and long names that a run's allocation samples share.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/records/hash_index.h"
#include "model/records/units.h"

namespace gcconv {

// A text of a StackTable. Two of one table are equal if they are the same. A default one is
// unknown.
class Symbol {
 public:
  Symbol() = default;

  std::string_view view() const { return text_ != nullptr ? *text_ : std::string_view(); }
  bool known() const { return text_ != nullptr; }
  std::size_t hash() const { return std::hash<const void*>()(text_); }
  friend bool operator==(Symbol, Symbol) = default;

 private:
  friend class StackTable;
  explicit Symbol(const std::string& text) : text_(&text) {}

  const std::string* text_ = nullptr;
};

// Frames of a StackTable, the outermost first. It also serves for a path from a GC root.
class Stack {
 public:
  static constexpr std::string_view kUnknownFrame = "[unknown]";
  static constexpr std::string_view kTruncated =
      "[truncated]";  // for the outer frames of a cut one

  Stack() = default;

  std::span<const Symbol> frames() const {
    return frames_ != nullptr ? *frames_ : std::span<const Symbol>();
  }
  bool known() const { return frames_ != nullptr; }
  // The innermost frame. It is unknown if that has no name, whatever the callers have.
  Symbol site() const { return known() ? frames_->back() : Symbol(); }
  // The frames joined by ";".
  std::string text() const;

  std::size_t hash() const { return std::hash<const void*>()(frames_); }
  friend bool operator==(Stack, Stack) = default;

 private:
  friend class StackTable;
  explicit Stack(const std::vector<Symbol>& frames) : frames_(&frames) {}

  const std::vector<Symbol>* frames_ = nullptr;
};

// For a map from a Symbol or a Stack.
struct ByIdentity {
  std::size_t operator()(const auto& key) const { return key.hash(); }
};

// Each run has its own, so that it is freed with the run's results. Nothing in it is cut short.
class StackTable : public std::enable_shared_from_this<StackTable> {
 public:
  static constexpr Bytes kMaxSize = 256 * kMiB;  // past this, what is new is unknown

  Symbol symbol(std::string_view text);
  // The same for the name of a frame, in which ";" becomes ",".
  Symbol frame(std::string text);
  // Unknown if no frame has a name.
  Stack stack(const std::vector<Symbol>& frames);
  // From Stack::text().
  Stack stack(std::string_view text);

  bool is_full() const { return size_ > kMaxSize; }
  // What to tell the user then.
  static std::string why_full();

 private:
  // In these an item never moves.
  std::deque<std::string> texts_;
  std::deque<std::vector<Symbol>> stacks_;
  HashIndex text_index_;
  HashIndex stack_index_;
  Bytes size_ = 0;
};

}  // namespace gcconv
