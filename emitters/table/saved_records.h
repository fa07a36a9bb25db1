// `convert --table all`: every record as a line of JSON, to be read back with nothing lost.
#pragma once

#include <memory>

#include "emitters/buffer.h"
#include "model/records/sink.h"

namespace gcconv {

void write_saved_header(Buffer& out);
std::unique_ptr<RunSink> open_saved_run(const Run& run, Buffer& out);

}  // namespace gcconv
