# Language level, warnings and build speed-ups shared by every target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(THRONG_VERSION="${PROJECT_VERSION}")
if(WIN32)
  # Without the first two, windows.h defines min, max and much else as macros.
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS _WIN32_WINNT=0x0A00)
endif()
if(APPLE AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Unlike Apple's, conda-forge's Clang brings its own libc++, which has everything on any macOS.
  add_compile_definitions(_LIBCPP_DISABLE_AVAILABILITY)
endif()
if(MSVC)
  # The sources are UTF-8, and a batch of them has more sections than an ordinary object file holds.
  add_compile_options(/utf-8 /bigobj)
else()
  # Designated initialisers leave fields to their defaults on purpose.
  add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
  # The programs do not tell where they were built.
  add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports overlaps inside std::string's own operators (GCC bug 105329).
  add_compile_options(-Wno-restrict)
endif()

# Most of a file's compile time goes to the headers of Protocol Buffers, gRPC and Qt, and to the
# templates in them. So the presets, except dev, compile a target's files together: CMAKE_UNITY_BUILD.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 24)

# Lowers the release build's optimisation of targets whose speed does not matter, to shorten it.
function(throng_optimise level)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:${level}>)
  endforeach()
endfunction()

find_program(CCACHE ccache)
if(CCACHE)
  # With paths relative to the checkout, a second checkout reuses the first one's objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
                                  CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_link_options(-Wl,--as-needed)
  include(CheckLinkerFlag)
  check_linker_flag(CXX -fuse-ld=mold MOLD_WORKS)
  add_link_options($<$<BOOL:${MOLD_WORKS}>:-fuse-ld=mold>)
endif()
