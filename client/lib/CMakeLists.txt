add_library(throng_client STATIC connection.cpp private_server.cpp)
target_link_libraries(throng_client PUBLIC throng_service PRIVATE fmt::fmt Threads::Threads)
