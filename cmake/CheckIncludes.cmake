# Script: fails if a file in FOLDER includes one from a folder of the server that is not in VISIBLE.

cmake_minimum_required(VERSION 3.25)
file(GLOB files ${FOLDER}/*.h ${FOLDER}/*.cpp)
foreach(file IN LISTS files)
  file(STRINGS ${file} includes REGEX "^#include [\"<](server/|\\.\\./)")
  foreach(include IN LISTS includes)
    string(REGEX REPLACE "^#include .[^/]*/([^/]*).*" "\\1" used "${include}")
    if(NOT used IN_LIST VISIBLE)
      message(SEND_ERROR "${file} has ${include}, but its folder does not use server/${used}. "
                         "See server/CMakeLists.txt and the table in docs/architecture.md.")
    endif()
  endforeach()
endforeach()
