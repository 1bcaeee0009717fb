# Reaching a server through the system's ssh. It knows nothing of gRPC.
add_library(throng_ssh STATIC login.cpp tunnel.cpp
                              $<IF:$<BOOL:${WIN32}>,port_entrance.cpp,socket_entrance.cpp>)
target_link_libraries(throng_ssh PUBLIC throng_address throng_os PRIVATE fmt::fmt Threads::Threads)
