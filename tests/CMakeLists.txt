file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp helpers/*.cpp)
add_executable(restrap_tests ${test_sources})
add_dependencies(restrap_tests restrap_command)
target_compile_options(restrap_tests PRIVATE -O0)
target_include_directories(restrap_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(restrap_tests PRIVATE
  RESTRAP_COMMAND="$<TARGET_FILE:restrap_command>" RESTRAP_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(restrap_tests PRIVATE restrap restrap_deps::GoogleTest restrap_deps::Highway
  restrap_deps::fmt restrap_deps::json restrap_deps::Boost restrap_deps::Eigen Threads::Threads)
add_test(NAME unit COMMAND restrap_tests)
