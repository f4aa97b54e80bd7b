// Times one verb in process, and prints its best time in seconds.
// usage: restrap_bench VERB FOLDER FORMULA [OPTION=VALUE...]
// FOLDER has a file of raw doubles for each column; for features, FORMULA is such a folder for the
// sample sheet. The option avx512=off does what it says, and budget=SECONDS is how long to repeat.
#include <hwy/targets.h>
#include <cstdlib>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>

#include "restrap/restrap.hpp"

namespace {

using Verb = restrap::Record (*)(const restrap::Data&, const std::string&, const restrap::Options&);

const std::map<std::string, Verb> kVerbs = {
    {"ci", [](auto& data, auto& formula, auto& options) { return ci(data, formula, options); }},
    {"compare",
     [](auto& data, auto& formula, auto& options) { return compare(data, formula, options); }},
    {"test", [](auto& data, auto& formula, auto& options) { return test(data, formula, options); }},
    {"features", [](auto& data, auto&, auto& options) { return features(data, options); }},
    {"jackknife",
     [](auto& data, auto& formula, auto& options) { return jackknife(data, formula, options); }},
    {"regress",
     [](auto& data, auto& formula, auto& options) { return regress(data, formula, options); }},
    {"cv", [](auto& data, auto& formula, auto& options) { return cv(data, {formula}, options); }},
    {"simulate", [](auto&, auto& formula, auto& options) { return simulate(formula, options); }},
};

class Folder {
 public:
  explicit Folder(const std::filesystem::path& path) {
    for (const auto& file : std::filesystem::directory_iterator(path)) {
      std::vector<double>& values = columns_[file.path().stem()];
      values.resize(file.file_size() / sizeof(double));
      std::ifstream(file.path(), std::ios::binary)
          .read(reinterpret_cast<char*>(values.data()),
                static_cast<std::streamsize>(file.file_size()));
    }
  }

  /// The columns in the order of their names.
  restrap::Data data() const {
    std::vector<restrap::Column> columns;
    columns.reserve(columns_.size());
    for (const auto& [name, values] : columns_) columns.emplace_back(name, values);
    return columns;
  }

 private:
  std::map<std::string, std::vector<double>> columns_;
};

restrap::Options read_options(std::span<char*> words, double& budget) {
  restrap::Options options{.seed = 1, .threads = 1};
  for (const std::string_view word : words) {
    if (word == "avx512=off") {
      hwy::DisableTargets(HWY_AVX2 - 1);
      continue;
    }
    const size_t equals = word.find('=');
    if (word.starts_with("budget=")) {
      budget = std::stod(std::string(word.substr(equals + 1)));
      continue;
    }
    const auto table = restrap::option_table();
    const auto info = std::ranges::find(table, word.substr(0, equals), &restrap::OptionInfo::name);
    if (info == table.end()) throw restrap::Error("no such option: " + std::string(word));
    info->set(options, word.substr(equals + 1));
  }
  return options;
}

}  // namespace

int main(int count, char** words) try {
  // glibc then keeps freed memory, as it does for the command and for the peers' NumPy.
  void* volatile block = std::malloc(size_t{31} << 20U);
  std::free(block);
  using Clock = std::chrono::steady_clock;
  if (count < 4) throw restrap::Error("usage: restrap_bench VERB FOLDER FORMULA [OPTION=VALUE...]");
  const Verb verb = kVerbs.at(words[1]);
  const Folder folder(words[2]);
  const restrap::Data columns = folder.data();
  double budget = 0.6;
  restrap::Options options = read_options({words + 4, words + count}, budget);
  std::optional<Folder> sheet;
  if (words[1] == std::string_view("features")) options.samples = sheet.emplace(words[3]).data();

  std::chrono::duration<double> best = std::chrono::hours(24);
  const auto start = Clock::now();
  do {
    const auto before = Clock::now();
    verb(columns, words[3], options);
    best = std::min<decltype(best)>(best, Clock::now() - before);
  } while (Clock::now() - start < std::chrono::duration<double>(budget));
  std::cout << best.count() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
