// The rules of every runtime as a page of the manual.
#pragma once

#include "emitters/buffer.h"

namespace gcconv {

// In Markdown. This is docs/reference/rule-list.md.
void write_rule_list(Buffer& out);

}  // namespace gcconv
