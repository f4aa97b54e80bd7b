#pragma once

#include <variant>

#include "engine/gpu/device/bootstrap_kernels.hpp"
#include "engine/gpu/device/feature_kernels.hpp"
#include "engine/gpu/device/label_kernels.hpp"

namespace restrap {

/// A kernel is a function of a thread's number, with its arguments as members. Threads share no
/// memory and never wait for each other, so a plain loop runs one on the CPU, as the tests do.
struct Kernel {
  std::variant<gpu::AddPieces, gpu::StreamCounts, gpu::TopUp, gpu::TossCoins, gpu::CountMembers,
               gpu::SettleSizes, gpu::TakeUnits, gpu::ShuffleStrata, gpu::SumMembers,
               gpu::CountExtremes, gpu::AddTallies>
      body;
};

}  // namespace restrap
