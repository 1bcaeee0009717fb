find_package(nlohmann_json REQUIRED)

add_executable(
  throng_cli
  argument_parsers.cpp
  bench_command.cpp
  bench_comparison.cpp
  bench_ensemble.cpp
  bench_report.cpp
  bench_trial.cpp
  catalogue_commands.cpp
  command_line.cpp
  connect.cpp
  file_commands.cpp
  histogram_text.cpp
  json_output.cpp
  labels.cpp
  main.cpp
  model_commands.cpp
  model_manual.cpp
  network_command.cpp
  new_command.cpp
  option_declarations.cpp
  png_facts.cpp
  progress.cpp
  recorded_run.cpp
  recorded_run_ending.cpp
  run_commands.cpp
  run_outputs.cpp
  simulation_commands.cpp
  simulation_report.cpp
  state_request.cpp
  stats_command.cpp
  terminal.cpp
  text_output.cpp
  view_options.cpp
  viewer_window.cpp)
# In one batch, because a second would read the headers of gRPC and JSON all over again.
set_target_properties(throng_cli PROPERTIES OUTPUT_NAME throng UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(throng_cli PRIVATE throng_calls CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
# A target in every build, so that the linter knows how to compile it.
add_library(throng_web_left_out OBJECT EXCLUDE_FROM_ALL web_command_left_out.cpp)
target_link_libraries(throng_web_left_out PRIVATE throng_calls)
if(THRONG_BUILD_WEB)
  target_sources(throng_cli PRIVATE web_command.cpp)
  target_link_libraries(throng_cli PRIVATE throng_gateway)
else()
  target_link_libraries(throng_cli PRIVATE throng_web_left_out)
endif()
# The work is in the libraries and the server.
throng_optimise(-O0 throng_cli)
