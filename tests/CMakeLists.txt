find_package(GTest REQUIRED)

# Test programs stay out of bin/, which holds only what users run.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
if(NOT MSVC)
  # Assertion macros are slow to optimise.
  add_compile_options($<$<CONFIG:Release>:-O1>)
endif()

if(THRONG_BUILD_SERVER)
  add_subdirectory(server)
endif()
if(THRONG_BUILD_CLI)
  add_subdirectory(cli)
endif()
if(THRONG_BUILD_VIEWER)
  add_subdirectory(viewer)
endif()
