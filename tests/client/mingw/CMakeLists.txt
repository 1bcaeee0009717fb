# For scripts/check-laptops: the tests above and only what they need, since nobody ships the other
# libraries for MinGW.
cmake_minimum_required(VERSION 3.25)
project(ThrongOnMinGW LANGUAGES C CXX)
cmake_path(SET PROJECT_SOURCE_DIR NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
include(${PROJECT_SOURCE_DIR}/cmake/Toolchain.cmake)

set(HEADERS "" CACHE PATH "A folder with the headers of fmt and Boost")
add_compile_options(-idirafter ${HEADERS})
add_compile_definitions(FMT_HEADER_ONLY)
add_library(fmt::fmt INTERFACE IMPORTED)
add_library(Boost::headers INTERFACE IMPORTED)
add_link_options(-static)
find_package(Threads REQUIRED)
set(CMAKE_POLICY_VERSION_MINIMUM 3.10)
add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL SYSTEM)

foreach(folder client/lib/os client/lib/files client/lib/address client/lib/ssh tests/client)
  add_subdirectory(${PROJECT_SOURCE_DIR}/${folder} ${folder})
endforeach()
