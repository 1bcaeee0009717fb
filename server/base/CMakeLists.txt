find_package(spdlog REQUIRED)
find_package(Boost REQUIRED)

throng_folder_library(throng_base)
target_link_libraries(throng_base PUBLIC fmt::fmt PRIVATE spdlog::spdlog Boost::headers
                                                          Threads::Threads)
