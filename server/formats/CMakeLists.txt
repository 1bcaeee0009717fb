find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(Zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(GeographicLib REQUIRED IMPORTED_TARGET GLOBAL geographiclib)

throng_folder_library(throng_formats)
target_link_libraries(throng_formats PUBLIC throng_model
                      PRIVATE PNG::PNG ZLIB::ZLIB PkgConfig::Zstd PkgConfig::XxHash
                              PkgConfig::GeographicLib)
