#include "verb/options/model_options.hpp"

namespace restrap {

std::vector<OptionInfo> model_options() {
  return {
      {"model", &Options::model, "regress cv", "Models", "MODEL,...",
       "linear or logistic, by the response; cv also has ridge, lasso, centroid and knn[:K]"},
      {"wild", &Options::wild, "regress", "Models", "WEIGHTS",
       "rademacher (default), or webb for fewer than about 12 clusters"},
      {"folds", &Options::folds, "cv", "Models", "K,...",
       "How many folds (default 10); loo for one row each; oob or .632+ for bootstrap resamples"},
      {"repeats", &Options::repeats, "cv", "Models", "N",
       "Shuffle the folds N times, which also gives a corrected interval"},
      {"no-shuffle", &Options::no_shuffle, "cv", "Models", "",
       "Cut the folds from the rows in their order"},
      {"gap", &Options::gap, "cv", "Models", "N",
       "With --time, leave out the N times before each test fold"},
      {"select", &Options::select, "cv", "Models", "K",
       "Keep the K features that are most related to the response in each training set"},
      {"penalty", &Options::penalty, "cv", "Models", "X",
       "Of ridge, lasso or logistic (default for the first two: chosen by inner folds)"},
      {"metric", &Options::metric, "cv", "Models", "METRIC,...",
       "mse, rmse, mae, r2, accuracy, error, auc, average_precision, precision, recall, f1, mcc, "
       "brier or log_loss"},
      {"positive", &Options::positive, "ci compare test jackknife regress cv", "Models", "CLASS",
       "The class that counts as positive (default: 1, a word such as yes, or the later name)"},
      {"nested", &Options::nested, "cv", "Models", "",
       "Add the nested cross-validation interval, from -B repetitions (default 200)"},
      {"permutations", &Options::permutations, "cv", "Models", "N",
       "Test the whole pipeline against N shuffles of the response"},
  };
}

}  // namespace restrap
