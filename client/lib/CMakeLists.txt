add_subdirectory(os)
add_subdirectory(files)
add_subdirectory(address)
add_subdirectory(ssh)

# Writing tables in the format of their endings.
add_subdirectory(table)

# The same for videos.
find_package(ZLIB REQUIRED)
add_library(
  throng_video STATIC
  video/cross_fade.cpp
  video/ffmpeg_command.cpp
  video/ffmpeg_video.cpp
  video/frame_spool.cpp
  video/looped_video.cpp
  video/open_video.cpp
  video/picture_options.cpp
  video/png_encoding.cpp
  video/png_sequence.cpp
  video/webp_video.cpp)
target_link_libraries(throng_video PUBLIC throng_files throng_messages
                      PRIVATE PkgConfig::WebP fmt::fmt Threads::Threads ZLIB::ZLIB)

# Reaching a server.
add_library(throng_client STATIC channel.cpp connection.cpp endpoint.cpp private_server.cpp
                                 versions.cpp)
target_link_libraries(throng_client PUBLIC throng_address throng_service throng_files
                      PRIVATE throng_ssh fmt::fmt Threads::Threads)

# Watching a simulation live.
add_subdirectory(stream)

# Blocking calls that run a simulation, and move data between it and those files.
add_library(
  throng_calls STATIC
  calls/graphml_file.cpp
  calls/measure_network.cpp
  calls/model_folder.cpp
  calls/model_parts.cpp
  calls/model_watcher.cpp
  calls/reading_options.cpp
  calls/reconnector.cpp
  calls/row_download.cpp
  calls/saving.cpp
  calls/scoped_simulation.cpp
  calls/simulation_source.cpp
  calls/state_tables.cpp
  calls/stats_recorder.cpp
  calls/stats_writer.cpp
  calls/stepper.cpp
  calls/upload.cpp
  calls/video_recorder.cpp)
target_link_libraries(throng_calls PUBLIC throng_client throng_table throng_video Threads::Threads
                      PRIVATE fmt::fmt)
