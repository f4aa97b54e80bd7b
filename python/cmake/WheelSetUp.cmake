# pip runs no Makefile first, so a wheel's build fetches what it needs as `make` does.
set(fetched ${PROJECT_SOURCE_DIR}/build/deps)
if(NOT RESTRAP_FETCHED)
  execute_process(COMMAND make libraries WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND_ERROR_IS_FATAL ANY)
  set(RESTRAP_FETCHED ${fetched}/usr)
endif()

# Debian keeps Python's headers in a package of their own.
execute_process(COMMAND ${Python_EXECUTABLE} -c
  "import sysconfig; print(sysconfig.get_path('include'), sysconfig.get_python_version(), sep=';')"
  OUTPUT_VARIABLE python OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
list(GET python 0 python_headers)
list(GET python 1 python_version)
if(NOT EXISTS ${python_headers}/Python.h)
  execute_process(COMMAND scripts/fetch-packages ${fetched} libpython${python_version}-dev
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND_ERROR_IS_FATAL ANY)
  set(Python_INCLUDE_DIR ${fetched}/usr/include/python${python_version} CACHE PATH "" FORCE)
  include_directories(SYSTEM ${fetched}/usr/include)
endif()
