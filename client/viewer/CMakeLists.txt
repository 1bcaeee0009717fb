find_package(Qt6 REQUIRED COMPONENTS Widgets)

# Everything but main(), so that tests can drive the real window.
add_library(throng_viewer STATIC
  canvas.cpp
  editors.cpp
  main_window.cpp
  number_editor.cpp
  parameter_panel.cpp
  readouts.cpp
  remote.cpp
  server_calls.cpp
  text.cpp
  theme.cpp
  toolbars.cpp
  viewport.cpp)
target_link_libraries(throng_viewer PUBLIC throng_client Qt6::Widgets)
target_compile_definitions(throng_viewer PUBLIC QT_NO_KEYWORDS)

add_executable(throng-viewer main.cpp)
target_link_libraries(throng-viewer PRIVATE throng_viewer CLI11::CLI11)
