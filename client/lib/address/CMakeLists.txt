# The addresses that users give for a server.
add_library(throng_address STATIC address.cpp)
target_link_libraries(throng_address PRIVATE fmt::fmt)
