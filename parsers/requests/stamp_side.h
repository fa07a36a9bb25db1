// Tells from the order of a log's lines whether their times are the starts or the ends of requests.
//
// A line is written as its request ends. So times that are ends run forwards, and times that are
// starts step back at each slow request. A log that was sorted afterwards shows neither, and the
// answer is then only a guess, which the join checks by trying both.
#pragma once

#include <cstdint>
#include <span>

#include "model/requests/request_log.h"

namespace gcconv::requests {

enum class SideShown : std::uint8_t {
  kStart,
  kNothing,    // the times are in order, as ends are, but so are starts that were sorted
  kReordered,  // the lines are not in the order they were written
};

// `logged` is in the order of the lines, and each `end` is still the time that the line has.
SideShown side_shown_by_order(std::span<const Request> logged, Nanos resolution);

}  // namespace gcconv::requests
