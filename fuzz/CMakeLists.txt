# The readers alone, with coverage for libFuzzer. The rest of the library would only slow the build.
file(GLOB_RECURSE reader_sources CONFIGURE_DEPENDS
  ../src/base/support/*.cpp ../src/data/*.cpp ../src/io/*.cpp
  ../src/base/simd/arithmetic.cpp ../src/base/simd/reductions.cpp ../src/base/simd/sort.cpp)
add_library(restrap_readers STATIC ${reader_sources})
target_compile_options(restrap_readers PUBLIC -fsanitize=fuzzer-no-link -DHWY_COMPILE_ONLY_STATIC)
target_include_directories(restrap_readers PUBLIC ../include ../src ../tests)
target_link_libraries(restrap_readers PUBLIC
  $<TARGET_PROPERTY:restrap_core,INTERFACE_LINK_LIBRARIES>
  $<TARGET_PROPERTY:restrap_io,INTERFACE_LINK_LIBRARIES>)

foreach(name table formula)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE restrap_readers)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
