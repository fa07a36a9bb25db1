// Undoes what web pages, tickets and chat programs do to the characters of a log.
#pragma once

#include <string>
#include <string_view>

namespace gcconv {

// Whether `text` has an arrow or a blank in such a form.
bool looks_pasted(std::string_view text);

// "33M-&gt;9M" gives "33M->9M". The result points into `store`, which `text` must not.
std::string_view undo_paste(std::string_view text, std::string& store);

}  // namespace gcconv
