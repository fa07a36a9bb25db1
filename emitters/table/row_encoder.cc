#include "emitters/table/row_encoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

#include "emitters/escape.h"
#include "emitters/json_writer.h"
#include "emitters/plain_value.h"
#include "model/analysis/metrics/metric_row.h"
#include "model/registry/fields.h"

namespace gcconv {
namespace {

template <char Delimiter, void (*WriteText)(Buffer&, std::string_view)>
class DelimitedEncoder : public RowEncoder {
 public:
  explicit DelimitedEncoder(TableShape shape) : shape_(std::move(shape)) {}

  std::string opening() const override {
    if (!shape_.header) return {};
    std::vector<Value> names;
    names.reserve(shape_.columns.size());
    for (const Column& column : shape_.columns) names.emplace_back(column.name);
    Buffer header;
    write_row(header, names);
    return std::string(header.view());
  }

  void write_row(Buffer& out, std::span<const Value> row) const override {
    bool is_first = true;
    for (const std::size_t column : shape_.shown) {
      if (!std::exchange(is_first, false)) out << Delimiter;
      if (const auto* text = std::get_if<std::string_view>(&row[column])) {
        shape_.columns[column].type == ColumnType::kFlags ? write_flags(out, *text)
                                                          : WriteText(out, *text);
      } else if (is_known(row[column])) {
        write_plain(out, row[column]);
      }
    }
    (out << '\n').end_record();
  }

 protected:
  TableShape shape_;

 private:
  // gcconv's own words, with no delimiter in them. A blank keeps "-Xmx1g" from being taken for a
  // formula, and unlike an apostrophe it does no harm on a command line.
  static void write_flags(Buffer& out, std::string_view flags) {
    out << (flags.starts_with('-') ? " " : "") << flags;
  }
};

using TsvEncoder = DelimitedEncoder<'\t', write_tsv_text>;

class CsvEncoder final : public DelimitedEncoder<',', write_csv_text> {
 public:
  using DelimitedEncoder::DelimitedEncoder;

  // Readers skip an empty line, so a row of one empty cell is quoted.
  void write_row(Buffer& out, std::span<const Value> row) const override {
    if (shape_.shown.size() == 1 && !is_known(row[shape_.shown.front()])) out << "\"\"";
    DelimitedEncoder::write_row(out, row);
  }
};

void write_json_list(Buffer& out, const Value& list) {
  out << '[';
  const auto* text = std::get_if<std::string_view>(&list);
  for (std::string_view rest = text != nullptr ? *text : ""; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    write_json_text(out, word);
    if (!rest.empty()) out << ',';
  }
  out << ']';
}

void write_json_bounds(Buffer& out, const Value& bounds) {
  JsonWriter json(out);
  json.object([&] {
    for_each_bound(
        bounds, [&](std::string_view name, std::string_view word) { json.key(name).value(word); });
  });
}

void write_as_it_is(Buffer& out, const Value& json) { out << std::get<std::string_view>(json); }

using WriteJson = void (*)(Buffer&, const Value&);
WriteJson json_writer_for(ColumnType type) {
  return type == ColumnType::kFlags    ? write_json_list
         : type == ColumnType::kBounds ? write_json_bounds
         : type == ColumnType::kJson   ? write_as_it_is
                                       : write_json;
}

class JsonLinesEncoder : public RowEncoder {
 public:
  explicit JsonLinesEncoder(const TableShape& shape) {
    for (const std::size_t column : shape.shown) {
      members_.push_back(
          {column,
           fmt::format("{}\"{}\":", members_.empty() ? '{' : ',', shape.columns[column].name),
           json_writer_for(shape.columns[column].type)});
    }
  }

  void write_row(Buffer& out, std::span<const Value> row) const override {
    write_object(out, row);
    (out << '\n').end_record();
  }

 protected:
  void write_object(Buffer& out, std::span<const Value> row) const {
    for (const Member& member : members_) {
      member.write(out << member.before_value, row[member.column]);
    }
    out << '}';
  }

 private:
  struct Member {
    std::size_t column;
    std::string before_value;
    WriteJson write;
  };
  std::vector<Member> members_;
};

class JsonEncoder final : public JsonLinesEncoder {
 public:
  explicit JsonEncoder(const TableShape& shape) : JsonLinesEncoder(shape), frame_(shape.frame) {}

  std::string opening() const override {
    return fmt::format(R"({{"schema":{},{}"{}":[)", kSchema, frame_.preamble, frame_.key);
  }
  void write_row(Buffer& out, std::span<const Value> row) const override {
    write_object(out << ",\n", row);
    out.end_record();
  }
  std::string_view closing() const override { return "\n]}\n"; }
  std::size_t separator_size() const override { return 1; }

 private:
  JsonFrame frame_;
};

}  // namespace

std::unique_ptr<RowEncoder> make_row_encoder(const TableShape& shape) {
  switch (shape.format) {
    case OutputFormat::kCsv:
      return std::make_unique<CsvEncoder>(shape);
    case OutputFormat::kTsv:
      return std::make_unique<TsvEncoder>(shape);
    case OutputFormat::kJsonl:
      return std::make_unique<JsonLinesEncoder>(shape);
    case OutputFormat::kJson:
      return std::make_unique<JsonEncoder>(shape);
    case OutputFormat::kText:
    case OutputFormat::kMarkdown:
      break;
  }
  throw std::logic_error("a table for people is aligned, so it cannot be written a row at a time");
}

}  // namespace gcconv
