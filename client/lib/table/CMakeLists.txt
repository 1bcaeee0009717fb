find_package(ZLIB REQUIRED)
pkg_check_modules(Zip REQUIRED IMPORTED_TARGET libzip)

add_library(throng_table STATIC column_spool.cpp gzip_file.cpp npz_table.cpp open_table.cpp
                                table_writer.cpp text_table.cpp zip_archive.cpp)
target_link_libraries(throng_table PUBLIC throng_files PRIVATE fmt::fmt PkgConfig::Zip ZLIB::ZLIB)
target_compile_definitions(throng_table PRIVATE ZLIB_CONST)
