# Adds the CUDA back end to the library, if nvcc is found. nvcc compiles one file, by a command of
# its own, which keeps the C++ compiler's flags from it and needs no CMake that knows this CUDA.
if(RESTRAP_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()
if(NOT RESTRAP_CUDA OR NOT CUDAToolkit_FOUND OR NOT TARGET CUDA::cudart_static)
  message(STATUS "Building without CUDA")
  return()
endif()

# Each nvcc accepts only some C++ compilers, and one that does not should not stop the build.
set(nvcc ${CUDAToolkit_NVCC_EXECUTABLE} -ccbin ${CMAKE_CXX_COMPILER} -std=c++20)
execute_process(COMMAND ${nvcc} -x cu -E /dev/null RESULT_VARIABLE failed ERROR_VARIABLE why
  OUTPUT_QUIET)
if(failed)
  message(WARNING "Building without CUDA, as nvcc does not work with this compiler:\n${why}")
  return()
endif()

# Machine code for the A100 and H100 families. The driver compiles the PTX for any other GPU.
set(RESTRAP_CUDA_CODE
  -gencode=arch=compute_75,code=compute_75 -gencode=arch=compute_80,code=sm_80
  -gencode=arch=compute_90,code=sm_90 CACHE STRING "nvcc's options that name the GPUs")
set(object ${PROJECT_BINARY_DIR}/launch.o)
add_custom_command(OUTPUT ${object}
  COMMAND ${nvcc} -O2 -lineinfo --expt-relaxed-constexpr
    --Werror=cross-execution-space-call -Xcompiler=-fPIC ${RESTRAP_CUDA_CODE}
    -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/include -isystem ${RESTRAP_Random123_INCLUDE}
    -MD -MF ${object}.d -c ${PROJECT_SOURCE_DIR}/src/engine/gpu/device/launch.cu -o ${object}
  DEPENDS src/engine/gpu/device/launch.cu DEPFILE ${object}.d VERBATIM)
# An object library cannot hold an object that it did not compile.
add_library(restrap_cuda STATIC ${object})
set_target_properties(restrap_cuda PROPERTIES LINKER_LANGUAGE CXX)
set_source_files_properties(src/engine/gpu/device/cuda.cpp src/engine/gpu/device/gpu.cpp PROPERTIES
  COMPILE_DEFINITIONS RESTRAP_HAS_CUDA INCLUDE_DIRECTORIES "${CUDAToolkit_INCLUDE_DIRS}")
# The static runtime looks for the driver only when it is first called.
target_link_libraries(restrap_cuda PUBLIC $<TARGET_FILE:CUDA::cudart_static> ${CMAKE_DL_LIBS} rt)
target_link_libraries(restrap_core PUBLIC restrap_cuda)

# A wheel holds that runtime, and so its licence. NVIDIA's installers and its wheels differ in where.
cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH root)
file(GLOB licences ${root}/EULA.txt ${root}/dist-info/nvidia_cuda_runtime*/licenses/License.txt)
list(POP_FRONT licences restrap_cuda_licence)
