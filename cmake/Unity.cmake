# Reading the standard headers, and instantiating their templates, costs more than compiling a file.
# So each top folder is compiled as one unit, and private names must differ within it.
# -DCMAKE_UNITY_BUILD=OFF compiles files one by one, which is quicker after an edit of one.
function(compile_by_folder target)
  if(DEFINED CMAKE_UNITY_BUILD AND NOT CMAKE_UNITY_BUILD)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    # Highway includes a kernel's file again for each instruction set, so it stands alone.
    file(STRINGS ${source} is_vector_code REGEX "HWY_TARGET_INCLUDE" LIMIT_COUNT 1)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
    string(REGEX REPLACE "^(src/)?([a-z]+)/.*" "\\2" group ${path})
    if(NOT is_vector_code)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
