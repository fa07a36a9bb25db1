// What the files for Windows share. They use its wide calls, so no code page is involved.
#pragma once

#include <windows.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>

namespace gcconv {

// What is not valid UTF-8 becomes U+FFFD.
inline std::wstring wide(std::string_view text) {
  std::wstring units(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  units.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, units.data(), size));
  return units;
}

inline std::string narrow(std::wstring_view units) {
  std::string text(3 * units.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, units.data(), static_cast<int>(units.size()),
                                  text.data(), static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}

// In the words that other systems have for it, where there are such.
inline std::error_condition last_error() {
  return std::system_category().default_error_condition(static_cast<int>(GetLastError()));
}

// Others may still write, rename or remove it. With no `access`, it may be a folder.
inline HANDLE open_shared(const std::string& path, DWORD access, DWORD creation = OPEN_EXISTING) {
  return CreateFileW(wide(path).c_str(), access,
                     FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, creation,
                     access == 0 ? FILE_FLAG_BACKUP_SEMANTICS : FILE_ATTRIBUTE_NORMAL, nullptr);
}

inline bool is_console(HANDLE handle) {
  DWORD mode = 0;
  return GetConsoleMode(handle, &mode) != 0;
}

// A console gets wide text, and anything else the bytes as they are.
inline bool write_all(HANDLE handle, std::string_view bytes) {
  constexpr std::size_t kMostAtOnce = 1U << 14;  // an old console takes no more
  DWORD written = 0;
  if (is_console(handle)) {
    const std::wstring units = wide(bytes);
    for (std::wstring_view rest = units; !rest.empty(); rest.remove_prefix(written)) {
      const auto size = static_cast<DWORD>(std::min(rest.size(), kMostAtOnce));
      if (!WriteConsoleW(handle, rest.data(), size, &written, nullptr)) return false;
    }
    return true;
  }
  for (; !bytes.empty(); bytes.remove_prefix(written)) {
    const auto size = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1U << 30));
    if (!WriteFile(handle, bytes.data(), size, &written, nullptr)) return false;
  }
  return true;
}

inline std::uint64_t joined(DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; }

}  // namespace gcconv
