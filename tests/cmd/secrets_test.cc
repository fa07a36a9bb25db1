// The program's own text can hold secrets, so none of it reaches an output or a message.
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;

class Secrets : public Shell {
 protected:
  Secrets() {
    out("ln -s data/runtimes/go-forced.log data/runtimes/node-forced.log .; cp "
        "data/scenarios/healthy.log java.log");
  }

  void expect_kept_secret(const std::string& arguments) const {
    for (const std::string command :
         {"summary", "diagnose", "summary --format prometheus", "convert --to jsonl --table all"}) {
      const Finished finished = sh("gcconv " + command + " " + arguments);
      EXPECT_THAT(finished.out, Not(IsEmpty())) << command;
      EXPECT_THAT(finished.out + finished.err, Not(HasSubstr("hunter2"))) << command;
    }
  }
};

TEST_F(Secrets, AreNoSendersLabel) {
  for (const std::string sender :
       {R"jq({what: "app --port \(.) --password=hunter2"})jq",
        R"jq({program: "app -phunter2 \(.)"})jq", R"jq({args: ["app", "hunter2-\(.)"]})jq",
        R"jq({apiKey: "hunter2-\(.)"})jq", R"jq({source: "https://me:hunter2@host\(.)"})jq",
        R"jq({host: "me:hunter2@db\(.)"})jq",
        R"jq({host: "jdbc:oracle:thin:me/hunter2@db\(.)"})jq"}) {
    SCOPED_TRACE(sender);
    out("jq -Rc '. as $line | 1, 2 | " + sender + " + {log: $line}' java.log > export");
    EXPECT_THAT(runs("export").column("label"), ElementsAre("sender-1", "sender-2"));
    expect_kept_secret("export");
  }
  out(R"(jq -Rc '{cmd: "app hunter2", log: .}' java.log > export)");
  expect_kept_secret("export --field sender=cmd");
  out(R"(sed 's/^/2026-03-14T03:11:58Z {cmd="app --password=hunter2"} /' java.log > loki.log)");
  expect_kept_secret("loki.log");
}

TEST_F(Secrets, InATornLineAreShownAsItsShape) {
  out(R"(sed '3s/+/+db password=hunter2\n/' go-forced.log > go.log
    sed '3s/ MB,/ hunter2\n/; 5s/ ms  *(.*/ mspassword=hunter2/' node-forced.log > node.log
    sed '/GC(3) Pause.*ms/s/->/ hunter2 /' java.log > torn.log)");
  for (const char* log : {"go.log", "node.log", "torn.log"}) expect_kept_secret(log);
  EXPECT_THAT(sh("gcconv summary go.log").err, HasSubstr("Its shape: gc 9 @9.9s 9%: ...\n"));
}

TEST_F(Secrets, AreNoCause) {
  out(R"(sed '/GC(3) Pause.*ms/s/) \([0-9]*M->\)/ key=hunter2\n) \1/' java.log > new.log
    sed 's/(G1 Evacuation/&key=hunter2\n/' data/jdk8/g1-details.log > old.log
    grep -q hunter2 new.log; grep -q hunter2 old.log)");
  for (const char* log : {"new.log", "old.log"}) expect_kept_secret(log);
}

TEST_F(Secrets, InARequestLogAreLeftOutOfItsSample) {
  write("access.log",
        "10.0.0.1 - hunter2 [14/Mar/2026:03:00:01.123 +0000] \"GET /?token=hunter2 HTTP/1.1\" 200 "
        "4111111111111111 auth=hunter2 0.202\n");
  EXPECT_THAT(sh("gcconv requests java.log --from access.log").err,
              EndsWith("1=...  2=...  3=...  4=14/Mar/2026:03:00:01.123 +0000  5=...  6=200  7=... "
                       " auth=...  9=0.202\n"));
  write("undated.log", "03.14 GET /?token=hunter2 200\n");
  EXPECT_THAT(sh("gcconv requests java.log --from undated.log").err,
              EndsWith("shape: 9.9 ... 9\n"));
}

}  // namespace
}  // namespace gcconv::test
