#pragma once

#include <string>

#include "method/facts.hpp"
#include "verb/settings.hpp"

namespace restrap {

/// The options that compare, test and features share, checked.
struct TestSettings {
  TestSettings(const Options& options, const Settings& settings);

  Alternative alternative;
  bool doubled;
  TestStat stat;
  Exactness exactness;

  void add_to(Wishes& wishes) const;

 private:
  const Options& options_;
};

}  // namespace restrap
