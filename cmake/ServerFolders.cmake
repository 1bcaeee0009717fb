# Makes each folder of the server a library, and holds it to the table in docs/architecture.md: a
# folder uses only folders that are listed below it, and includes only what it uses.

set(manual ${PROJECT_SOURCE_DIR}/docs/architecture.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
file(READ ${manual} text)
string(REGEX MATCHALL "\n\\| `server/[a-z]+`" folders_to_come "${text}")
list(TRANSFORM folders_to_come REPLACE ".*/([a-z]+)`" "\\1")

file(GLOB folders_on_disk RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*.cpp)
list(TRANSFORM folders_on_disk REPLACE "/.*" "")
foreach(folder IN LISTS folders_on_disk folders_to_come)
  if(NOT folder IN_LIST folders_to_come)
    message(FATAL_ERROR "server/${folder} needs a row in the table of docs/architecture.md")
  elseif(NOT folder IN_LIST folders_on_disk)
    message(FATAL_ERROR "docs/architecture.md lists server/${folder}, which has no sources")
  endif()
endforeach()

add_custom_target(check_includes ALL)

# Usage: throng_server_folder(FOLDER [USES FOLDER...] [PUBLIC LIBRARY...] [PRIVATE LIBRARY...])
# Makes the target throng_FOLDER. Call it for each row of the table, from the bottom up.
function(throng_server_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PUBLIC;PRIVATE")
  list(POP_BACK folders_to_come listed)
  set(folders_to_come ${folders_to_come} PARENT_SCOPE)
  if(NOT folder STREQUAL listed)
    message(FATAL_ERROR "docs/architecture.md lists server/${listed} where the build has server/${folder}")
  endif()

  set(visible ${folder})
  foreach(used IN LISTS arg_USES)
    if(NOT DEFINED visible_from_${used})
      message(FATAL_ERROR "server/${folder} cannot use server/${used}, which is not below it in docs/architecture.md")
    endif()
    list(APPEND visible ${visible_from_${used}})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set(visible_from_${folder} ${visible} PARENT_SCOPE)

  file(GLOB files CONFIGURE_DEPENDS ${folder}/*.h ${folder}/*.cpp)
  set(check ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
  add_custom_command(
    OUTPUT ${folder}.checked
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/${folder} "-DVISIBLE=${visible}" -P ${check}
    COMMAND ${CMAKE_COMMAND} -E touch ${folder}.checked
    DEPENDS ${files} ${check}
    COMMENT "Checking the includes of server/${folder}"
    VERBATIM)
  target_sources(check_includes PRIVATE ${folder}.checked)

  list(FILTER files EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM arg_USES PREPEND throng_)
  add_library(throng_${folder} STATIC ${files})
  target_link_libraries(throng_${folder} PUBLIC ${arg_USES} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
