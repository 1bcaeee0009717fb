# Every call that only a POSIX system has.
add_library(throng_os STATIC os/files.cpp os/loopback.cpp os/process.cpp os/signals.cpp
                             os/socket_folder.cpp)
target_link_libraries(throng_os PRIVATE fmt::fmt Threads::Threads)

# Reading and writing the user's files. It knows nothing of servers.
add_library(throng_files STATIC files/format_check.cpp files/input_file.cpp files/output_file.cpp
                                files/paths.cpp files/text_decoding.cpp)
target_link_libraries(throng_files PUBLIC throng_os PRIVATE Boost::headers fmt::fmt)

# Writing tables in the format of their endings.
add_subdirectory(table)

# The same for videos.
add_library(throng_video STATIC video/mp4_video.cpp video/open_video.cpp video/png_sequence.cpp
                                video/webp_video.cpp)
target_link_libraries(throng_video PUBLIC throng_files throng_messages
                      PRIVATE PkgConfig::WebP fmt::fmt Threads::Threads)

# Reaching a server.
add_library(throng_client STATIC address.cpp channel.cpp connection.cpp endpoint.cpp
                                 private_server.cpp ssh_tunnel.cpp)
target_link_libraries(throng_client PUBLIC throng_service throng_files
                      PRIVATE fmt::fmt Threads::Threads)

# Watching a simulation live.
add_subdirectory(stream)

# Blocking calls that run a simulation, and move data between it and those files.
add_library(
  throng_calls STATIC
  calls/agents_writer.cpp
  calls/measure_network.cpp
  calls/model_folder.cpp
  calls/model_watcher.cpp
  calls/reading_options.cpp
  calls/reconnector.cpp
  calls/saving.cpp
  calls/scoped_simulation.cpp
  calls/simulation_source.cpp
  calls/stats_recorder.cpp
  calls/stats_writer.cpp
  calls/stepper.cpp
  calls/upload.cpp
  calls/video_recorder.cpp)
target_link_libraries(throng_calls PUBLIC throng_client throng_table throng_video Threads::Threads
                      PRIVATE Boost::headers fmt::fmt)
