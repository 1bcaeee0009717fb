find_package(Boost REQUIRED)

# Every call that only a POSIX system has.
add_library(throng_os STATIC os/files.cpp os/loopback.cpp os/process.cpp os/signals.cpp
                             os/socket_folder.cpp)
target_link_libraries(throng_os PRIVATE fmt::fmt Threads::Threads)

# Reading and writing the user's files. It knows nothing of servers.
add_library(throng_files STATIC endings.cpp input_file.cpp output_file.cpp paths.cpp text.cpp)
target_link_libraries(throng_files PUBLIC throng_os PRIVATE Boost::headers fmt::fmt)

# Writing tables in the format of their endings.
add_subdirectory(table)

# Reaching a server.
add_library(throng_client STATIC address.cpp channel.cpp connection.cpp endpoint.cpp
                                 private_server.cpp ssh_tunnel.cpp)
target_link_libraries(throng_client PUBLIC throng_service throng_files
                      PRIVATE fmt::fmt Threads::Threads)

# Blocking calls that move data between those files and a server.
add_library(throng_batch STATIC agents_writer.cpp model_folder.cpp model_watcher.cpp
                                network.cpp reading.cpp reconnector.cpp saving.cpp
                                scoped_simulation.cpp source.cpp stats_recorder.cpp
                                stats_writer.cpp stepper.cpp upload.cpp)
target_link_libraries(throng_batch PUBLIC throng_client throng_table Threads::Threads
                      PRIVATE Boost::headers fmt::fmt)

# Watching a simulation live.
add_subdirectory(stream)

# Writing videos.
add_library(throng_video STATIC video/mp4_video.cpp video/png_sequence.cpp video/video_recorder.cpp
                                video/video_writer.cpp video/webp_video.cpp)
target_link_libraries(throng_video PUBLIC throng_client Threads::Threads
                      PRIVATE PkgConfig::WebP fmt::fmt)
