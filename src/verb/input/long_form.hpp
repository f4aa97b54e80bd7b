#pragma once

#include <map>
#include <string>
#include <vector>

#include "verb/options/job.hpp"

namespace restrap {

/// A table with one group in each of `Options::columns`, restacked with a row for each value.
class LongForm {
 public:
  static constexpr const char* kGroupColumn = "(group)";

  LongForm(const Data& wide, const Options& options);

  /// Its numeric column is named value.
  Data data() const;
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  std::vector<double> values_;
  std::map<std::string, std::vector<std::string>> labels_;
  std::vector<std::string> notes_;
};

}  // namespace restrap
