# Finds Node, which builds the browser viewer and runs its tests.

set(THRONG_NPM_PACKAGE_SCRIPT ${CMAKE_CURRENT_LIST_DIR}/NpmPackage.cmake)

find_program(THRONG_NODE node DOC "Node 18 or later, with npm in the same folder")
execute_process(COMMAND ${THRONG_NODE} --version OUTPUT_VARIABLE node_version ERROR_QUIET)
string(REGEX MATCH "[0-9]+" node_version "${node_version}")
if(NOT node_version GREATER_EQUAL 18)
  unset(THRONG_NODE CACHE)
  message(FATAL_ERROR "The browser viewer needs Node 18 or later. Put it on PATH, name it with "
                      "-DTHRONG_NODE=FILE, or leave that viewer out with -DTHRONG_BUILD_WEB=OFF.")
endif()
