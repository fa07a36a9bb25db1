#include "emitters/gzip_writer.h"

#include <gtest/gtest.h>

#include <memory>
#include <random>
#include <set>
#include <string>
#include <vector>

namespace gcconv::test {
namespace {

TEST(GzipWriter, GivesTheSameBytesWhereverItsMemoryLies) {
  std::mt19937 random(20);
  std::string bytes;
  for (int i = 0; i < 2000; ++i) bytes += static_cast<char>(random() % 6);

  std::set<std::string> results;
  std::vector<std::unique_ptr<char[]>> spacers;
  for (int i = 0; i < 2000; ++i) {
    spacers.push_back(std::make_unique_for_overwrite<char[]>(70'000));
    Buffer out;
    write_gzipped(out, bytes);
    results.emplace(out.view());
  }
  EXPECT_EQ(results.size(), 1);
}

}  // namespace
}  // namespace gcconv::test
