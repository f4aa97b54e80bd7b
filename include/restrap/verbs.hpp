#pragma once

#include "restrap/data.hpp"
#include "restrap/options.hpp"
#include "restrap/record.hpp"
#include "restrap/statistic.hpp"

// Each throws Error for bad input, and may be called from several threads at once.
#pragma GCC visibility push(default)
namespace restrap {

/// How uncertain is this number? One result for each statistic and group.
Record ci(const Data& data, const Statistics& statistics = {}, const Options& options = {});

/// Do the groups that `Options::by` or `Options::columns` names differ, and by how much?
Record compare(const Data& data, const Statistics& statistics = {}, const Options& options = {});

/// The same for two tables. The first is the reference.
Record compare_tables(const Data& reference, const Data& other, const Statistics& statistics = {},
                      const Options& options = {});

/// Is it different from `Options::null`? Are these columns related?
Record test(const Data& data, const Statistics& statistics = {}, const Options& options = {});

/// Which rows of a matrix differ between the groups of `Options::samples`?
Record features(const Data& matrix, const Options& options);

/// Does the method work at this sample size? Draws data sets from `Options::dist`, or from a
/// population of the caller's.
Record simulate(const Statistics& statistics, const Options& options);
Record simulate(const Data& population, const Statistics& statistics, const Options& options);

/// Which rows drive it, and is it biased?
Record jackknife(const Data& data, const Statistics& statistics = {}, const Options& options = {});

/// How uncertain are the coefficients of a model such as "y ~ a + b"?
Record regress(const Data& data, const std::string& formula, const Options& options = {});

/// How well does each of these models predict?
Record cv(const Data& data, const std::vector<std::string>& formulas, const Options& options = {});

}  // namespace restrap
#pragma GCC visibility pop
