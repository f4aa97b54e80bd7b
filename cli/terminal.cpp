#include "terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <string>

#include "restrap/bindings.hpp"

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

}  // namespace

void exit_on_interrupt() {
  std::signal(SIGINT, [](int) {
    clear_bar();
    say("restrap: interrupted\n");
    _exit(130);
  });
}

ProgressBar::~ProgressBar() { clear_bar(); }

void ProgressBar::show(double share_done) {
  constexpr int kWidth = 30;
  const double elapsed =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (!is_terminal_) {
    const auto notice = has_spoken_ ? std::nullopt : long_run_notice(elapsed, share_done);
    if (notice) say(*notice + "\n");
    has_spoken_ = has_spoken_ || notice;
    return;
  }
  if (elapsed < 1) return;
  std::string bar;
  for (int cell = 0; cell < kWidth; ++cell) bar += cell < share_done * kWidth ? "█" : "░";
  const bool can_tell = share_done > 0 && share_done < 1;
  bar_is_showing = true;
  say(fmt::format("\r{} {:3.0f}%{}\x1B[K", bar, std::floor(100 * share_done),
                  can_tell ? "  " + time_left_text(elapsed, share_done) + " left" : ""));
}

}  // namespace restrap::cli
