#include "emitters/gzip_writer.h"

#include <isa-l/igzip_lib.h>

#include <cstdint>
#include <limits>
#include <memory>
#include <stdexcept>
#include <vector>

namespace gcconv {

void write_gzipped(Buffer& out, std::string_view bytes) {
  const std::size_t room = bytes.size() + bytes.size() / 100 + 1024;
  char* const start = out.room(room);
  // A small work space makes short blocks, so each column of a report gets a code of its own.
  std::vector<std::uint8_t> work_space(ISAL_DEF_LVL3_SMALL);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->gzip_flag = IGZIP_GZIP;
  stream->end_of_stream = 1;
  stream->level = 3;  // at 1 and 2, the output depends on the address of `stream`
  stream->level_buf = work_space.data();
  stream->level_buf_size = static_cast<std::uint32_t>(work_space.size());
  // ISA-L does not write to its input.
  stream->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes.data()));
  stream->avail_in = static_cast<std::uint32_t>(bytes.size());
  stream->next_out = reinterpret_cast<std::uint8_t*>(start);
  stream->avail_out = static_cast<std::uint32_t>(room);
  if (room > std::numeric_limits<std::uint32_t>::max() ||
      isal_deflate_stateless(stream.get()) != COMP_OK)
    throw std::runtime_error("cannot compress the output");
  out.end_at(start + stream->total_out);
}

}  // namespace gcconv
