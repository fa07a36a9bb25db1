// Runs the built program the way a user does.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

#include "tests/support/json.h"

namespace gcconv::test {

struct Finished {
  int status = 0;
  std::string out;
  std::string err;
};

// Each test works in an empty folder of its own, in which `data` is a link to testdata/.
class Shell : public testing::Test {
 protected:
  Shell();
  ~Shell() override;

  // In bash, with gcconv on the path and nothing on standard input. The variable GCCONV_FOLDER can
  // name the folder of another build.
  Finished sh(const std::string& script) const;
  // The output of a script that must succeed, in every command of every pipeline.
  std::string out(const std::string& script) const;
  Json json(const std::string& script) const { return Json::parse(out(script)); }
  // The runs that `summary` finds in `inputs`.
  Json runs(const std::string& inputs) const {
    return json("gcconv summary --format json " + inputs)["runs"];
  }

  // Expects status 2, and `message` on standard error.
  void expect_error(const std::string& script, const std::string& message) const;

  void write(const std::string& name, std::string_view content) const;

 private:
  std::string folder_;
};

// The start of a script about a live log. `pause N` prints a log's line, and `rows N` waits until
// the file `rows` has that many lines. `timeout` fails the script if they never come.
inline constexpr std::string_view kWaitForRows = R"sh(
rows() { timeout 20 bash -c "until [ \$(wc -l < rows) -ge $1 ]; do sleep 0.02; done"; }
pause() { echo "[$1.000s][info][gc] GC($1) Pause Young (Allocation Failure) 9M->1M(40M) 1.000ms"; }
: > rows
)sh";

// Every file or rotated set under testdata/ that holds a run, as a path under `data`.
std::vector<std::string> recordings_in(std::string_view folder);
// Every folder of testdata/ that has any.
std::vector<std::string> recording_folders();

}  // namespace gcconv::test
