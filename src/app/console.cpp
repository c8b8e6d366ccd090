#include "app/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace twinlight {
namespace {

constexpr const char* kClearLine = "\r\033[K";
constexpr double kLongMs = 500, kRedrawMs = 100;
constexpr int kBarWidth = 20;

// A closed or full stderr must not fail the work, so its errors are ignored.
void say(const std::string& text) { (void)std::fputs(text.c_str(), stderr); }

}  // namespace

void print_note(std::string_view message) { say(printable(message) + "\n"); }

void print_error(std::string_view message) { print_note(fmt::format("error: {}", message)); }

void print_fault(const SceneFileFault& fault) {
  print_error(fault.message);
  if (fault.line.empty()) return;
  print_note("  | " + fault.line);
  print_note("  | " + std::string(fault.column, ' ') + "^");
}

Warn warning_printer(bool strict) {
  return [strict](const std::string& message) {
    if (strict) throw FileError(message);
    print_note("warning: " + message);
  };
}

std::string printable(std::string_view text) {
  std::string result;
  for (const char c : text)
    result += c >= 0 && c < ' ' ? fmt::format("\\x{:02x}", int(c)) : std::string(1, c);
  return result;
}

std::string duration_text(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

ProgressBar::ProgressBar(std::string label) : label_(std::move(label)) {}

void ProgressBar::clear() const {
  if (drawn_at_ms_ > 0) say(kClearLine);
}

bool ProgressBar::has_terminal() { return isatty(STDERR_FILENO) != 0; }

void ProgressBar::show(double share_done, std::string_view detail) {
  const double now = clock_.milliseconds();
  if (now < std::max(kLongMs, drawn_at_ms_ + kRedrawMs) || share_done <= 0 || share_done >= 1) return;
  drawn_at_ms_ = now;
  say(fmt::format("{}{} [{:<{}}] {:3.0f}%, {}{} left", kClearLine, label_,
                  std::string(size_t(share_done * kBarWidth), '='), kBarWidth, 100 * share_done, detail,
                  duration_text(now / 1000 * (1 - share_done) / share_done)));
}

}  // namespace twinlight
