find_package(Qt6 REQUIRED COMPONENTS Test Widgets)
pkg_check_modules(WebPDemux REQUIRED IMPORTED_TARGET libwebpdemux)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(viewer_test ${sources})
target_link_libraries(viewer_test PRIVATE throng_viewer GTest::gtest PkgConfig::WebP
                                          PkgConfig::WebPDemux Qt6::Test)
target_compile_definitions(
  viewer_test PRIVATE VIEWER_PROGRAM="$<TARGET_FILE:throng-viewer>"
                      VIEWER_MANUAL="${PROJECT_SOURCE_DIR}/docs/viewer.md"
                      TEST_MODELS="${PROJECT_SOURCE_DIR}/tests/fixtures/models")
add_dependencies(viewer_test throng-viewer)

# A build without the server or the command tests against those on PATH.
foreach(program throng-server throng_cli)
  if(TARGET ${program})
    add_dependencies(viewer_test ${program})
  endif()
endforeach()
set(environment THRONG_VALIDATE=set:1 THRONG_PYTHON=set:${THRONG_PYTHON}
                PATH=path_list_prepend:$<TARGET_FILE_DIR:throng-viewer>
                PYTHONPATH=path_list_prepend:${PROJECT_SOURCE_DIR}/client/python)

add_test(NAME viewer COMMAND viewer_test)
set_tests_properties(viewer PROPERTIES ENVIRONMENT_MODIFICATION "${environment}"
                                       FAIL_REGULAR_EXPRESSION "Vulkan validation:")
