include(${PROJECT_SOURCE_DIR}/cmake/ServerFolders.cmake)

foreach(package JPEG nlohmann_json PNG spdlog tomlplusplus Vulkan ZLIB)
  find_package(${package} REQUIRED)
endforeach()
find_package(glslang CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED)
pkg_check_modules(Exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(GeographicLib REQUIRED IMPORTED_TARGET geographiclib)
pkg_check_modules(OpenH264 REQUIRED IMPORTED_TARGET openh264)
pkg_check_modules(Prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(WebPDemux REQUIRED IMPORTED_TARGET libwebpdemux)
pkg_check_modules(XxHash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(Zip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(Zstd REQUIRED IMPORTED_TARGET libzstd)
# Debian's shared shaderc is underlinked, so prefer the static one. conda-forge has only a shared one.
find_library(SHADERC_LIBRARY NAMES shaderc_combined shaderc NAMES_PER_DIR REQUIRED)

throng_server_folder(base PUBLIC fmt::fmt
  PRIVATE spdlog::spdlog Boost::headers nlohmann_json::nlohmann_json Threads::Threads)
# The loader is opened at run time, so that a machine without one gets a clear message.
throng_server_folder(gpu USES base PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
throng_server_folder(manifest USES base PUBLIC throng_server_messages PRIVATE tomlplusplus::tomlplusplus)
throng_server_folder(sandbox USES manifest)
throng_server_folder(compiler USES gpu sandbox
  PRIVATE ${SHADERC_LIBRARY} glslang::glslang glslang::SPIRV PkgConfig::XxHash)
throng_server_folder(stacking USES gpu sandbox)
throng_server_folder(formats USES manifest
  PRIVATE PNG::PNG ZLIB::ZLIB PkgConfig::XxHash PkgConfig::Zip PkgConfig::Zstd)
throng_server_folder(pictures USES formats
  PRIVATE JPEG::JPEG PNG::PNG PkgConfig::Exif PkgConfig::WebP PkgConfig::WebPDemux)
throng_server_folder(tables USES formats PRIVATE PkgConfig::GeographicLib)
throng_server_folder(core USES compiler)
throng_server_folder(passes USES core)
throng_server_folder(program USES passes)
throng_server_folder(inputs USES pictures program tables)
throng_server_folder(simulation USES inputs)
throng_server_folder(render USES simulation)
throng_server_folder(runtime USES render)
throng_server_folder(recovery USES runtime)
throng_server_folder(codecs USES render PRIVATE PkgConfig::OpenH264 PkgConfig::WebP PNG::PNG)
throng_server_folder(ensemble USES codecs runtime stacking)
throng_server_folder(stream USES codecs runtime)
throng_server_folder(network USES tables PRIVATE PkgConfig::GeographicLib)
throng_server_folder(access USES base PUBLIC gRPC::grpc++)
throng_server_folder(rpc USES access ensemble network recovery stream
  PRIVATE throng_service gRPC::grpc++_reflection OpenSSL::Crypto)
throng_server_folder(doctor USES gpu PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
throng_server_folder(ops USES doctor rpc
  PRIVATE Boost::headers CLI11::CLI11 OpenSSL::SSL PkgConfig::Prometheus tomlplusplus::tomlplusplus)

add_executable(throng-server ops/main.cpp)
target_link_libraries(throng-server PRIVATE throng_ops)
add_dependencies(throng-server check_includes)
# None of these runs in a loop.
throng_optimise(-O0 throng_doctor throng_ops throng-server)

file(GLOB_RECURSE shader_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
add_custom_command(
  OUTPUT embedded/embedded_shaders.inc
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/shaders
          -DOUTPUT=embedded/embedded_shaders.inc -P ${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake
  DEPENDS ${shader_files} ${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake
  VERBATIM)
target_sources(throng_manifest PRIVATE embedded/embedded_shaders.inc)
target_include_directories(throng_manifest PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
