add_subdirectory(${PROJECT_SOURCE_DIR}/benchmarks/stream benchmark)

# The frame pacer, on a simulated clock and link.
add_executable(pacer_tests frame_pacer_test.cpp simulated_stream.cpp)
target_link_libraries(pacer_tests PRIVATE throng_stream GTest::gmock GTest::gtest_main)
add_test(NAME stream.pacer COMMAND pacer_tests)

# The real encoders, server and client.
add_executable(stream_tests codecs_test.cpp watch_test.cpp)
target_link_libraries(stream_tests PRIVATE server_test_harness throng_rpc throng_client stream_relay)
add_test(NAME stream.watch COMMAND stream_tests)
