// Puts events in time order. A file has only each thread's or each processor's events in order.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "parsers/dotnet/events.h"

namespace gcconv::dotnet {

class EventQueue {
 public:
  // An event costs 40 bytes, and 20 more while it is being sorted.
  static constexpr std::size_t kMaxEvents = std::size_t{1} << 25;

  // Throws InputError past kMaxEvents.
  void push(Event&& event);

  // Hands over the events up to and including `limit`. Those of one time keep their order.
  // The call may do nothing while most of the queue is what the previous one left behind.
  void release_until(Nanos limit, const std::function<void(Event&)>& take);
  void release_all(const std::function<void(Event&)>& take);

 private:
  std::vector<Event> events_;
  bool sorted_ = true;
  std::size_t left_behind_ = 0;
};

}  // namespace gcconv::dotnet
