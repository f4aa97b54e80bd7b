#pragma once

#include "model/predictor.hpp"
#include "model/preparation.hpp"
#include "support/progress.hpp"

// Models that go by Euclidean distance. `trained` is the response of the training rows.
namespace restrap {

/// The class whose mean is nearest. The score is how much nearer, in squares, the positive one is.
void predict_by_centroid(const Prepared& rows, const Response& trained, Predicted out);

/// The mean, or the vote, of the nearest `count` rows. Rows that tie for the last places share
/// them, so the order of the rows plays no part. A tied vote goes to the earlier class.
void predict_by_neighbours(const Prepared& rows, const Response& trained, size_t count,
                           Predicted out, Progress& progress);

}  // namespace restrap
