// Every command and option, in Markdown. This is docs/reference/commands.md.
#pragma once

#include "emitters/buffer.h"

namespace gcconv {

void write_command_list(Buffer& out);

}  // namespace gcconv
