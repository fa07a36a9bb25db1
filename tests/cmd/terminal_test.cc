// Text for people: its width, what it escapes, and the commands that it gives for copying.
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;

class Terminal : public Shell {
 protected:
  std::string on_terminal(int columns, const std::string& arguments) const {
    return out("script -qec 'stty cols " + std::to_string(columns) + "; NO_COLOR=1 gcconv " +
               arguments + "' /dev/null | tr -d '\\r'");
  }
  // In columns, as the C library counts them.
  int widest_line(const std::string& text) const {
    write("text", text);
    return std::stoi(out("LC_ALL=C.UTF-8 wc -L < text"));
  }
};

TEST_F(Terminal, ColumnsLineUpWhateverTheScript) {
  for (const std::string name : {"plain", "日本語", "e\u0301te\u0301", "\u1112\u1161\u11ab"})
    out("mkdir -p logs; cp data/scenarios/healthy.log logs/" + name);
  write("table", out("gcconv summary --columns source,pauses logs"));
  EXPECT_EQ(out("while read -r row; do LC_ALL=C.UTF-8 wc -L <<< $row; done < table | uniq"),
            "19\n");
}

TEST_F(Terminal, ProseAndTablesFitIt) {
  for (const std::string arguments :
       {"--help", "summary --help", "metrics", "summary data/scenarios/healthy.log",
        "summary -q data/scenarios/fleet", "summary --every 5s data/scenarios/healthy.log",
        "size data/service/g1-leak.log.gz", "diagnose data/service/g1-leak.log.gz"}) {
    EXPECT_LE(widest_line(on_terminal(80, arguments)), 80) << arguments;
  }
}

TEST_F(Terminal, ASplitTableKeepsEveryFigure) {
  const std::string command = "summary -q data/scenarios/fleet";
  write("narrow", on_terminal(80, command));
  write("plain", out("gcconv " + command));
  const auto figures = [&](const std::string& file) {
    return out("grep log.gz " + file + " | tr -s ' ' '\\n' | grep '^[0-9]' | sort");
  };
  EXPECT_EQ(figures("narrow"), figures("plain"));
  EXPECT_EQ(on_terminal(300, command), out("cat plain"));
}

TEST_F(Terminal, NoOutputCanReverseItsText) {
  out(R"(cp data/scenarios/healthy.log $'a\xe2\x80\xaegol.exe')");
  for (const std::string format : {"text", "markdown", "csv", "tsv", "json", "prometheus"})
    EXPECT_THAT(out("gcconv summary a* --format " + format), HasSubstr("\\u202egol.exe")) << format;
  expect_error(R"(gcconv summary $'b\xe2\x81\xa7')", "b\\u2067:");
}

TEST_F(Terminal, CommandsInHintsCanBeCopied) {
  for (const std::string name : {"'my $HOME; it'\\''s.log'", R"($'a\nb\xe2\x80\xae\xff.log')"}) {
    out("cp data/scenarios/healthy.log " + name);
    write("hint", sh("gcconv " + name).err);
    EXPECT_EQ(out("eval \"$(cut -d '`' -f 2 hint) --format csv --no-header --columns pauses\""),
              "28\n");
  }
  out("cp data/scenarios/healthy.log 'my gc.log'; : > 'my gc.log.0'");
  EXPECT_THAT(sh("gcconv summary 'my gc.log'").err, HasSubstr("name 'my gc.log'* to"));
}

}  // namespace
}  // namespace gcconv::test
