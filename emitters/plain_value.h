// Values as programs read them: plain decimals with no precision lost, and RFC 3339 times.
#pragma once

#include <charconv>
#include <cstdint>
#include <string>

#include "emitters/buffer.h"
#include "model/records/value.h"

namespace gcconv {

inline void write_integer(Buffer& out, std::int64_t number) {
  constexpr std::size_t kMaxLength = 20;
  char* const at = out.room(kMaxLength);
  out.end_at(std::to_chars(at, at + kMaxLength, number).ptr);
}

// Writes any value but text, and nothing for an unknown one. A number that can have a fraction
// always has one, so that tools which guess a column's type from its first rows guess right.
void write_plain(Buffer& out, const Value& value);

void write_json(Buffer& out, const Value& value);

std::string plain_text(const Value& value);

}  // namespace gcconv
