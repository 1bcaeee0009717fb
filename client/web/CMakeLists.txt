# The target throng_web_files fills web/ in the build folder with page/*, which `throng web` serves,
# and widget.js, which it also copies into the Python package. Its property PAGE_FILES lists page/*.

set(folder ${PROJECT_BINARY_DIR}/web)
set(python_widget ${PROJECT_SOURCE_DIR}/client/python/throng/widget.js)

file(GLOB_RECURSE inputs CONFIGURE_DEPENDS licences/* public/* src/*)
file(GLOB settings CONFIGURE_DEPENDS *.js *.json)
file(GLOB protos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/throng/v1/*.proto)
file(GLOB page_files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/public public/*)
list(APPEND page_files editor.js licences.txt page.js)
list(TRANSFORM page_files PREPEND ${folder}/page/)

add_custom_command(
  OUTPUT ${page_files} ${folder}/widget.js
  COMMAND ${CMAKE_COMMAND} -E env PROTOC=$<TARGET_FILE:protobuf::protoc>
          ${CMAKE_COMMAND} -DNODE=${THRONG_NODE} -DPACKAGE=${CMAKE_CURRENT_SOURCE_DIR}
          -DSCRIPT=build.js -DARGUMENT=${folder} -P ${THRONG_NPM_PACKAGE_SCRIPT}
  DEPENDS ${inputs} ${settings} ${protos} ${THRONG_NPM_PACKAGE_SCRIPT}
  COMMENT "Bundling the browser viewer"
  VERBATIM)
add_custom_command(
  OUTPUT ${python_widget}
  COMMAND ${CMAKE_COMMAND} -E copy ${folder}/widget.js ${python_widget}
  DEPENDS ${folder}/widget.js
  VERBATIM)

add_custom_target(throng_web_files ALL DEPENDS ${page_files} ${python_widget})
set_target_properties(throng_web_files PROPERTIES PAGE_FILES "${page_files}")
