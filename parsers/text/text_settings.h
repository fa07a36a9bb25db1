// What the user can say about how text is read.
#pragma once

#include <string>
#include <vector>

#include "model/records/terms.h"
#include "model/records/zone.h"

namespace gcconv {

// The fields of an export, from --field. What is empty here is found from the content.
struct FieldNames {
  std::string text;
  std::string time;
  std::vector<std::string> sender;
};

struct TextSettings {
  Format only;  // if it is known, lines of other formats are passed over
  FieldNames fields;
  Zone zone = Zone::unknown();  // of times that were logged without one
  // Each record is wanted as soon as its line has come, so reading must not wait for more text to
  // judge a pipe's layout by.
  bool prompt = false;
};

}  // namespace gcconv
