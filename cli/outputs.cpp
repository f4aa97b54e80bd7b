#include "outputs.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "drafts.hpp"
#include "restrap/bindings.hpp"

namespace restrap::cli {
namespace {

namespace fs = std::filesystem;

bool is_stdout(const std::string& path) { return path == "-"; }

// The open descriptor that a path such as /dev/stdout stands for. Opening it afresh would empty the
// file behind it.
std::optional<int> descriptor_of(const std::string& given) {
  constexpr int kMostLinks = 40;
  if (is_stdout(given)) return STDOUT_FILENO;
  std::error_code failure;
  fs::path path = fs::absolute(given, failure);
  for (int link = 0; link < kMostLinks && fs::is_symlink(path, failure); ++link) {
    if (fs::equivalent(path.parent_path(), "/dev/fd", failure)) return std::stoi(path.filename());
    path = path.parent_path() / fs::read_symlink(path, failure);
  }
  return std::nullopt;
}

// A descriptor, a device or a pipe is written in place: it cannot be replaced.
bool is_stream(const std::string& path) {
  std::error_code ignored;
  return descriptor_of(path) || fs::is_other(path, ignored);
}

[[noreturn]] void refuse(const std::string& path, std::string_view why) {
  fail("Cannot write {}: {}.", is_stdout(path) ? "to standard output" : printable(path), why);
}

struct ReaderLeft : std::exception {};

void write_all(FILE* opened, const Output& output, const Record& record) {
  const auto check = [&](bool succeeded) {
    if (succeeded) return;
    if (errno == EPIPE) throw ReaderLeft();
    refuse(output.path, std::strerror(errno));
  };
  check(opened != nullptr);
  std::unique_ptr<FILE, int (*)(FILE*)> file(opened, std::fclose);
  output.write(record, [&](std::string_view piece) {
    check(std::fwrite(piece.data(), 1, piece.size(), file.get()) == piece.size());
  });
  check(std::fclose(file.release()) == 0);
}

// False if a pipe's reader left before the end, as head does.
bool write_stream(const Output& output, const Record& record) {
  const std::optional<int> descriptor = descriptor_of(output.path);
  try {
    write_all(descriptor ? fdopen(dup(*descriptor), "wb") : std::fopen(output.path.c_str(), "wb"),
              output, record);
    return true;
  } catch (const ReaderLeft&) {
    return false;
  }
}

}  // namespace

void check_outputs(std::span<const Output> outputs, std::span<const std::string> inputs) {
  if (std::ranges::count_if(outputs, is_stdout, &Output::path) > 1) {
    refuse("-", "it would get two outputs. Send the result elsewhere with -o");
  }
  std::vector<fs::path> seen;
  for (const Output& output : outputs) {
    const std::string& path = output.path;
    if (is_stream(path)) continue;
    std::error_code ignored;
    const fs::path target = fs::weakly_canonical(fs::absolute(path), ignored);
    for (const std::string& input : inputs) {
      if (fs::equivalent(input == "-" ? "/dev/stdin" : input, path, ignored)) {
        refuse(path, "it is the input, which would be lost");
      }
    }
    const auto streams_to_it = [&](const Output& other) {
      const std::optional<int> descriptor = descriptor_of(other.path);
      return descriptor && fs::equivalent(fmt::format("/dev/fd/{}", *descriptor), path, ignored);
    };
    if (std::ranges::find(seen, target) != seen.end() ||
        std::ranges::any_of(outputs, streams_to_it)) {
      refuse(path, "it is given for two outputs");
    }
    if (fs::is_directory(target, ignored)) refuse(path, "it is a folder");
    const bool is_protected = fs::exists(target, ignored) && access(target.c_str(), W_OK) != 0;
    if (is_protected || access(target.parent_path().c_str(), W_OK) != 0)
      refuse(path, std::strerror(errno));
    seen.push_back(target);
  }
}

void write_outputs(std::span<const Output> outputs, const Record& record) {
  Drafts drafts;
  for (const Output& output : outputs) {
    if (!is_stream(output.path)) write_all(drafts.open(output.path), output, record);
  }
  // A closed pipe ends the command quietly, but it is no failure, so the files come first.
  std::signal(SIGPIPE, SIG_IGN);
  bool is_read = true;
  for (const Output& output : outputs) {
    if (is_stream(output.path)) is_read = write_stream(output, record) && is_read;
  }
  drafts.publish();
  std::signal(SIGPIPE, SIG_DFL);
  if (!is_read) std::raise(SIGPIPE);
}

}  // namespace restrap::cli
