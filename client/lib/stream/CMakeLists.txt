# Watching a simulation live.
pkg_check_modules(OpenH264 REQUIRED IMPORTED_TARGET GLOBAL openh264)

add_library(throng_decoder STATIC frame_decoder.cpp h264_decoder.cpp yuv.cpp)
target_link_libraries(throng_decoder PUBLIC throng_messages
                      PRIVATE PkgConfig::OpenH264 PkgConfig::WebP fmt::fmt Threads::Threads)
if(NOT MSVC)
  # It touches every pixel, and only keeps up with a stream when vectorised.
  set_source_files_properties(yuv.cpp PROPERTIES COMPILE_OPTIONS -O3)
endif()

target_sources(throng_client PRIVATE watch_stream.cpp)
target_link_libraries(throng_client PUBLIC throng_decoder)
