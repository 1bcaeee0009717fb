find_package(spdlog REQUIRED)
find_package(Boost REQUIRED)
find_package(nlohmann_json REQUIRED)

throng_folder_library(throng_base)
target_link_libraries(throng_base PUBLIC fmt::fmt PRIVATE spdlog::spdlog Boost::headers
                                                          nlohmann_json::nlohmann_json Threads::Threads)
