find_package(nlohmann_json REQUIRED)

add_executable(
  throng_cli
  arguments.cpp
  bench_command.cpp
  bench_comparison.cpp
  bench_report.cpp
  bench_trial.cpp
  catalogue_commands.cpp
  command_line.cpp
  connect.cpp
  declarations.cpp
  file_commands.cpp
  json.cpp
  labels.cpp
  main.cpp
  model_commands.cpp
  model_manual.cpp
  network_command.cpp
  new_command.cpp
  progress.cpp
  recorded_run.cpp
  recorded_run_ending.cpp
  run_commands.cpp
  run_outputs.cpp
  simulation_commands.cpp
  simulation_report.cpp
  stats_command.cpp
  text.cpp
  viewer_window.cpp
  views.cpp)
set_target_properties(throng_cli PROPERTIES OUTPUT_NAME throng)
target_link_libraries(throng_cli PRIVATE throng_batch throng_video CLI11::CLI11 fmt::fmt
                                         nlohmann_json::nlohmann_json)
# The work is in the libraries and the server.
throng_optimise(-O0 throng_cli)
