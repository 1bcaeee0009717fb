# Script: writes OUTPUT, a C++ list of {"path", "text"} for every file under ROOT.

file(GLOB_RECURSE paths RELATIVE ${ROOT} ${ROOT}/*)
set(entries "")
foreach(path IN LISTS paths)
  file(READ ${ROOT}/${path} text)
  string(APPEND entries "{\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${entries}")
