# Makes a static library from the sources of the current folder, apart from main.cpp.
function(throng_folder_library target)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${target} STATIC ${sources})
endfunction()
