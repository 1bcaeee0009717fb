add_library(stream_relay STATIC relay.cpp)
target_link_libraries(stream_relay PUBLIC Threads::Threads)

add_executable(stream_benchmark browser.cpp browser_cases.cpp cases.cpp fidelity.cpp main.cpp
                                measures.cpp rig.cpp viewer.cpp)
target_link_libraries(stream_benchmark PRIVATE stream_relay throng_client CLI11::CLI11 fmt::fmt)
add_dependencies(stream_benchmark throng-server throng_cli)
