add_executable(csv_table_test csv_table_test.cpp)
target_link_libraries(csv_table_test PRIVATE throng_files GTest::gmock_main)
add_test(NAME cli.csv_table COMMAND csv_table_test)

throng_pytest_suites()
