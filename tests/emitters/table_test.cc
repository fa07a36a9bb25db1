#include <gmock/gmock.h>

#include <array>
#include <cmath>

#include "emitters/plain_value.h"
#include "emitters/table/record_tables.h"
#include "emitters/table/table_writer.h"

namespace gcconv::test {
namespace {

using namespace std::chrono_literals;
using namespace std::string_view_literals;

std::string table_in(OutputFormat format, std::vector<std::size_t> shown = {0, 1, 2},
                     bool header = true) {
  Buffer out;
  const auto table = make_table_writer(out,
                                       {format,
                                        {text_column("name"), {"pause_ms"}, {"heap_bytes"}},
                                        std::move(shown),
                                        header,
                                        {"rows", R"("note":1,)"}},
                                       {.markdown = format == OutputFormat::kMarkdown});
  table->add(std::array<Value, 3>{"a,\"b\"|"sv, Millis{1500us}, 3 * kMiB}, Tone::kPlain);
  table->add(std::array<Value, 3>{"=x\ty"sv, Millis{2s}, Value()}, Tone::kPlain);
  table->finish();
  return std::string(out.view());
}

TEST(Tables, AsCsvAreQuotedAndHoldNoFormula) {
  EXPECT_EQ(table_in(OutputFormat::kCsv),
            "name,pause_ms,heap_bytes\n\"a,\"\"b\"\"|\",1.500,3145728\n'=x\ty,2000.000,\n");
}

TEST(Tables, AsCsvHaveNoEmptyLine) {
  EXPECT_EQ(table_in(OutputFormat::kCsv, {2}, false), "3145728\n\"\"\n");
}

TEST(Tables, AsTsvEscapeTabsAndFollowTheChosenOrder) {
  EXPECT_EQ(table_in(OutputFormat::kTsv, {1, 0}),
            "pause_ms\tname\n1.500\ta,\"b\"|\n2000.000\t'=x\\ty\n");
}

TEST(Tables, AsJsonHaveTheirFrameAndNullForUnknown) {
  EXPECT_EQ(table_in(OutputFormat::kJson, {2}),
            "{\"schema\":1,\"note\":1,\"rows\":[\n{\"heap_bytes\":3145728},\n{\"heap_bytes\":null}"
            "\n]}\n");
  EXPECT_EQ(table_in(OutputFormat::kJsonl, {0, 1}), R"({"name":"a,\"b\"|","pause_ms":1.500})"
                                                    "\n"
                                                    R"({"name":"=x\u0009y","pause_ms":2000.000})"
                                                    "\n");
}

TEST(Tables, ForPeopleHaveUnitsAndAlignNumbersRight) {
  EXPECT_EQ(table_in(OutputFormat::kText),
            "name     pause_ms  heap_bytes\n"
            "a,\"b\"|    1.50 ms    3.00 MiB\n"
            "=x\\x09y    2.00 s           -\n");
  EXPECT_EQ(table_in(OutputFormat::kMarkdown, {0, 1}),
            "| name    | pause_ms |\n"
            "| ------- | -------: |\n"
            "| a,\"b\"\\| |  1.50 ms |\n"
            "| =x\\x09y |   2.00 s |\n");
}

TEST(Tables, OfRecordsTakeTheirColumnsTypesFromTheFields) {
  const std::vector<Column> columns =
      std::ranges::find(record_tables(), "cycles", &RecordTable::name)->columns();
  const auto column = [&](std::string_view name) {
    return *std::ranges::find(columns, name, &Column::name);
  };
  EXPECT_EQ(column("time").type, ColumnType::kTime);
  EXPECT_EQ(column("collector").type, ColumnType::kText);
  EXPECT_EQ(column("background").type, ColumnType::kFlag);
  EXPECT_EQ(column("loh_after_bytes").type, ColumnType::kNumber);
  EXPECT_EQ(column("loh_after_bytes").unit, Unit::kBytes);
}

TEST(PlainValues, LoseNoPrecisionAndHaveNoExponent) {
  EXPECT_EQ(plain_text(Millis{1ns}), "0.000001");
  EXPECT_EQ(plain_text(Seconds{-1500ms}), "-1.500");
  EXPECT_EQ(plain_text(Seconds{400 * 24h + 1ns}), "34560000.000000001");
  EXPECT_EQ(plain_text(1e21), "1000000000000000000000.0");
  EXPECT_EQ(plain_text(std::nan("")), "");
  EXPECT_EQ(plain_text(WallTime(86400s + 1us)), "1970-01-02T00:00:00.000001Z");
}

}  // namespace
}  // namespace gcconv::test
