# One target per folder. Each links only the layer below it: rpc, stream, engine, model, gpu, base.

find_package(Vulkan REQUIRED)
find_package(glslang CONFIG REQUIRED)
find_package(spdlog REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(Boost REQUIRED)
find_package(PNG REQUIRED)
# Debian's shared shaderc is underlinked, so take the static one.
find_library(SHADERC_LIBRARY shaderc_combined REQUIRED)

add_library(throng_base STATIC base/log.cpp base/names.cpp base/workers.cpp)
target_link_libraries(throng_base PUBLIC fmt::fmt PRIVATE spdlog::spdlog Boost::headers Threads::Threads)

# The loader is opened at run time, so that a machine without one gets a clear message.
add_library(throng_gpu STATIC gpu/commands.cpp gpu/device.cpp gpu/device_choice.cpp gpu/kernel.cpp
                              gpu/reflection.cpp gpu/resources.cpp)
target_link_libraries(throng_gpu PUBLIC throng_base PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})

file(GLOB_RECURSE shader_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
add_custom_command(
  OUTPUT embedded/embedded_shaders.inc
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/shaders
          -DOUTPUT=embedded/embedded_shaders.inc -P ${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake
  DEPENDS ${shader_files} ${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake
  VERBATIM)
add_library(
  throng_model STATIC
  embedded/embedded_shaders.inc model/compiler.cpp model/files.cpp model/manifest.cpp
  model/manifest_checks.cpp model/parameters.cpp model/prelude.cpp model/text.cpp
  model/toml_binding.cpp model/value.cpp)
target_include_directories(throng_model PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
target_link_libraries(
  throng_model
  PUBLIC throng_gpu throng_manifest
  PRIVATE tomlplusplus::tomlplusplus ${SHADERC_LIBRARY} glslang::glslang glslang::SPIRV)

add_library(
  throng_engine STATIC
  engine/agent_table.cpp
  engine/bake.cpp
  engine/bloom.cpp
  engine/blur.cpp
  engine/cells.cpp
  engine/components.cpp
  engine/follower.cpp
  engine/gauges.cpp
  engine/gpu_thread.cpp
  engine/grid_transfer.cpp
  engine/lens.cpp
  engine/library.cpp
  engine/nearest.cpp
  engine/painter.cpp
  engine/pass.cpp
  engine/playback.cpp
  engine/pointer_queue.cpp
  engine/poisson.cpp
  engine/prefix_sum.cpp
  engine/profile.cpp
  engine/program.cpp
  engine/recording.cpp
  engine/region.cpp
  engine/runner.cpp
  engine/scheduler.cpp
  engine/simulation.cpp
  engine/sorting.cpp
  engine/splat.cpp
  engine/storage.cpp
  engine/texel_pass.cpp
  engine/world.cpp)
target_link_libraries(throng_engine PUBLIC throng_model)

add_library(throng_stream STATIC stream/encoders.cpp stream/frame_feed.cpp stream/pacer.cpp
                                 stream/stats_feed.cpp)
target_link_libraries(throng_stream PUBLIC throng_engine PRIVATE PkgConfig::WebP PNG::PNG)

add_library(throng_rpc STATIC rpc/live.cpp rpc/server.cpp rpc/service.cpp rpc/transfers.cpp)
target_link_libraries(throng_rpc PUBLIC throng_gpu PRIVATE throng_stream throng_service
                                                           gRPC::grpc++_reflection)

add_executable(throng-server main.cpp)
target_link_libraries(throng-server PRIVATE throng_rpc CLI11::CLI11)
