throng_pytest_suites()

add_test(NAME python.laptop COMMAND ${THRONG_PYTHON} -B -m pytest -q -p no:cacheprovider
                                    ${CMAKE_CURRENT_SOURCE_DIR}/laptop)
set_tests_properties(python.laptop PROPERTIES ENVIRONMENT
                                              THRONG_SERVER_PROGRAM=$<TARGET_FILE:throng-server>)
