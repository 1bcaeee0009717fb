add_library(stream_relay STATIC relay.cpp)
target_link_libraries(stream_relay PUBLIC Threads::Threads)
