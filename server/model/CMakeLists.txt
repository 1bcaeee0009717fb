find_package(glslang CONFIG REQUIRED)
find_package(tomlplusplus REQUIRED)
# Debian's shared shaderc is underlinked, so take the static one.
find_library(SHADERC_LIBRARY shaderc_combined REQUIRED)

file(GLOB_RECURSE shader_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
add_custom_command(
  OUTPUT embedded/embedded_shaders.inc
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/shaders
          -DOUTPUT=embedded/embedded_shaders.inc -P ${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake
  DEPENDS ${shader_files} ${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake
  VERBATIM)

throng_folder_library(throng_model)
target_sources(throng_model PRIVATE embedded/embedded_shaders.inc)
target_include_directories(throng_model PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
target_link_libraries(
  throng_model
  PUBLIC throng_gpu throng_manifest
  PRIVATE tomlplusplus::tomlplusplus ${SHADERC_LIBRARY} glslang::glslang glslang::SPIRV
          PkgConfig::XxHash)
