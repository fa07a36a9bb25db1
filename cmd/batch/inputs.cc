#include "cmd/batch/inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "cmd/batch/chosen_records.h"
#include "cmd/system/system.h"
#include "model/records/shell_word.h"
#include "model/records/usage_error.h"
#include "parsers/io/folder.h"
#include "parsers/text/lines.h"

namespace gcconv {
namespace {

using FileKind = FileStatus::Kind;

// A glob without a slash is for the file's name, and one with a slash for any tail of its path.
bool matches(const std::vector<std::string>& globs, std::string_view path) {
  const std::string whole = "/" + std::string(path);
  const std::string name = whole.substr(whole.rfind('/') + 1);
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    if (glob.find('/') == std::string::npos) return matches_glob(glob, name);
    return matches_glob("*/" + glob, whole);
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

// Whether a runtime wrote GC data into `file`. What gcconv saved can be made again.
bool holds_recording(const InputFile& file) {
  const ReadSettings settings;
  Survey survey;
  Diagnostics ignored;
  Waiter waiter;
  SourceReader(settings, survey, ignored, waiter).read({.name = file.path, .files = {file}});
  return std::ranges::any_of(survey.runs, [](const Run& run) { return !run.replayed; });
}

class Finder {
 public:
  Finder(const Context& context, const Globs& globs, Inputs& inputs)
      : context_(context), globs_(globs), inputs_(inputs) {
    const std::optional<std::string>& path = context.output.path();
    const FileStatus status = path ? status_of(*path) : status_of(StandardStream::kOutput);
    if (status.kind == FileKind::kFile) output_ = status.id;
  }

  void add_named(const std::string& path) {
    const FileStatus status = path == "-" ? status_of(StandardStream::kInput) : status_of(path);
    if (path != "-" && status.kind == FileKind::kFolder) {
      inputs_.folders.push_back(path);
      visited_.clear();
      return add_folder(path, status);
    }
    // A missing file is reported in its turn, when it is opened.
    add_file(
        {.path = Name::intern(path), .rereadable = path != "-" && status.kind != FileKind::kOther},
        status);
  }

  void refuse_as_output(const std::string& list) const {
    const FileStatus status = status_of(list);
    if (status.kind == FileKind::kFile && status.id == output_)
      throw UsageError(
          fmt::format("the output would overwrite the list {}; write elsewhere", list));
  }

  std::vector<InputFile> take_files() { return std::move(files_); }

 private:
  void add_file(InputFile file, const FileStatus& status) {
    if (status.kind == FileKind::kFile && status.id == output_) {
      const bool is_redirected = !context_.output.path();
      // What a folder holds in that place is this command's output, or an earlier one's.
      if (!file.named && (is_redirected || !holds_recording(file))) return;
      throw UsageError(fmt::format(
          "{} the input {}; {}", is_redirected ? "standard output is" : "-o would overwrite",
          file.path.view(), file.named ? "write elsewhere" : "write elsewhere, or --exclude it"));
    }
    ++inputs_.files;
    inputs_.bytes += status.size;
    files_.push_back(std::move(file));
  }

  void add_folder(const std::string& folder, const FileStatus& own_status) {
    if (!visited_.insert(own_status.id).second) return;
    std::error_code error;
    const std::vector<std::string> paths = paths_in(folder, error);
    if (error) {
      context_.console.error(fmt::format("{}: {}", folder, error.message()));
      inputs_.failed = true;
    }
    for (const std::string& path : paths) {
      const FileStatus status = status_of(path);
      if (status.kind == FileKind::kFolder) {
        if (!matches(globs_.exclude, path)) add_folder(path, status);
      } else if (!globs_.admits(path)) {
        continue;
      } else if (status.kind == FileKind::kFile || status.kind == FileKind::kForbidden) {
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

void add_paths(const std::string& operand, std::vector<std::string>& paths) {
  for (const std::string& path : paths_named_by(operand)) paths.push_back(path);
}

void read_list(const std::string& path, std::vector<std::string>& paths) {
  try {
    Waiter waiter;
    Decoded list(std::make_unique<FileSource>(path, waiter),
                 [](Problem, const std::string& why) { throw InputError(why); });
    const auto add = [&](const Line& line) {
      // As from `find -print0`.
      for (std::string_view rest = line.text; !rest.empty();) {
        const std::string_view name = rest.substr(0, rest.find('\0'));
        if (!name.empty()) add_paths(std::string(name), paths);
        rest.remove_prefix(std::min(name.size() + 1, rest.size()));
      }
    };
    for_each_line(list.input(), add);
  } catch (const InputError& error) {
    throw UsageError(fmt::format("--files-from {}: {}", path, error.what()));
  }
  if (paths.empty()) throw UsageError(fmt::format("--files-from {} lists no inputs", path));
}

std::vector<std::string> paths_to_read(const InputSettings& settings,
                                       const std::vector<std::string>& operands) {
  std::vector<std::string> paths;
  for (const std::string& operand : operands) add_paths(operand, paths);
  if (settings.files_from) read_list(*settings.files_from, paths);
  if (!paths.empty()) return paths;
  if (is_terminal(StandardStream::kInput))
    throw UsageError("no input; name a file or a folder, or pipe one in");
  return {"-"};
}

void hint_at_siblings(const Context& context, const std::string& path) {
  const std::size_t siblings = rotated_siblings(path).size();
  if (siblings == 0 || !status_of(path).exists()) return;
  context.console.warn(fmt::format("{}: its rotated set has {} more {}; name {}* to read them all",
                                   path, siblings, siblings == 1 ? "file" : "files",
                                   shell_path(rotated_name(path).base)));
}

}  // namespace

Inputs find_inputs(const Context& context, const InputSettings& settings,
                   const std::vector<std::string>& operands) {
  const Globs globs{settings.include, settings.exclude};
  Inputs inputs{.settings = {.text = {settings.format, settings.fields, settings.zone},
                             .follow = settings.follow},
                .selection = selection_for(settings),
                .threads = settings.jobs,
                .strict = settings.strict};
  inputs.settings.admits = [globs](std::string_view archive, std::string_view member) {
    return globs.admits_member(archive, member);
  };

  const std::vector<std::string> paths = paths_to_read(settings, operands);
  Finder finder(context, globs, inputs);
  if (settings.files_from) finder.refuse_as_output(*settings.files_from);
  for (const std::string& path : paths) finder.add_named(path);
  inputs.sources = group_into_sources(finder.take_files());

  const bool one_file = paths.size() == 1 && inputs.folders.empty();
  if (inputs.settings.follow && !one_file) throw UsageError("--follow takes one file");
  if (const std::optional<TimeBound>& until = inputs.selection.until;
      inputs.settings.follow && until && until->kind == TimeBound::Kind::kFromEnd)
    throw UsageError("a followed log has no end to count back from, but for --since");
  inputs.settings.text.prompt = inputs.settings.follow;
  if (one_file && !inputs.settings.follow && paths.front() != "-") {
    hint_at_siblings(context, paths.front());
  }
  return inputs;
}

}  // namespace gcconv
