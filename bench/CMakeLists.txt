add_executable(restrap_bench driver.cpp)
target_link_libraries(restrap_bench PRIVATE restrap restrap_deps::Highway)
