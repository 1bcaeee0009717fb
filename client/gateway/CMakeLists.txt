find_package(OpenSSL 3 REQUIRED)
find_package(ZLIB REQUIRED)

get_target_property(page_files throng_web_files PAGE_FILES)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
set(script ${CMAKE_CURRENT_SOURCE_DIR}/EmbedPage.cmake)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${page_files}" -DOUTPUT=${embedded} -P ${script}
  DEPENDS throng_web_files ${page_files} ${script}
  VERBATIM)
# An edit of the page then compiles nothing else.
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(
  throng_gateway STATIC
  audience.cpp
  authority.cpp
  call.cpp
  call_queue.cpp
  certificate.cpp
  gateway.cpp
  http_session.cpp
  listener.cpp
  page_files.cpp
  peer.cpp
  relay.cpp
  routes.cpp
  seats.cpp
  site.cpp
  socket_session.cpp
  tokens.cpp
  upstream.cpp
  ${embedded})
target_link_libraries(
  throng_gateway
  PUBLIC throng_client
  PRIVATE throng_relay_messages Boost::headers fmt::fmt OpenSSL::SSL Threads::Threads ZLIB::ZLIB
          $<$<BOOL:${WIN32}>:mswsock> $<$<BOOL:${WIN32}>:ws2_32>)
target_compile_definitions(throng_gateway PRIVATE ZLIB_CONST)
# The bytes are moved by the libraries and the system.
throng_optimise(-O1 throng_gateway)
