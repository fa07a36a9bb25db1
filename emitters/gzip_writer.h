// Compresses what an emitter has made.
#pragma once

#include <string_view>

#include "emitters/buffer.h"

namespace gcconv {

void write_gzipped(Buffer& out, std::string_view bytes);

}  // namespace gcconv
