find_package(GTest REQUIRED)

# Test programs stay out of bin/, which holds only what users run.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
if(NOT MSVC)
  # Assertion macros are slow to optimise.
  add_compile_options($<$<CONFIG:Release>:-O1>)
endif()

# The Python that came with the libraries, because another one on PATH may not see its pytest.
find_program(THRONG_PYTHON NAMES python3 python HINTS /usr/bin REQUIRED)

# Makes a test named FOLDER.SUITE from each test_SUITE.py of the current folder. They run the real
# programs, which they find through the environment.
function(throng_pytest_suites)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(environment THRONG_PROGRAM=$<TARGET_FILE:throng_cli>
                  THRONG_SERVER_PROGRAM=$<TARGET_FILE:throng-server>)
  file(GLOB suites CONFIGURE_DEPENDS test_*.py)
  foreach(suite IN LISTS suites)
    cmake_path(GET suite STEM name)
    string(REGEX REPLACE "^test_" "${folder}." name ${name})
    add_test(NAME ${name} COMMAND ${THRONG_PYTHON} -B -m pytest -q -p no:cacheprovider ${suite})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
  endforeach()
endfunction()

if(THRONG_BUILD_WEB AND THRONG_BUILD_SERVER AND THRONG_BUILD_CLI)
  find_program(THRONG_BROWSER NAMES chromium google-chrome chromium-browser
               DOC "Chromium or Chrome. Without one, the tests in a browser are skipped")
  if(THRONG_BROWSER)
    add_custom_target(
      throng_browser_driver ALL
      COMMAND ${CMAKE_COMMAND} -DNODE=${THRONG_NODE} -DPACKAGE=${PROJECT_SOURCE_DIR}
              -P ${THRONG_NPM_PACKAGE_SCRIPT}
      VERBATIM)
  endif()
endif()

# Makes a test named FOLDER.SUITE from each SUITE.test.js of the current folder. They drive the page
# in a real browser. Where there is none, CTest lists them as not run.
function(throng_browser_suites)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(environment THRONG_PROGRAM=$<TARGET_FILE:throng_cli>
                  THRONG_SERVER_PROGRAM=$<TARGET_FILE:throng-server>
                  THRONG_BROWSER=${THRONG_BROWSER} THRONG_PYTHON=${THRONG_PYTHON})
  file(GLOB suites CONFIGURE_DEPENDS *.test.js)
  foreach(suite IN LISTS suites)
    cmake_path(GET suite STEM name)
    add_test(NAME ${folder}.${name} COMMAND ${THRONG_NODE} --test ${suite})
    set_tests_properties(${folder}.${name} PROPERTIES ENVIRONMENT "${environment}")
    if(NOT THRONG_BROWSER)
      set_tests_properties(${folder}.${name} PROPERTIES DISABLED ON)
    endif()
  endforeach()
endfunction()

if(THRONG_BUILD_SERVER)
  add_subdirectory(server)
  add_subdirectory(fuzz)
  add_subdirectory(${PROJECT_SOURCE_DIR}/benchmarks/kernels kernels)
endif()
if(THRONG_BUILD_SERVER AND THRONG_BUILD_CLI)
  foreach(folder cli ops python recovery stream)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
      add_subdirectory(${folder})
    endif()
  endforeach()
  if(THRONG_BUILD_WEB)
    add_subdirectory(gateway)
    add_subdirectory(web)
  endif()
endif()
if(THRONG_BUILD_CLI OR THRONG_BUILD_VIEWER)
  add_subdirectory(client)
endif()
if(THRONG_BUILD_VIEWER)
  add_subdirectory(viewer)
endif()
