find_package(OpenSSL 3 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(Prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
# The web server that prometheus-cpp itself uses. Its own wrapper cannot serve a health page.
find_library(CIVETWEB_LIBRARY civetweb REQUIRED)

# None of this runs in a loop. Optimising it would only slow the build.
add_compile_options($<$<CONFIG:Release>:-O0>)

add_subdirectory(doctor)

throng_folder_library(throng_ops)
target_link_libraries(
  throng_ops
  PUBLIC throng_rpc
  PRIVATE throng_doctor throng_formats CLI11::CLI11 OpenSSL::SSL PkgConfig::Prometheus
          ${CIVETWEB_LIBRARY} tomlplusplus::tomlplusplus)

add_executable(throng-server main.cpp)
target_link_libraries(throng-server PRIVATE throng_ops)
