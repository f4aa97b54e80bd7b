#pragma once

// Marks code that runs on the GPU as well as on the CPU.
#ifdef __CUDACC__
#define RESTRAP_HOST_DEVICE __host__ __device__
#else
#define RESTRAP_HOST_DEVICE
#endif
