#include "cmd/batch/inputs.h"

#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "parsers/text/lines.h"

namespace gcconv {
namespace {

using FileId = std::pair<dev_t, ino_t>;

FileId id_of(const struct stat& status) { return {status.st_dev, status.st_ino}; }

// A glob without a slash is for the file's name, and one with a slash for any tail of its path.
bool matches(const std::vector<std::string>& globs, std::string_view path) {
  const std::string whole = "/" + std::string(path);
  const char* name = whole.c_str() + whole.rfind('/') + 1;
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    if (glob.find('/') == std::string::npos) return fnmatch(glob.c_str(), name, 0) == 0;
    return fnmatch(("*/" + glob).c_str(), whole.c_str(), 0) == 0;
  });
}

struct Globs {
  std::vector<std::string> include;
  std::vector<std::string> exclude;

  bool admits(std::string_view path) const {
    return !matches(exclude, path) && (include.empty() || matches(include, path));
  }
  // An archive that is included by its own name is read whole.
  bool admits_member(std::string_view archive, std::string_view member) const {
    for (std::size_t slash = member.find('/'); slash != std::string_view::npos;
         slash = member.find('/', slash + 1)) {
      if (matches(exclude, member.substr(0, slash))) return false;
    }
    return admits(member) || (matches(include, archive) && !matches(exclude, member));
  }
};

class Finder {
 public:
  Finder(const Context& context, const Globs& globs, Inputs& inputs)
      : context_(context), globs_(globs), inputs_(inputs) {
    struct stat status{};
    const std::optional<std::string>& output = context.output.path();
    if (output && stat(output->c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
      output_ = id_of(status);
    }
  }

  void add_named(const std::string& path) {
    struct stat status{};
    const bool exists =
        (path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) == 0;
    if (exists && path != "-" && S_ISDIR(status.st_mode)) {
      inputs_.folders.push_back(path);
      visited_.clear();
      return add_folder(path, status);
    }
    // A missing file is reported in its turn, when it is opened.
    add_file({.path = Name::intern(path),
              .rereadable = path != "-" && (!exists || S_ISREG(status.st_mode))},
             status);
  }

  std::vector<InputFile> take_files() { return std::move(files_); }

 private:
  void add_file(InputFile file, const struct stat& status) {
    if (id_of(status) == output_) {
      throw UsageError(
          fmt::format("-o would overwrite the input {}; {}", file.path.view(),
                      file.named ? "write elsewhere" : "write elsewhere, or --exclude it"));
    }
    ++inputs_.files;
    inputs_.bytes += status.st_size;
    files_.push_back(std::move(file));
  }

  void add_folder(const std::string& folder, const struct stat& own_status) {
    if (!visited_.insert(id_of(own_status)).second) return;
    std::vector<std::string> paths;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      paths.push_back(entry->path());
    }
    if (error) {
      context_.console.error(fmt::format("{}: {}", folder, error.message()));
      inputs_.failed = true;
    }
    std::ranges::sort(paths);
    for (const std::string& path : paths) {
      struct stat status{};
      const bool exists = stat(path.c_str(), &status) == 0;
      if (exists && S_ISDIR(status.st_mode)) {
        if (!matches(globs_.exclude, path)) add_folder(path, status);
      } else if (!globs_.admits(path)) {
        continue;
      } else if (exists ? S_ISREG(status.st_mode) : errno == EACCES) {
        add_file({.path = Name::intern(path), .named = false}, status);
      } else {
        ++inputs_.passed_over;
      }
    }
  }

  const Context& context_;
  const Globs& globs_;
  Inputs& inputs_;
  std::optional<FileId> output_;
  std::set<FileId> visited_;  // folders, so that a link to a parent ends the search
  std::vector<InputFile> files_;
};

void read_list(const std::string& path, std::vector<std::string>& operands) {
  try {
    Waiter waiter;
    Decoded list(std::make_unique<FileSource>(path, waiter),
                 [](Problem, const std::string& why) { throw InputError(why); });
    const auto add = [&](const Line& line) {
      // As from `find -print0`.
      for (std::string_view rest = line.text; !rest.empty();) {
        const std::string_view name = rest.substr(0, rest.find('\0'));
        if (!name.empty()) operands.emplace_back(name);
        rest.remove_prefix(std::min(name.size() + 1, rest.size()));
      }
    };
    for_each_line(list.input(), add, [] {});
  } catch (const InputError& error) {
    throw UsageError(fmt::format("--files-from {}: {}", path, error.what()));
  }
  if (operands.empty()) throw UsageError(fmt::format("--files-from {} lists no inputs", path));
}

void hint_at_siblings(const Context& context, const std::string& path) {
  const std::size_t siblings = rotated_siblings(path).size();
  if (siblings == 0 || access(path.c_str(), F_OK) != 0) return;
  context.console.warn(fmt::format("{}: its rotated set has {} more {}; name {}* to read them all",
                                   path, siblings, siblings == 1 ? "file" : "files",
                                   rotated_name(path).base));
}

}  // namespace

Inputs find_inputs(const Context& context, std::vector<std::string> operands) {
  const Arguments& arguments = context.arguments;
  const Globs globs{arguments.all("include"), arguments.all("exclude")};
  Inputs inputs{.selection = context.selection()};
  inputs.settings.format = enum_for<Format>(arguments.one("input-format").value_or(""));
  inputs.settings.follow = arguments.has("follow");
  inputs.settings.admits = [globs](std::string_view archive, std::string_view member) {
    return globs.admits_member(archive, member);
  };

  if (const std::optional<std::string> list = arguments.one("files-from")) {
    read_list(*list, operands);
  }
  if (operands.empty() && isatty(STDIN_FILENO) == 1) {
    throw UsageError("no input; name a file or a folder, or pipe one in");
  }
  if (operands.empty()) operands.emplace_back("-");

  Finder finder(context, globs, inputs);
  for (const std::string& operand : operands) finder.add_named(operand);
  inputs.sources = group_into_sources(finder.take_files());

  const bool one_file = operands.size() == 1 && inputs.folders.empty();
  if (inputs.settings.follow && !one_file) throw UsageError("--follow takes one file");
  if (one_file && !inputs.settings.follow && operands.front() != "-") {
    hint_at_siblings(context, operands.front());
  }
  return inputs;
}

}  // namespace gcconv
