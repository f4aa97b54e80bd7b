#include "drafts.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>

namespace restrap::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::array kStoppingSignals = {SIGINT, SIGTERM, SIGHUP};

const Drafts* open_drafts = nullptr;

// While it lasts, a signal to stop waits.
class Undisturbed {
 public:
  Undisturbed() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : kStoppingSignals) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &previous_);
  }
  Undisturbed(const Undisturbed&) = delete;
  Undisturbed& operator=(const Undisturbed&) = delete;
  ~Undisturbed() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_{};
};

}  // namespace

Drafts::Drafts() {
  const Undisturbed undisturbed;
  open_drafts = this;
  struct sigaction action {};
  action.sa_handler = [](int signal) {
    open_drafts->discard();
    std::raise(signal);
  };
  for (const int signal : kStoppingSignals) {
    sigaction(signal, nullptr, &previous_[signal]);
    if (previous_[signal].sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
}

Drafts::~Drafts() { discard(); }

// Safe in a signal handler.
void Drafts::discard() const {
  for (const Draft& draft : drafts_) unlink(draft.path.c_str());
  for (const auto& [signal, action] : previous_) sigaction(signal, &action, nullptr);
}

FILE* Drafts::open(const std::string& path) {
  const Undisturbed undisturbed;
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  const fs::path draft =
      target.parent_path() / fmt::format(".restrap-{}-{}", getpid(), drafts_.size());
  FILE* file = std::fopen(draft.c_str(), "wbx");
  if (file == nullptr) return nullptr;
  drafts_.push_back({draft, target});
  if (fs::exists(target)) fs::permissions(draft, fs::status(target).permissions());
  return file;
}

void Drafts::publish() {
  const Undisturbed undisturbed;
  for (const Draft& draft : drafts_) fs::rename(draft.path, draft.target);
  drafts_.clear();
}

}  // namespace restrap::cli
