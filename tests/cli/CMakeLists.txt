add_executable(csv_table_test csv_table_test.cpp)
target_link_libraries(csv_table_test PRIVATE throng_files GTest::gmock_main)
add_test(NAME cli.csv_table COMMAND csv_table_test)

# The rest run the real command against the real server.
if(NOT THRONG_BUILD_SERVER)
  return()
endif()

# The distribution's Python comes first, because another one on PATH may not see its pytest.
find_program(THRONG_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB suites CONFIGURE_DEPENDS test_*.py)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  string(REGEX REPLACE "^test_" "cli." name ${name})
  add_test(NAME ${name} COMMAND ${THRONG_PYTHON} -B -m pytest -q -p no:cacheprovider ${suite})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT THRONG_PROGRAM=$<TARGET_FILE:throng_cli>)
endforeach()
