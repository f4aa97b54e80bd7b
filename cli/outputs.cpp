#include "outputs.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "support/fail.hpp"
#include "support/text.hpp"

namespace restrap::cli {
namespace {

namespace fs = std::filesystem;

bool is_stdout(const std::string& path) { return path == "-"; }

// A device or a pipe is written in place: it cannot be replaced.
bool is_stream(const std::string& path) {
  std::error_code ignored;
  return is_stdout(path) || fs::is_other(path, ignored);
}

[[noreturn]] void refuse(const std::string& path, std::string_view why) {
  fail("Cannot write {}: {}.", is_stdout(path) ? "to standard output" : printable(path), why);
}

void write_all(FILE* file, const Output& output) {
  if (file == nullptr) refuse(output.path, std::strerror(errno));
  const bool written =
      std::fwrite(output.text.data(), 1, output.text.size(), file) == output.text.size();
  const bool closed = (file == stdout ? std::fflush(file) : std::fclose(file)) == 0;
  if (!written || !closed) refuse(output.path, std::strerror(errno));
}

// Files written beside their targets, which are removed unless they are moved into place.
class Drafts {
 public:
  Drafts() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &previous_);
  }
  Drafts(const Drafts&) = delete;
  Drafts& operator=(const Drafts&) = delete;
  ~Drafts() {
    for (const auto& draft : drafts_) std::remove(draft.first.c_str());
    pthread_sigmask(SIG_SETMASK, &previous_, nullptr);
  }

  void add(const Output& output) {
    const fs::path target = fs::weakly_canonical(fs::absolute(output.path));
    const fs::path draft =
        target.parent_path() / fmt::format(".restrap-{}-{}", getpid(), drafts_.size());
    FILE* file = std::fopen(draft.c_str(), "wbx");
    if (file != nullptr) drafts_.emplace_back(draft, target);
    write_all(file, output);
    if (fs::exists(target)) fs::permissions(draft, fs::status(target).permissions());
  }

  void publish() {
    for (const auto& [draft, target] : drafts_) fs::rename(draft, target);
    drafts_.clear();
  }

 private:
  std::vector<std::pair<fs::path, fs::path>> drafts_;
  sigset_t previous_{};
};

}  // namespace

void check_outputs(const std::vector<std::string>& paths, std::span<const std::string> inputs) {
  if (std::ranges::count_if(paths, is_stdout) > 1) {
    refuse("-", "it would get two outputs. Send the result elsewhere with -o");
  }
  std::vector<fs::path> seen;
  for (const std::string& path : paths) {
    if (is_stream(path)) continue;
    std::error_code ignored;
    const fs::path target = fs::weakly_canonical(fs::absolute(path), ignored);
    for (const std::string& input : inputs) {
      if (fs::equivalent(input == "-" ? "/dev/stdin" : input, path, ignored)) {
        refuse(path, "it is the input, which would be lost");
      }
    }
    if (std::ranges::find(seen, target) != seen.end()) refuse(path, "it is given for two outputs");
    if (fs::is_directory(target, ignored)) refuse(path, "it is a folder");
    const bool is_protected = fs::exists(target, ignored) && access(target.c_str(), W_OK) != 0;
    if (is_protected || access(target.parent_path().c_str(), W_OK) != 0)
      refuse(path, std::strerror(errno));
    seen.push_back(target);
  }
}

void write_outputs(std::span<const Output> outputs) {
  {
    Drafts drafts;
    for (const Output& output : outputs) {
      if (!is_stream(output.path)) drafts.add(output);
    }
    drafts.publish();
  }
  for (const Output& output : outputs) {
    if (!is_stream(output.path)) continue;
    write_all(is_stdout(output.path) ? stdout : std::fopen(output.path.c_str(), "wb"), output);
  }
}

}  // namespace restrap::cli
