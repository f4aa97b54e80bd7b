#include "helpers/command.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <system_error>

namespace restrap::testing {
namespace {

Outcome run_child(std::vector<std::string> words, std::string_view input, bool interrupt) {
  const TempFolder folder;
  const int in = open(folder.write("in", input).c_str(), O_RDONLY | O_CLOEXEC);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, in, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&files, 1, folder.write("out", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, 2, folder.write("err", "").c_str(), O_WRONLY, 0);
  words.insert(words.begin(), RESTRAP_COMMAND);
  std::vector<char*> pointers(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();

  pid_t child = 0;
  const int error = posix_spawn(&child, RESTRAP_COMMAND, &files, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category(), RESTRAP_COMMAND);
  int status = 0;
  while (waitpid(child, &status, interrupt ? WNOHANG : 0) == 0) {
    usleep(1000);
    // The child shares the descriptor, and so its position.
    if (lseek(in, 0, SEEK_CUR) == std::ssize(input)) interrupt = kill(child, SIGINT) != 0;
  }
  close(in);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
          read_file(folder.path("out")), read_file(folder.path("err"))};
}

}  // namespace

TempFolder::TempFolder() : folder_(std::filesystem::temp_directory_path() / "restrap-XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) throw std::system_error(errno, std::generic_category());
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string TempFolder::path(std::string_view name) const {
  return folder_ + "/" + std::string(name);
}

std::string TempFolder::write(std::string_view name, std::string_view bytes) const {
  std::ofstream(path(name), std::ios::binary) << bytes;
  return path(name);
}

std::vector<std::string> TempFolder::names() const {
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    found.push_back(entry.path().filename());
  }
  std::sort(found.begin(), found.end());
  return found;
}

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

Outcome run_command(const std::vector<std::string>& arguments, std::string_view input) {
  return run_child(arguments, input, false);
}

Outcome interrupt_command(const std::vector<std::string>& arguments, std::string_view input) {
  return run_child(arguments, input, true);
}

}  // namespace restrap::testing
