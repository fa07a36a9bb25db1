#include "cmd/output/output.h"

#include <fmt/format.h>

#include <cstdlib>
#include <utility>

namespace gcconv {

Output::Output(std::optional<std::string> path, Console& console)
    : path_(path == "-" ? std::nullopt : std::move(path)),
      console_(console),
      terminal_(!path_ && gcconv::is_terminal(StandardStream::kOutput)) {}

Output::Output(Console& console)
    : console_(console), stream_(StandardStream::kError), terminal_(gcconv::is_terminal(stream_)) {}

Output::~Output() { remove_unfinished_file(); }

std::optional<std::size_t> Output::terminal_width() const {
  return terminal_ ? width_of_terminal(stream_) : std::nullopt;
}

void Output::open() {
  if (!file_.is_open() && stream_ != StandardStream::kError) give_up_on(file_.open(path_));
}

void Output::write_through(std::string_view bytes) {
  if (bytes.empty()) return;
  open();
  written_ += std::ssize(bytes);
  if (terminal_) console_.clear_progress(true);
  if (stream_ == StandardStream::kError) return write_to_standard_error(bytes);
  const std::error_condition error = file_.write(bytes);
  if (error == std::errc::broken_pipe) std::_Exit(static_cast<int>(status_if_closed_));
  give_up_on(error);
}

void Output::commit() {
  open();
  flush();
  give_up_on(file_.commit());
}

void Output::end_if_closed() const {
  if (file_.is_open() && file_.has_lost_reader()) std::_Exit(static_cast<int>(status_if_closed_));
}

void Output::give_up_on(std::error_condition error) {
  if (error)
    give_up(
        fmt::format("cannot write to {}: {}", path_.value_or("standard output"), error.message()));
}

void Output::give_up(std::string_view message) {
  remove_unfinished_file();
  console_.error(message);
  std::_Exit(static_cast<int>(Exit::kError));
}

}  // namespace gcconv
