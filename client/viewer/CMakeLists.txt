find_package(Qt6 REQUIRED COMPONENTS Widgets)

# Everything but main(), so that tests can drive the real window.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(throng_viewer STATIC ${sources})
target_link_libraries(throng_viewer PUBLIC throng_calls Qt6::Widgets PRIVATE CLI11::CLI11)
target_compile_definitions(throng_viewer PUBLIC QT_NO_KEYWORDS)
# In one batch, because each further one would read the headers of Qt and gRPC all over again.
set_target_properties(throng_viewer PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

add_executable(throng-viewer main.cpp)
target_link_libraries(throng-viewer PRIVATE throng_viewer)
# The work is in Qt and the decoders.
throng_optimise(-Og throng_viewer)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 warns inside std::stop_source's own constructor.
  target_compile_options(throng_viewer PRIVATE -Wno-maybe-uninitialized)
endif()
