#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "data/table/table.hpp"
#include "helpers/command.hpp"

namespace restrap::testing {

using Numbers = std::vector<double>;
using Texts = std::vector<std::string>;

inline Table read_bytes(std::string_view bytes, const Request& request, File file = {}) {
  const TempFolder folder;
  file.path = folder.write("data.csv", bytes);
  return load_table(file, request);
}

inline Numbers numbers_of(const Table& table, std::string_view column) {
  return {table.numbers(column).begin(), table.numbers(column).end()};
}

inline Texts labels_of(const Table& table, std::string_view column) {
  Texts texts;
  const Labels& labels = table.labels(column);
  for (const uint32_t code : labels.codes) {
    texts.push_back(code == Labels::kMissing ? "(missing)" : labels.levels[code]);
  }
  return texts;
}

/// The column named dose.
inline Numbers doses_in(std::string_view bytes, File file = {}) {
  return numbers_of(read_bytes(bytes, {{{"dose"}}}, std::move(file)), "dose");
}

inline std::string notes_of(const Table& table) {
  std::string all;
  for (const std::string& note : table.notes) all += note + '\n';
  return all;
}

}  // namespace restrap::testing
