# What the clients do without a server. These tests pass on Linux, macOS and Windows.
add_executable(client_test_helper helper.cpp)
target_link_libraries(client_test_helper PRIVATE throng_os Threads::Threads)

add_executable(client_tests files_test.cpp process_test.cpp)
target_link_libraries(client_tests PRIVATE throng_files throng_ssh GTest::gtest_main)
add_dependencies(client_tests client_test_helper)
add_test(NAME client COMMAND client_tests)

if(WIN32)
  # tests/cli covers the tunnel of the other systems.
  target_sources(client_tests PRIVATE windows/files_test.cpp windows/tunnel_test.cpp)
  target_link_libraries(client_tests PRIVATE ws2_32)
  add_executable(client_test_ssh windows/stand_in_ssh.cpp)
  target_link_libraries(client_test_ssh PRIVATE throng_os ws2_32)
  add_dependencies(client_tests client_test_ssh)
endif()
