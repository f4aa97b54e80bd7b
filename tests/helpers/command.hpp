#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace restrap::testing {

/// A fresh folder that goes away with this object.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  std::string path(std::string_view name) const;
  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;
  /// The names of its files, sorted.
  std::vector<std::string> names() const;

 private:
  std::string folder_;
};

std::string read_file(const std::string& path);

struct Outcome {
  int status;  ///< minus the signal's number if one killed it
  std::string out;
  std::string err;
};

/// Runs the built command, with no shell in between.
Outcome run_command(const std::vector<std::string>& arguments, std::string_view input = "");

/// The same, with a Ctrl-C once the command has read all of `input`.
Outcome interrupt_command(const std::vector<std::string>& arguments, std::string_view input);

}  // namespace restrap::testing
