find_package(PNG REQUIRED)
pkg_check_modules(Zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(XxHash REQUIRED IMPORTED_TARGET libxxhash)

throng_folder_library(throng_formats)
target_link_libraries(throng_formats PUBLIC throng_model PRIVATE PNG::PNG PkgConfig::Zstd
                                                                 PkgConfig::XxHash)
