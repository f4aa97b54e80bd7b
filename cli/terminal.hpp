#pragma once

#include <unistd.h>

#include <chrono>

namespace restrap::cli {

/// Makes Ctrl-C end the process at once with status 130, whatever it is doing.
void exit_on_interrupt();

/// A bar with the time left on standard error, once a second has passed. Where that is no terminal,
/// one line, and only for a long run.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(double share_done);

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  bool has_spoken_ = false;
};

}  // namespace restrap::cli
