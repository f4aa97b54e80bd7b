# The readers alone, with coverage for libFuzzer. The rest of the library would only slow the build.
file(GLOB reader_sources CONFIGURE_DEPENDS
  ../src/support/*.cpp ../src/table/*.cpp ../src/formula/*.cpp
  ../src/kernel/arithmetic.cpp ../src/kernel/reductions.cpp ../src/kernel/sort.cpp)
add_library(restrap_readers STATIC ${reader_sources})
target_compile_options(restrap_readers PUBLIC -fsanitize=fuzzer-no-link -DHWY_COMPILE_ONLY_STATIC)
target_include_directories(restrap_readers PUBLIC ../include ../src ../tests)
target_link_libraries(restrap_readers PUBLIC ${restrap_libraries})

foreach(name table formula)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE restrap_readers)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
