# Puts the module, the command and every library that they need in the wheel, apart from the C and
# C++ run times. The libraries get names of their own, so that Python's zlib or Expat is never
# served by our copy, nor we by another package's.
set(package "${CMAKE_INSTALL_PREFIX}/restrap")
file(GET_RUNTIME_DEPENDENCIES MODULES "${module}" EXECUTABLES "${command}"
  RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")

set(renames "")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  list(APPEND renames --replace-needed ${name} restrap-${name})
endforeach()

function(bundle source target search)
  file(COPY_FILE "${source}" "${package}/${target}")
  foreach(change IN ITEMS "${renames}" "--force-rpath;--set-rpath;${search}" "${ARGN}")
    if(change)
      execute_process(COMMAND "${patchelf}" ${change} "${package}/${target}"
        COMMAND_ERROR_IS_FATAL ANY)
    endif()
  endforeach()
endfunction()

file(MAKE_DIRECTORY "${package}/native")
cmake_path(GET module FILENAME name)
bundle("${module}" ${name} "$ORIGIN/native")
bundle("${command}" native/restrap "$ORIGIN")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  bundle("${library}" native/restrap-${name} "$ORIGIN" --set-soname restrap-${name})
endforeach()

file(GLOB notices "${fetched}/share/doc/*/copyright")
file(MAKE_DIRECTORY "${licences}")
foreach(notice IN LISTS notices)
  string(REGEX REPLACE ".*/([^/]+)/copyright" "\\1" name "${notice}")
  file(COPY_FILE "${notice}" "${licences}/${name}")
endforeach()
# Debian's notices only point to these texts.
foreach(name Apache-2.0 LGPL-2.1 MPL-2.0)
  if(EXISTS /usr/share/common-licenses/${name})
    file(COPY_FILE /usr/share/common-licenses/${name} "${licences}/${name}")
  endif()
endforeach()
if(cuda_licence)
  file(COPY_FILE "${cuda_licence}" "${licences}/NVIDIA")
endif()
