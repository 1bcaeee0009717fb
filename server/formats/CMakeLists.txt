find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(Exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(WebPDemux REQUIRED IMPORTED_TARGET libwebpdemux)
pkg_check_modules(Zip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(Zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(GeographicLib REQUIRED IMPORTED_TARGET GLOBAL geographiclib)

throng_folder_library(throng_formats)
target_link_libraries(throng_formats PUBLIC throng_model
                      PRIVATE PNG::PNG ZLIB::ZLIB PkgConfig::Zstd PkgConfig::XxHash)
target_link_libraries(throng_formats PRIVATE JPEG::JPEG PkgConfig::Exif PkgConfig::WebP
                                             PkgConfig::WebPDemux PkgConfig::Zip
                                             PkgConfig::GeographicLib)
