#pragma once

#include <span>
#include <vector>

#include "design/schemes/draws.hpp"

namespace restrap {

/// Appends blocks of a stratum that together are as long as it is. The last one is cut to fit.
void append_blocks(const Design& design, size_t stratum, Randomness& random,
                   std::vector<Segment>& segments);

/// Sets the weights of the units from the draw's blocks.
void weigh_blocks(Draw& draw);

}  // namespace restrap
