# Reading and writing the user's files. It knows nothing of servers.
add_library(throng_files STATIC format_check.cpp input_file.cpp output_file.cpp paths.cpp
                                text_decoding.cpp)
target_link_libraries(throng_files PUBLIC throng_os PRIVATE Boost::headers fmt::fmt)
