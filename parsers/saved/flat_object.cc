#include "parsers/saved/flat_object.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "model/records/real_number.h"
#include "model/time/dates.h"
#include "parsers/io/buffered_input.h"
#include "parsers/text/cursor.h"

namespace gcconv::saved {
namespace {

namespace json = simdjson::ondemand;

constexpr std::size_t kMaxMembers = 1000;

template <typename Number>
bool scan_number(const FlatObject::Member& member, Number& number) {
  const char* const end = std::to_address(member.text.end());
  const auto [stop, error] = std::from_chars(std::to_address(member.text.begin()), end, number);
  return !member.is_string && error == std::errc() && stop == end;
}

bool scan_number(const FlatObject::Member& member, double& number) {
  std::string_view rest = member.text;
  const std::optional<double> taken = take_real_number(rest);
  number = taken.value_or(number);
  return !member.is_string && taken && rest.empty();
}

// Exact for plain decimals. Tools such as jq may have rewritten a small one with an exponent.
template <typename Unit>
bool scan_span(const FlatObject::Member& member, Nanos& span) {
  Cursor in(member.text);
  const bool negative = in.skip("-");
  if (!member.is_string && in.span<Unit>(span) && in.done()) {
    if (negative) span = -span;
    return true;
  }
  double count = 0;
  if (!scan_number(member, count) || !(std::abs(count) < 1e6)) return false;
  span = std::chrono::round<Nanos>(std::chrono::duration<double, typename Unit::period>(count));
  return true;
}

}  // namespace

struct FlatObject::Parser {
  json::parser parser;
};

FlatObject::FlatObject(Reading& reading) : reading_(reading), parser_(std::make_unique<Parser>()) {}
FlatObject::~FlatObject() = default;

bool FlatObject::parse(std::string_view text) {
  members_.clear();
  next_ = 0;
  intact_ = true;
  unknown_ = nullptr;
  unknown_kind_ = false;
  json::document document;
  json::object object;
  if (parser_->parser.iterate(text.data(), text.size(), text.size() + BufferedInput::kPadding)
              .get(document) != simdjson::SUCCESS ||
      document.get_object().get(object) != simdjson::SUCCESS) {
    return false;
  }
  for (auto field : object) {
    Member member;
    json::value value;
    json::json_type type{};
    if (members_.size() == kMaxMembers ||
        field.unescaped_key().get(member.key) != simdjson::SUCCESS ||
        field.value().get(value) != simdjson::SUCCESS ||
        value.type().get(type) != simdjson::SUCCESS) {
      return false;
    }
    member.is_string = type == json::json_type::string;
    if (member.is_string) {
      if (value.get_string().get(member.text) != simdjson::SUCCESS) return false;
    } else if (type == json::json_type::number || type == json::json_type::boolean) {
      member.text = trim_end(value.raw_json_token());
    } else {
      continue;
    }
    members_.push_back(member);
  }
  return true;
}

const FlatObject::Member* FlatObject::find(std::string_view key) {
  for (std::size_t tried = 0, at = next_; tried < members_.size(); ++tried, ++at) {
    if (at == members_.size()) at = 0;
    if (members_[at].key != key) continue;
    next_ = at + 1;
    ++found_;
    members_[at].asked_for = true;
    return &members_[at];
  }
  return nullptr;
}

void FlatObject::seconds(std::string_view key, std::optional<Nanos>& span) {
  if (const Member* member = find(key)) {
    intact_ &= scan_span<std::chrono::seconds>(*member, span.emplace());
  }
}

// Paths are as many as the runs, and can be long, so they bypass the table of names.
bool FlatObject::convert(const Member& member, Name& name) {
  constexpr std::size_t kMaxPathLength = 4096;
  const bool is_identity = member.key == "source" || member.key == "file" || member.key == "label";
  name = is_identity ? Name::intern(member.text.substr(0, kMaxPathLength))
                     : reading_.intern(member.text);
  return member.is_string;
}

bool FlatObject::convert(const Member& member, Symbol& symbol) {
  symbol = table_->symbol(member.text);
  return member.is_string;
}

bool FlatObject::convert(const Member& member, Stack& stack) {
  stack = table_->stack(member.text);
  return member.is_string;
}

bool FlatObject::convert(const Member& member, std::string_view& text) {
  text = member.text;
  return member.is_string;
}

bool FlatObject::convert(const Member& member, std::string& text) {
  text = member.text.substr(0, 4 * NameTable::kMaxLength);
  return member.is_string;
}

bool FlatObject::convert(const Member& member, std::int64_t& number) {
  return scan_number(member, number) && number >= 0 &&
         (unit_of(member.key) != Unit::kBytes || plausible_size(number));
}

bool FlatObject::convert(const Member& member, int& number) {
  return scan_number(member, number) && number >= 0;
}

bool FlatObject::convert(const Member& member, double& number) {
  return scan_number(member, number) && std::isfinite(number);
}

bool FlatObject::convert(const Member& member, bool& flag) {
  flag = member.text == "true";
  return flag || member.text == "false";
}

bool FlatObject::convert(const Member& member, Nanos& span) {
  return scan_span<std::chrono::milliseconds>(member, span) && plausible(span);
}

bool FlatObject::convert(const Member& member, Zone& zone) {
  std::int16_t minutes = 0;
  const bool read = scan_number(member, minutes);
  zone = Zone(std::chrono::minutes(minutes));
  return read;
}

void FlatObject::date(std::string_view key, Stamp& stamp) {
  const Member* member = find(key);
  if (member == nullptr) return;
  const std::optional<DateTime> date = scan_saved_date_time(member->text);
  intact_ &= date.has_value();
  if (!date) return;
  stamp.wall = date->time;
  stamp.zone = date->zone;
  reading_.complete_zone(stamp);
}

bool FlatObject::convert(const Member& member, SampleKind& kind) {
  kind = find_sample_kind(member.text);
  unknown_kind_ |= !kind.known();
  return check_name(member, kind.known());
}

bool FlatObject::convert(const Member& member, Format& format) {
  format = find_format(member.text);
  return check_name(member, format.known());
}

bool FlatObject::convert(const Member& member, Collector& collector) {
  collector = find_collector(member.text);
  return check_name(member, collector.known());
}

bool FlatObject::convert(const Member& member, const RuntimeProfile*& runtime) {
  runtime = &find_runtime(member.text);
  return check_name(member, runtime != &kUnknownRuntime);
}

bool FlatObject::check_name(const Member& member, bool is_known) {
  if (!is_known && unknown_ == nullptr) unknown_ = &member;
  return member.is_string;
}

std::string FlatObject::unknown_name() const {
  constexpr std::size_t kShown = NameTable::kMaxLength;
  if (unknown_ != nullptr)
    return fmt::format("the {} '{}'", unknown_->key, unknown_->text.substr(0, kShown));
  const auto unasked = std::ranges::find(members_, false, &Member::asked_for);
  return unasked == members_.end() ? ""
                                   : fmt::format("the column '{}'", unasked->key.substr(0, kShown));
}

}  // namespace gcconv::saved
