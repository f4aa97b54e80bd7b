#pragma once

#include "restrap/data.hpp"
#include "restrap/options.hpp"
#include "restrap/record.hpp"
#include "restrap/statistic.hpp"

// Each throws Error for bad input, and may be called from several threads at once.
namespace restrap {

/// How uncertain is this number? One result for each statistic and group.
Record ci(const Data& data, const Statistics& statistics = {}, const Options& options = {});

/// Which rows drive it, and is it biased?
Record jackknife(const Data& data, const Statistics& statistics = {}, const Options& options = {});

/// How uncertain are the coefficients of a model such as "y ~ a + b"?
Record regress(const Data& data, const std::string& formula, const Options& options = {});

/// How well does each of these models predict?
Record cv(const Data& data, const std::vector<std::string>& formulas, const Options& options = {});

}  // namespace restrap
