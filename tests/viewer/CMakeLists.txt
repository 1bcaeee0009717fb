find_package(Qt6 REQUIRED COMPONENTS Test Widgets)

add_executable(viewer_test main.cpp logic_test.cpp panel_test.cpp window_test.cpp)
target_link_libraries(viewer_test PRIVATE throng_viewer GTest::gtest PkgConfig::WebP Qt6::Test)
target_compile_definitions(viewer_test PRIVATE VIEWER_PROGRAM="$<TARGET_FILE:throng-viewer>")
add_dependencies(viewer_test throng-viewer)

# A build without the server tests against $THRONG_SERVER_PROGRAM, or the one on PATH.
set(environment THRONG_VALIDATE=1)
if(TARGET throng-server)
  add_dependencies(viewer_test throng-server)
  list(APPEND environment THRONG_SERVER_PROGRAM=$<TARGET_FILE:throng-server>)
endif()

add_test(NAME viewer COMMAND viewer_test)
set_tests_properties(viewer PROPERTIES ENVIRONMENT "${environment}"
                                       FAIL_REGULAR_EXPRESSION "Vulkan validation:")
