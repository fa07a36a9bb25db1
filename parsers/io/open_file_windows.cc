#include "parsers/io/open_file.h"

#include <algorithm>
#include <utility>

#include "model/records/diagnostics.h"
#include "parsers/io/handles_windows.h"

namespace gcconv {
namespace {

HANDLE handle_of(std::intptr_t number) { return reinterpret_cast<HANDLE>(number); }

}  // namespace

OpenFile::OpenFile(std::string path) : path_(std::move(path)) {
  HANDLE handle = path_ == "-" ? GetStdHandle(STD_INPUT_HANDLE) : open_shared(path_, GENERIC_READ);
  if (handle == INVALID_HANDLE_VALUE) throw InputError(last_error().message());
  handle_ = reinterpret_cast<std::intptr_t>(handle);
}

OpenFile::~OpenFile() {
  if (path_ != "-") CloseHandle(handle_of(handle_));
}

bool OpenFile::is_regular() const { return GetFileType(handle_of(handle_)) == FILE_TYPE_DISK; }

std::size_t OpenFile::read(std::span<char> into) const {
  const auto room = static_cast<DWORD>(std::min<std::size_t>(into.size(), 1U << 30));
  DWORD size = 0;
  if (ReadFile(handle_of(handle_), into.data(), room, &size, nullptr)) return size;
  if (GetLastError() == ERROR_BROKEN_PIPE || GetLastError() == ERROR_HANDLE_EOF) return 0;
  throw InputError(last_error().message());
}

// Windows cannot wait on such a pipe, so this asks again and again. The shortest sleep can last
// 15 ms, which for each bufferful would make a busy pipe very slow, so at first it does not sleep.
bool OpenFile::becomes_readable(std::chrono::milliseconds within) const {
  const auto start = std::chrono::steady_clock::now();
  while (true) {
    DWORD waiting = 0;
    if (!PeekNamedPipe(handle_of(handle_), nullptr, 0, nullptr, &waiting, nullptr) || waiting > 0)
      return true;
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited >= within) return false;
    Sleep(waited < std::chrono::milliseconds(2) ? 0 : 10);
  }
}

FileState OpenFile::state() const {
  BY_HANDLE_FILE_INFORMATION info{};
  if (!GetFileInformationByHandle(handle_of(handle_), &info))
    throw InputError(last_error().message());
  return {.id = {info.dwVolumeSerialNumber, joined(info.nFileIndexHigh, info.nFileIndexLow)},
          .size = joined(info.nFileSizeHigh, info.nFileSizeLow),
          .written_at = static_cast<std::int64_t>(
              joined(info.ftLastWriteTime.dwHighDateTime, info.ftLastWriteTime.dwLowDateTime))};
}

std::size_t OpenFile::read_at(std::uint64_t offset, std::span<char> into) const {
  LARGE_INTEGER position{};
  position.QuadPart = static_cast<LONGLONG>(offset);
  if (!SetFilePointerEx(handle_of(handle_), position, nullptr, FILE_BEGIN))
    throw InputError(last_error().message());
  return read(into);
}

}  // namespace gcconv
