// For libraries that convert text to the locale's encoding, where gcconv's text is always UTF-8.
#pragma once

#include <functional>

namespace gcconv {

// Runs `work`, which must not throw, with this thread's locale set to UTF-8.
void with_utf8_locale(const std::function<void()>& work);

}  // namespace gcconv
