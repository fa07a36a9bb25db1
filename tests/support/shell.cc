#include "tests/support/shell.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "tests/support/recorded.h"

namespace gcconv::test {
namespace {

namespace fs = std::filesystem;

constexpr std::array kWithoutRuns{"empty.log", "not-gc-access.log", "net10-no-gc.nettrace",
                                  "record", "profiler.jfr"};

std::string content_of(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace

Shell::Shell() : folder_(fs::temp_directory_path() / "gcconv-test-XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make " + folder_);
  fs::create_directory(folder_ + "/work");
  fs::create_directory_symlink(testdata_path(""), folder_ + "/work/data");
}

Shell::~Shell() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

Finished Shell::sh(const std::string& script) const {
  std::ofstream(folder_ + "/script")
      << "export PATH=${GCCONV_FOLDER:-'" GCCONV_PROGRAM_DIR "'}:$PATH LC_ALL=C\nunset NO_COLOR\n"
      << script << '\n';
  const std::string command =
      "cd '" + folder_ + "/work' && exec bash ../script </dev/null >../out 2>../err";
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, content_of(folder_ + "/out"),
          content_of(folder_ + "/err")};
}

std::string Shell::out(const std::string& script) const {
  const Finished finished = sh("set -e -o pipefail\n" + script);
  EXPECT_EQ(finished.status, 0) << script << '\n' << finished.err;
  return finished.out;
}

void Shell::expect_error(const std::string& script, const std::string& message) const {
  const Finished finished = sh(script);
  EXPECT_EQ(finished.status, 2) << script;
  EXPECT_THAT(finished.err, testing::HasSubstr(message)) << script;
}

void Shell::write(const std::string& name, std::string_view content) const {
  std::ofstream(folder_ + "/work/" + name, std::ios::binary) << content;
}

std::vector<std::string> recordings_in(std::string_view folder) {
  std::vector<std::string> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(testdata_path(folder))) {
    const std::string name = entry.path().filename();
    const auto endings = {".log", ".gz",      ".jfr",   ".jfr.json", ".nettrace",
                          ".etl", ".etl.xml", ".jsonl", ".csv",      "events.json"};
    const bool is_data =
        entry.is_directory() ||
        std::ranges::any_of(endings, [&](const char* ending) { return name.ends_with(ending); });
    // In that folder, the logs of requests lie beside those of GC.
    const bool is_requests = folder == "requests" && !name.ends_with(".log.gz");
    if (is_data && !is_requests && std::ranges::find(kWithoutRuns, name) == kWithoutRuns.end()) {
      paths.push_back("data/" + std::string(folder) + "/" + name);
    }
  }
  std::ranges::sort(paths);
  return paths;
}

std::vector<std::string> recording_folders() {
  std::vector<std::string> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(testdata_path(""))) {
    const std::string name = entry.path().filename();
    // These hold the inputs that fuzzing found, and the programs that make recordings.
    if (entry.is_directory() && name != "fuzz" && name != "record") folders.push_back(name);
  }
  std::ranges::sort(folders);
  return folders;
}

}  // namespace gcconv::test
