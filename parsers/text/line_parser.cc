#include "parsers/text/line_parser.h"

#include "parsers/text/runs/text_run.h"

namespace gcconv {

void LineParser::report_unread(TextRun* run, const Line& line) {
  if (run != nullptr) return run->report_unread(line);
  // A run that opens later takes it as a loss.
  if (line.terminated)
    reading_.report(Problem::kUnreadLine, describe_unread("a pause", line.text), line.number);
}

}  // namespace gcconv
