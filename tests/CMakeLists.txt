file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp helpers/*.cpp)
add_executable(restrap_tests ${test_sources})
add_dependencies(restrap_tests restrap_command)
target_include_directories(restrap_tests PRIVATE .)
set(command $<TARGET_FILE:restrap_command>)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  file(GENERATE OUTPUT emulated
    CONTENT "#!/bin/sh\nexec ${CMAKE_CROSSCOMPILING_EMULATOR} ${command} \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set(command ${CMAKE_CURRENT_BINARY_DIR}/emulated)
endif()
target_compile_definitions(restrap_tests PRIVATE
  RESTRAP_COMMAND="${command}" RESTRAP_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(restrap_tests PRIVATE ${restrap_parts} restrap_deps::GoogleTest)

# It links only if the core needs nothing of the readers or the reports.
add_executable(restrap_core_alone core_alone.cpp)
target_link_libraries(restrap_core_alone PRIVATE restrap_core)
add_test(NAME core_alone COMMAND restrap_core_alone)
set_tests_properties(core_alone PROPERTIES LABELS project)

# Compiling the tests takes longer than running them, so only the helpers' loops are optimised.
target_compile_options(restrap_tests PRIVATE -O0)
set(hot_helpers helpers/assertions.cpp helpers/rearranged.cpp helpers/samples.cpp
  helpers/test_gpu.cpp helpers/textbook.cpp)
set_source_files_properties(${hot_helpers} PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
target_precompile_headers(restrap_tests PRIVATE
  <gtest/gtest.h> <algorithm> <cmath> <functional> <numeric> <optional> <span> <stop_token> <variant>)

# A sanitized library is built only to run these tests once, so it too favours compile time.
if(RESTRAP_SANITIZE)
  foreach(target IN LISTS restrap_parts ITEMS restrap_command)
    target_compile_options(${target} PRIVATE -Og)
  endforeach()
  get_target_property(sources restrap_core SOURCES)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} is_vector_code REGEX "HWY_TARGET_INCLUDE" LIMIT_COUNT 1)
    if(is_vector_code)
      set_source_files_properties(${source} TARGET_DIRECTORY restrap_core PROPERTIES COMPILE_OPTIONS -O1)
    endif()
  endforeach()
endif()

set(shards 4)
foreach(shard RANGE 1 ${shards})
  math(EXPR index "${shard} - 1")
  add_test(NAME unit_${shard} COMMAND restrap_tests --gtest_brief=1)
  set_tests_properties(unit_${shard} PROPERTIES
    ENVIRONMENT "GTEST_TOTAL_SHARDS=${shards};GTEST_SHARD_INDEX=${index}")
endforeach()

add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/run ${PROJECT_BINARY_DIR})
set_tests_properties(install PROPERTIES LABELS project)
