find_package(PNG REQUIRED)
find_package(rapidcheck REQUIRED)

add_library(server_test_harness OBJECT harness.cpp)
target_link_libraries(server_test_harness PUBLIC throng_ensemble throng_recovery throng_stream throng_network GTest::gmock)
target_compile_definitions(server_test_harness PUBLIC EXAMPLES_FOLDER="${PROJECT_SOURCE_DIR}/examples/models")

# One program per folder, so that its tests share compiled kernels.
function(throng_server_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE server_test_harness ${ARGN})
  add_test(NAME ${folder} COMMAND ${folder}_tests)
endfunction()

throng_server_tests(api throng_rpc throng_service xxhash PNG::PNG PkgConfig::WebP)
throng_server_tests(engine rapidcheck PkgConfig::WebP)
throng_server_tests(models rapidcheck)
throng_server_tests(threads)
throng_server_tests(validation throng_rpc)
set_source_files_properties(models/every_model_test.cpp PROPERTIES
  COMPILE_DEFINITIONS FIXTURES_FOLDER="${PROJECT_SOURCE_DIR}/tests/fixtures")

# These need no device.
add_executable(formats_tests formats/csv_table_test.cpp formats/edge_list_test.cpp
                             formats/number_array_test.cpp formats/points_file_test.cpp
                             formats/unpack_test.cpp)
target_link_libraries(formats_tests PRIVATE throng_tables GTest::gmock_main z)
target_compile_definitions(formats_tests PRIVATE FIXTURES_FOLDER="${PROJECT_SOURCE_DIR}/tests/fixtures")
add_test(NAME formats COMMAND formats_tests)
