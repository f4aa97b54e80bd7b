#include "terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <string>

namespace restrap::cli {
namespace {

std::atomic<bool> bar_is_showing = false;

// Safe in a signal handler.
void say(std::string_view text) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
}

void clear_bar() {
  if (bar_is_showing.exchange(false)) say("\r\x1B[K");
}

std::string duration_text(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 5400 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

void exit_on_interrupt() {
  std::signal(SIGINT, [](int) {
    clear_bar();
    say("restrap: interrupted\n");
    _exit(130);
  });
}

ProgressBar::~ProgressBar() { clear_bar(); }

bool ProgressBar::is_possible() { return isatty(STDERR_FILENO) != 0; }

void ProgressBar::show(double share_done) const {
  constexpr int kWidth = 30;
  const double elapsed =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (elapsed < 1) return;
  std::string bar;
  for (int cell = 0; cell < kWidth; ++cell) bar += cell < share_done * kWidth ? "█" : "░";
  const bool can_tell = share_done > 0 && share_done < 1;
  bar_is_showing = true;
  say(fmt::format("\r{} {:3.0f}%{}\x1B[K", bar, std::floor(100 * share_done),
                  can_tell ? "  " + duration_text(elapsed * (1 / share_done - 1)) + " left" : ""));
}

}  // namespace restrap::cli
