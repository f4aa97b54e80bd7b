# scripts/lint pools the build's flags, and nanobind's suit neither clang-tidy nor other files.
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
if(RESTRAP_PYTHON)
  set(Python_EXECUTABLE ${RESTRAP_PYTHON})
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_DIR
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
if(SKBUILD)
  # pip keeps nanobind in a new folder each time, which would make every build start afresh.
  file(COPY ${nanobind_DIR}/../ DESTINATION nanobind)
  set(nanobind_DIR ${CMAKE_CURRENT_BINARY_DIR}/nanobind/cmake)
endif()
find_package(nanobind CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/restrap)
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(restrap_python NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(restrap_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(restrap_python PRIVATE restrap restrap_deps::fmt)
add_dependencies(restrap_python restrap_command)

if(SKBUILD)
  find_program(RESTRAP_PATCHELF patchelf REQUIRED NO_CACHE)
  install(PROGRAMS command.py DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME restrap COMPONENT wheel)
  install(CODE "
    set(module \"$<TARGET_FILE:restrap_python>\")
    set(command \"$<TARGET_FILE:restrap_command>\")
    set(patchelf \"${RESTRAP_PATCHELF}\")
    set(fetched \"${RESTRAP_FETCHED}\")
    set(cuda_licence \"${restrap_cuda_licence}\")
    set(licences \"${SKBUILD_METADATA_DIR}/licenses\")
    include(\"${CMAKE_CURRENT_SOURCE_DIR}/cmake/Bundle.cmake\")" COMPONENT wheel)
  return()
endif()

# Links to the sources complete the package, so that an edit needs no build.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/restrap restrap/*.py*)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/restrap/${module} ${package}/${module} SYMBOLIC)
endforeach()
add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest --quiet
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(python PROPERTIES LABELS project)
