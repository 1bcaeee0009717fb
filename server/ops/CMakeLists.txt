add_executable(throng-server main.cpp)
target_link_libraries(throng-server PRIVATE throng_rpc CLI11::CLI11)
