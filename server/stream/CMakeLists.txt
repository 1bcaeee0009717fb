find_package(PNG REQUIRED)
pkg_check_modules(OpenH264 REQUIRED IMPORTED_TARGET openh264)

throng_folder_library(throng_stream)
target_link_libraries(throng_stream PUBLIC throng_engine
                      PRIVATE PkgConfig::OpenH264 PkgConfig::WebP PNG::PNG)
