find_package(PNG REQUIRED)

throng_folder_library(throng_stream)
target_link_libraries(throng_stream PUBLIC throng_engine PRIVATE PkgConfig::WebP PNG::PNG)
