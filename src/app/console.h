// What the program says beside its results: a line at a time, on stderr.
#pragma once

#include <string_view>

#include "core/error.h"
#include "core/stopwatch.h"
#include "io/input.h"

namespace twinlight {

void print_note(std::string_view message);
void print_error(std::string_view message);
/// With its line, and a mark under the place.
void print_fault(const SceneFileFault& fault);

/// Prints each warning or, if strict, throws it as a FileError.
Warn warning_printer(bool strict = false);

/// Text from a file or an argument, with its control characters spelt out so that it stays on its line.
std::string printable(std::string_view text);

/// As "40 s", "12 min" or "3.5 h".
std::string duration_text(double seconds);

/// Appears only on a terminal, once the work has proved long, and leaves nothing behind.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  /// Whether anyone would see it.
  static bool has_terminal();
  /// The detail stands before the time that is left.
  void show(double share_done, std::string_view detail = {});
  /// Makes room for a line. The next show() brings it back.
  void clear() const;

 private:
  std::string label_;
  Stopwatch clock_;
  double drawn_at_ms_ = 0;
};

}  // namespace twinlight
