#pragma once

#include "design/schemes/wide_draw.hpp"

namespace restrap {

/// `sampling_covariances` for eight resamples, from each statistic's influence per row, which must
/// be finite for rows that were not drawn. Not for subsamples of a series.
void wide_covariances(const WideDraw& draw, std::span<const std::span<Wide>> influences,
                      std::span<Wide> covariances);

}  // namespace restrap
