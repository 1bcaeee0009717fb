find_package(nlohmann_json REQUIRED)

add_executable(kernel_stats kernel_stats.cpp stacked_kernels.cpp)
target_link_libraries(kernel_stats PRIVATE throng_simulation throng_stacking CLI11::CLI11 nlohmann_json::nlohmann_json)
throng_optimise(-O0 kernel_stats)
