#include "cmd/system/output_file.h"

#include <fmt/format.h>

#include <atomic>
#include <mutex>
#include <utility>

#include "cmd/system/system.h"
#include "parsers/io/handles_windows.h"

namespace gcconv {
namespace {

// Windows handles an interrupt on a thread of its own.
std::mutex unfinished_mutex;
std::wstring unfinished_path;
std::atomic<bool> gentle = false;
std::atomic<bool> interrupted = false;

BOOL WINAPI on_interrupt(DWORD event) {
  if ((event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) && gentle.exchange(false)) {
    interrupted = true;
    return TRUE;
  }
  remove_unfinished_file();
  return FALSE;  // the default handler then ends the program
}

// In the folder of `target`, so that it can be renamed to that.
HANDLE create_unfinished_file(const std::string& target) {
  const std::string folder = target.substr(0, target.find_last_of("/\\:") + 1);
  const std::string path =
      fmt::format("{}.gcconv-{}-{}", folder, GetCurrentProcessId(), GetTickCount64());
  const std::scoped_lock lock(unfinished_mutex);
  HANDLE handle = open_shared(path, GENERIC_WRITE, CREATE_NEW);
  if (handle != INVALID_HANDLE_VALUE) unfinished_path = wide(path);
  return handle;
}

}  // namespace

std::error_condition OutputFile::open(const std::optional<std::string>& path) {
  HANDLE handle = GetStdHandle(STD_OUTPUT_HANDLE);
  if (path) {
    const FileStatus status = status_of(*path);
    if (status.kind == FileStatus::Kind::kFolder) return std::errc::is_a_directory;
    const bool is_device = status.kind == FileStatus::Kind::kOther;  // such as NUL
    target_ = is_device ? "" : *path;
    handle = is_device ? open_shared(*path, GENERIC_WRITE) : create_unfinished_file(*path);
  }
  if (handle == INVALID_HANDLE_VALUE) return last_error();
  handle_ = reinterpret_cast<std::intptr_t>(handle);
  return {};
}

std::error_condition OutputFile::write(std::string_view bytes) const {
  if (write_all(reinterpret_cast<HANDLE>(handle_), bytes)) return {};
  const DWORD error = GetLastError();
  if (error == ERROR_BROKEN_PIPE || error == ERROR_NO_DATA || error == ERROR_PIPE_NOT_CONNECTED)
    return std::errc::broken_pipe;
  return last_error();
}

// Writing no bytes would tell, but a reader can take that for the end.
bool OutputFile::has_lost_reader() const { return false; }

std::error_condition OutputFile::commit() {
  if (target_.empty()) return {};
  const std::scoped_lock lock(unfinished_mutex);
  if (!CloseHandle(reinterpret_cast<HANDLE>(std::exchange(handle_, kClosed))) ||
      !MoveFileExW(unfinished_path.c_str(), wide(target_).c_str(), MOVEFILE_REPLACE_EXISTING))
    return last_error();
  unfinished_path.clear();
  return {};
}

// It was opened so that it can be removed while it is open.
void remove_unfinished_file() {
  const std::scoped_lock lock(unfinished_mutex);
  if (!unfinished_path.empty()) DeleteFileW(std::exchange(unfinished_path, {}).c_str());
}

void install_signal_handlers() { SetConsoleCtrlHandler(on_interrupt, TRUE); }

void stop_gently_on_interrupt() { gentle = true; }
bool stop_requested() { return interrupted; }

}  // namespace gcconv
