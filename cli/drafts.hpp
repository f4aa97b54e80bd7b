#pragma once

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace restrap::cli {

/// Files written beside their targets. Unless they are moved into place they are removed, even if a
/// signal stops the process. There can be only one of these at a time.
class Drafts {
 public:
  Drafts();
  Drafts(const Drafts&) = delete;
  Drafts& operator=(const Drafts&) = delete;
  ~Drafts();

  /// Null, with errno set, on failure.
  FILE* open(const std::string& path);
  void publish();

 private:
  struct Draft {
    std::filesystem::path path;
    std::filesystem::path target;
  };

  /// Removes the drafts, and gives the signals back to their former handlers.
  void discard() const;

  std::vector<Draft> drafts_;
  std::map<int, struct sigaction> previous_;
};

}  // namespace restrap::cli
