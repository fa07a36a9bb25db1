// The commands in the docs work, their lists are the program's own, and their links lead somewhere.
#include <re2/re2.h>

#include <cctype>
#include <filesystem>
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

// The lines of the `sh` blocks, and what starts with "gcconv " between backticks.
std::vector<std::string> commands_without_output(const std::string& text) {
  std::vector<std::string> commands;
  std::istringstream lines(text);
  bool inside = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      inside = line == "```sh";
    } else if (inside) {
      commands.push_back(line);
    }
  }
  // The output that is shown can quote commands too.
  std::string prose = text;
  RE2::GlobalReplace(&prose, "(?s)```.*?```", "");
  re2::StringPiece rest(prose);
  for (std::string command; RE2::FindAndConsume(&rest, "`(gcconv [^`]*)`", &command);)
    commands.push_back(command);
  return commands;
}

// It stands for the reader's own program. Given a path, it says that it has started, and waits for
// that path to exist.
constexpr std::string_view kApp = R"java(
public class App {
  static byte[] last;
  public static void main(String[] arguments) throws Exception {
    if (arguments.length > 0) {
      System.out.println("started");
      while (!new java.io.File(arguments[0]).exists()) Thread.sleep(20);
      Thread.sleep(3000);
    }
    for (int i = 0; i < 500_000; i++) last = new byte[4096];
  }
})java";

class Recipes : public Shell {
 protected:
  // The folder looks like a checkout in which gcconv has been built.
  Recipes() {
    out(R"sh(ln -s data testdata; mkdir scripts build
             ln -s "$(command -v gcconv)" scripts/run; ln -s "$(command -v gcconv)" build)sh");
  }

  void expect_as_shown(const std::string& name, bool with_duckdb = false) const {
    int ran = 0;
    for (const Example& example : examples_in(page(name))) {
      if (!with_duckdb && example.command.starts_with("duckdb")) continue;
      const Finished finished = sh(example.command);
      EXPECT_EQ(finished.out + finished.err, example.output) << example.command;
      ++ran;
    }
    EXPECT_GT(ran, 0);
  }

  void expect_to_succeed(const std::string& name) const {
    write("App.java", kApp);
    out("javac App.java && jar --create --file app.jar --main-class App App.class\n"
        "cp data/scenarios/healthy.log gc.log");
    const std::vector<std::string> commands = commands_without_output(page(name));
    EXPECT_THAT(commands, Not(IsEmpty()));
    for (const std::string& command : commands) {
      if (command.starts_with("scripts/test")) continue;  // that is what is running
      const bool needs_process = command.find("$PID") != std::string::npos;
      const Finished finished = sh(
          (needs_process ? "coproc APP { exec java -jar app.jar running; }\n"
                           "PID=$APP_PID; trap 'kill $PID 2>/dev/null' EXIT; read -r <&${APP[0]}\n"
                         : "") +
          command);
      EXPECT_EQ(finished.status, 0) << command << '\n' << finished.err;
    }
  }
};

TEST_F(Recipes, InTheReadme) { expect_as_shown("README.md"); }
TEST_F(Recipes, InTheGuide) { expect_as_shown("docs/guide.md"); }
TEST_F(Recipes, OnTheirPage) { expect_as_shown("docs/recipes.md"); }
TEST_F(Recipes, WithoutOutputInTheReadme) { expect_to_succeed("README.md"); }
TEST_F(Recipes, WithoutOutputInTheGuide) { expect_to_succeed("docs/guide.md"); }

TEST_F(Recipes, WithDuckDb) {
  if (sh("command -v duckdb").status != 0) GTEST_SKIP() << "duckdb is not on the path";
  expect_as_shown("docs/recipes.md", true);
}

TEST_F(Docs, HaveTheListsAsTheProgramMakesThem) {
  for (const auto& [target, name] :
       {std::pair("commands", "commands.md"), std::pair("metrics", "metric-list.md"),
        std::pair("rules", "rule-list.md")}) {
    const std::string command = std::string("gcconv generate --for ") + target;
    const std::string path = std::string("docs/reference/") + name;
    EXPECT_TRUE(page(path) == out(command)) << "run " << command << " -o " << path;
  }
}

// As GitHub makes them of headings.
std::vector<std::string> anchors_in(const std::string& text) {
  std::vector<std::string> anchors;
  re2::StringPiece rest(text);
  for (std::string title; RE2::FindAndConsume(&rest, "(?m)^#+ (.*)$", &title);) {
    RE2::GlobalReplace(&title, "[^-_ a-zA-Z0-9]", "");
    for (char& c : title) c = c == ' ' ? '-' : static_cast<char>(std::tolower(c));
    anchors.push_back(title);
  }
  return anchors;
}

TEST_F(Docs, LinkOnlyToWhatIsThere) {
  namespace fs = std::filesystem;
  std::istringstream names(
      out("cd " GCCONV_SOURCE_DIR "; ls *.md; find docs testdata -name '*.md'"));
  int links = 0;
  for (std::string name; std::getline(names, name);) {
    const std::string text = page(name);
    re2::StringPiece rest(text);
    for (std::string file, anchor;
         RE2::FindAndConsume(&rest, R"(\]\(([^):#]*)#?([^):]*)\))", &file, &anchor); ++links) {
      const std::string target =
          file.empty() ? name : (fs::path(name).parent_path() / file).string();
      EXPECT_TRUE(fs::exists(fs::path(GCCONV_SOURCE_DIR) / target)) << name << ": " << file;
      if (!anchor.empty()) {
        EXPECT_THAT(anchors_in(page(target)), Contains(anchor)) << name << ": " << file;
      }
    }
  }
  EXPECT_GT(links, 0);
}

}  // namespace
}  // namespace gcconv::test
