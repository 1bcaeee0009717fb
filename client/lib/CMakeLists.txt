add_library(throng_client STATIC connection.cpp private_server.cpp)
target_link_libraries(throng_client PUBLIC throng_service PRIVATE fmt::fmt Threads::Threads)

# Reading and writing the user's files. It knows nothing of servers.
add_library(throng_files STATIC csv_number.cpp csv_scanner.cpp csv_table.cpp output_file.cpp
                                text_file.cpp)
target_link_libraries(throng_files PRIVATE fmt::fmt)

# Blocking calls that move data between those files and a server.
add_library(throng_batch STATIC agents_csv.cpp scoped_simulation.cpp stats_recorder.cpp)
target_link_libraries(throng_batch PUBLIC throng_client throng_files Threads::Threads
                      PRIVATE fmt::fmt)

# Watching a simulation live.
target_sources(throng_client PRIVATE frame_decoder.cpp watch_stream.cpp)
target_link_libraries(throng_client PRIVATE PkgConfig::WebP)
