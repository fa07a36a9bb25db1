#include "cmd/system/system.h"

#include <algorithm>

#include "parsers/io/handles_windows.h"
// These need windows.h.
#include <shellapi.h>
#include <shlwapi.h>

namespace gcconv {
namespace {

HANDLE handle_of(StandardStream stream) {
  if (stream == StandardStream::kInput) return GetStdHandle(STD_INPUT_HANDLE);
  return GetStdHandle(stream == StandardStream::kOutput ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

FileStatus status_by(HANDLE handle) {
  using enum FileStatus::Kind;
  BY_HANDLE_FILE_INFORMATION info{};
  if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &info))
    return {.kind = kOther};
  return {.kind = (info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? kFolder : kFile,
          .id = {info.dwVolumeSerialNumber, joined(info.nFileIndexHigh, info.nFileIndexLow)},
          .size = static_cast<Bytes>(joined(info.nFileSizeHigh, info.nFileSizeLow))};
}

std::string with_slashes(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return path;
}

// Adds the paths that exist and match `pattern`, in which what comes before `from` is plain.
void add_matching(const std::string& pattern, std::size_t from, std::vector<std::string>& paths) {
  const std::size_t wildcard = pattern.find_first_of("*?", from);
  if (wildcard == std::string::npos) {
    if (status_of(pattern).exists()) paths.push_back(pattern);
    return;
  }
  const std::size_t begin = pattern.find_last_of("/:", wildcard) + 1;
  const std::size_t end = std::min(pattern.find('/', wildcard), pattern.size());
  WIN32_FIND_DATAW entry{};
  HANDLE search = FindFirstFileW(wide(pattern.substr(0, end)).c_str(), &entry);
  if (search == INVALID_HANDLE_VALUE) return;
  do {
    // The search also matches short names, so that *.log would find gc.log1.
    const std::string name = narrow(entry.cFileName);
    if (name != "." && name != ".." && matches_glob(pattern.substr(begin, end - begin), name))
      add_matching(pattern.substr(0, begin) + name + pattern.substr(end), begin + name.size(),
                   paths);
  } while (FindNextFileW(search, &entry));
  FindClose(search);
}

}  // namespace

bool is_terminal(StandardStream stream) { return is_console(handle_of(stream)); }

bool takes_escapes(StandardStream stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode) &&
         SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

std::optional<std::size_t> width_of_terminal(StandardStream stream) {
  CONSOLE_SCREEN_BUFFER_INFO info{};
  if (!GetConsoleScreenBufferInfo(handle_of(stream), &info)) return std::nullopt;
  return static_cast<std::size_t>(info.srWindow.Right - info.srWindow.Left + 1);
}

void write_to_standard_error(std::string_view text) {
  write_all(handle_of(StandardStream::kError), text);
}

std::vector<std::string> program_arguments(int count, char** /*words*/) {
  wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int i = 1; words != nullptr && i < count; ++i) arguments.push_back(narrow(words[i]));
  LocalFree(words);
  return arguments;
}

std::vector<std::string> paths_named_by(const std::string& operand) {
  const std::string pattern = with_slashes(operand);
  std::vector<std::string> paths;
  // The question mark that begins a long path is no wildcard.
  const std::size_t from = pattern.starts_with("//?/") ? 4 : 0;
  if (pattern.find_first_of("*?", from) != std::string::npos) add_matching(pattern, from, paths);
  std::ranges::sort(paths);
  return paths.empty() ? std::vector{pattern} : paths;
}

FileStatus status_of(const std::string& path) {
  using enum FileStatus::Kind;
  if (with_slashes(path).starts_with("//./pipe/")) return {.kind = kOther};
  HANDLE handle = open_shared(path, 0);
  if (handle == INVALID_HANDLE_VALUE)
    return {.kind = last_error() == std::errc::permission_denied ? kForbidden : kMissing};
  const FileStatus status = status_by(handle);
  CloseHandle(handle);
  return status;
}

FileStatus status_of(StandardStream stream) { return status_by(handle_of(stream)); }

bool matches_glob(const std::string& glob, const std::string& text) {
  return PathMatchSpecW(wide(text).c_str(), wide(with_slashes(glob)).c_str()) != 0;
}

}  // namespace gcconv
