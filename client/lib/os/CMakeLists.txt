# Every call that depends on the operating system. The headers here name no system type.
add_library(throng_os STATIC process_output.cpp)
target_link_libraries(throng_os PRIVATE fmt::fmt Threads::Threads)

if(WIN32)
  target_sources(throng_os PRIVATE windows/environment.cpp windows/files.cpp windows/own_port.cpp
                                   windows/process.cpp windows/programs.cpp windows/signals.cpp
                                   windows/sockets.cpp windows/terminal.cpp)
  target_link_libraries(throng_os PRIVATE iphlpapi ws2_32)
  # The manifest goes into each program. Only Microsoft's linker takes one as it is.
  set(manifest ${CMAKE_CURRENT_SOURCE_DIR}/windows/program.$<IF:$<BOOL:${MSVC}>,manifest,rc>)
  target_sources(throng_os INTERFACE $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${manifest}>)
else()
  target_sources(throng_os PRIVATE posix/environment.cpp posix/files.cpp posix/loopback.cpp
                                   posix/process.cpp posix/programs.cpp posix/signals.cpp
                                   posix/socket_folder.cpp posix/sockets.cpp posix/terminal.cpp)
endif()
