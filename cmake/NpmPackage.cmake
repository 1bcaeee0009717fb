# Script: installs what the lock file in the folder PACKAGE names, unless that is installed already.
# If SCRIPT is given, it then runs that there with ARGUMENT. NODE is the path of Node.

cmake_minimum_required(VERSION 3.25)

# Every build folder of the checkout works in PACKAGE, so they take turns.
file(LOCK ${PACKAGE}/.build-lock)

# npm, and the programs that it installs, look for Node on PATH.
cmake_path(GET NODE PARENT_PATH node_folder)
cmake_path(CONVERT "${node_folder};$ENV{PATH}" TO_NATIVE_PATH_LIST path)
set(ENV{PATH} "${path}")

set(record ${PACKAGE}/node_modules/.installed-from)
file(SHA256 ${PACKAGE}/package-lock.json wanted)
if(EXISTS ${record})
  file(READ ${record} installed)
endif()
if(NOT "${installed}" STREQUAL "${wanted}")
  find_program(npm NAMES npm.cmd npm NAMES_PER_DIR REQUIRED)
  execute_process(COMMAND ${npm} ci --include=dev --prefer-offline --loglevel=error
                  WORKING_DIRECTORY ${PACKAGE} OUTPUT_QUIET RESULT_VARIABLE failure)
  if(failure)
    message(FATAL_ERROR "npm could not install the packages of ${PACKAGE}. If this machine cannot "
                        "reach npm's registry, leave the browser viewer out: set "
                        "THRONG_BUILD_WEB=OFF in the scripts' environment, or as CMake's option.")
  endif()
  file(WRITE ${record} ${wanted})
endif()

if(DEFINED SCRIPT)
  execute_process(COMMAND ${NODE} ${SCRIPT} ${ARGUMENT} WORKING_DIRECTORY ${PACKAGE}
                  COMMAND_ERROR_IS_FATAL ANY)
endif()
