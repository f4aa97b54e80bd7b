cmake_minimum_required(VERSION 3.22)
project(restrap VERSION 0.1.0 LANGUAGES CXX)
include(GNUInstallDirs)

option(RESTRAP_TESTS "Build the tests and benchmarks" OFF)
set(RESTRAP_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")
option(RESTRAP_FUZZ "Build the libFuzzer targets, which need Clang" OFF)
option(RESTRAP_CUDA "Build the CUDA back end if nvcc is found" ON)
set(RESTRAP_FETCHED "" CACHE PATH "A prefix of unpacked libraries, which an install takes along")
set(RESTRAP_PYTHON "" CACHE FILEPATH "A Python with nanobind, to build the package for")

# With relative paths, one cache serves every checkout, and the wheel's builds too.
find_program(RESTRAP_CCACHE ccache)
if(RESTRAP_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER
    env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${RESTRAP_CCACHE})
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(SKBUILD)
  include(python/cmake/WheelSetUp.cmake)
endif()
list(PREPEND CMAKE_PREFIX_PATH ${RESTRAP_FETCHED})
include(cmake/Libraries.cmake)

# Fusing only where the code says so gives the same digits on every instruction set.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-math-errno -fno-trapping-math)
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)  # false alarms: GCC bug 105329
# The kernels shuffle bytes and hold vectors in arrays, which rules out Highway's scalar and
# sizeless targets. SSE4 would add nothing to SSSE3.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_options(-mssse3)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Plain NEON has all that they use, and GCC cannot inline implicit constructors into its variants.
  add_compile_definitions(HWY_COMPILE_ONLY_STATIC)
endif()
add_compile_definitions("HWY_DISABLED_TARGETS=(HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
# An RPATH, unlike a RUNPATH, also serves the libraries' own dependencies.
add_link_options(LINKER:--disable-new-dtags)
if(RESTRAP_SANITIZE)
  add_compile_options(-fsanitize=${RESTRAP_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_compile_definitions(RESTRAP_SANITIZED)
  add_link_options(-fsanitize=${RESTRAP_SANITIZE})
endif()

include(cmake/Unity.cmake)
# usage: add_part(TARGET FOLDERS folder... USES library...)
function(add_part target)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "FOLDERS;USES")
  list(TRANSFORM part_FOLDERS REPLACE ".+" "src/\\0/*.cpp")
  list(TRANSFORM part_USES PREPEND restrap_deps::)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${part_FOLDERS})
  add_library(${target} OBJECT ${sources})
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  target_include_directories(${target} PUBLIC src include)
  target_link_libraries(${target} PUBLIC Threads::Threads restrap_deps::fmt ${part_USES})
  compile_by_folder(${target})
endfunction()

# The core needs neither of the other two, and they do not need each other.
add_part(restrap_core FOLDERS base data design statistic inference model engine method verb
  USES Highway Random123 Boost fast_float Eigen utf8proc)
add_part(restrap_io FOLDERS io USES libcsv zlib minizip Expat utf8proc)
add_part(restrap_reports FOLDERS report USES json)
set(restrap_parts restrap_core restrap_io restrap_reports)
target_compile_definitions(restrap_core PRIVATE RESTRAP_VERSION="${PROJECT_VERSION}")
include(cmake/Cuda.cmake)

# Users link to all three as one library, which exports only what include/ declares.
add_library(restrap SHARED)
add_library(restrap::restrap ALIAS restrap)
set_target_properties(restrap PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(restrap PUBLIC cxx_std_20)
target_link_options(restrap PRIVATE LINKER:-Bsymbolic-functions LINKER:--exclude-libs,ALL)
target_include_directories(restrap PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(restrap PRIVATE "$<BUILD_INTERFACE:${restrap_parts}>")

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(restrap_command ${command_sources})
set_target_properties(restrap_command PROPERTIES OUTPUT_NAME restrap)
target_compile_options(restrap_command PRIVATE -O1)
compile_by_folder(restrap_command)
target_link_libraries(restrap_command PRIVATE restrap restrap_deps::CLI11 restrap_deps::fmt)

include(cmake/Install.cmake)

if(RESTRAP_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_executable(restrap_reading bench/reading.cpp)
  target_link_libraries(restrap_reading PRIVATE restrap_core restrap_io)
endif()
if(SKBUILD OR RESTRAP_PYTHON)
  add_subdirectory(python)
endif()
if(RESTRAP_FUZZ)
  add_subdirectory(fuzz)
endif()
