// The docs' recipes work, and their reference tables are whole.
#include <fstream>
#include <sstream>

#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;
using Docs = Shell;

std::string page(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(GCCONV_SOURCE_DIR "/" + name).rdbuf();
  return text.str();
}

struct Example {
  std::string command;
  std::string output;
};

// In a `console` block a command follows "$ ", and goes on while its lines end in "\" or "|".
std::vector<Example> examples_in(const std::string& text) {
  std::vector<Example> examples;
  std::istringstream lines(text);
  bool inside = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      inside = line == "```console";
    } else if (inside && line.starts_with("$ ")) {
      examples.push_back({line.substr(2)});
    } else if (inside && (examples.back().command.ends_with('\\') ||
                          examples.back().command.ends_with('|'))) {
      examples.back().command += '\n' + line;
    } else if (inside) {
      examples.back().output += line + '\n';
    }
  }
  return examples;
}

class Recipes : public Shell {
 protected:
  void expect_as_shown(const std::string& name, bool with_duckdb) const {
    out(R"sh(ln -s data testdata; mkdir scripts; ln -s "$(command -v gcconv)" scripts/run)sh");
    int ran = 0;
    for (const Example& example : examples_in(page(name))) {
      if (!with_duckdb && example.command.starts_with("duckdb")) continue;
      const Finished finished = sh(example.command);
      EXPECT_EQ(finished.out + finished.err, example.output) << example.command;
      ++ran;
    }
    EXPECT_GT(ran, 0);
  }
};

TEST_F(Recipes, InTheReadme) { expect_as_shown("README.md", false); }
TEST_F(Recipes, OnTheirPage) { expect_as_shown("docs/recipes.md", false); }

TEST_F(Recipes, WithDuckDb) {
  if (sh("command -v duckdb").status != 0) GTEST_SKIP() << "duckdb is not on the path";
  expect_as_shown("docs/recipes.md", true);
}

TEST_F(Docs, HaveTheTableOfMetrics) {
  EXPECT_TRUE(
      page("docs/metric-list.md")
          .ends_with(out("gcconv metrics --format markdown --columns name,unit,kind,meaning")))
      << "paste the output of that command into docs/metric-list.md";
}

TEST_F(Docs, HaveTheListOfRules) {
  EXPECT_TRUE(page("docs/rule-list.md") == out("gcconv generate --for rules"))
      << "run gcconv generate --for rules -o docs/rule-list.md";
}

}  // namespace
}  // namespace gcconv::test
