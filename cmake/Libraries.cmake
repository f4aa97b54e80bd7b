# Finds the libraries, and names all the missing ones in one message.
# Each becomes an imported target restrap_deps::NAME.

set(restrap_missing "")
set(restrap_runtime_libraries "")

function(restrap_find name header package)
  find_path(RESTRAP_${name}_INCLUDE ${header} PATH_SUFFIXES eigen3)
  set(found ${RESTRAP_${name}_INCLUDE})
  set(libraries "")
  foreach(library IN LISTS ARGN)
    find_library(RESTRAP_${library}_LIBRARY ${library})
    list(APPEND libraries ${RESTRAP_${library}_LIBRARY})
    if(NOT RESTRAP_${library}_LIBRARY)
      set(found FALSE)
    endif()
  endforeach()
  if(NOT found)
    set(restrap_missing "${restrap_missing}\n  ${name} (Debian: ${package})" PARENT_SCOPE)
    return()
  endif()
  add_library(restrap_deps::${name} INTERFACE IMPORTED)
  target_include_directories(restrap_deps::${name} INTERFACE ${RESTRAP_${name}_INCLUDE})
  target_link_libraries(restrap_deps::${name} INTERFACE ${libraries})
  set(restrap_runtime_libraries ${restrap_runtime_libraries} ${libraries} PARENT_SCOPE)
endfunction()

restrap_find(Highway hwy/contrib/sort/vqsort.h libhwy-dev hwy_contrib hwy)
restrap_find(Random123 Random123/philox.h librandom123-dev)
restrap_find(Boost boost/math/special_functions/beta.hpp libboost-dev)
restrap_find(Eigen Eigen/QR libeigen3-dev)
restrap_find(fmt fmt/core.h libfmt-dev fmt)
restrap_find(libcsv csv.h libcsv-dev csv)
restrap_find(fast_float fast_float/fast_float.h libfast-float-dev)
restrap_find(json nlohmann/json.hpp nlohmann-json3-dev)
restrap_find(CLI11 CLI/CLI.hpp libcli11-dev)
if(RESTRAP_TESTS)
  restrap_find(GoogleTest gtest/gtest.h libgtest-dev gtest_main gtest)
endif()

if(restrap_missing)
  message(FATAL_ERROR "restrap needs these libraries, which were not found:${restrap_missing}\n"
    "Install them, or name their prefix in CMAKE_PREFIX_PATH. "
    "On Debian and Ubuntu, `make` fetches them without installing anything.")
endif()

find_package(Threads REQUIRED)
