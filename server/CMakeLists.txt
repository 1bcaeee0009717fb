pkg_check_modules(XxHash REQUIRED IMPORTED_TARGET libxxhash)
# One target per folder. Each links only those named before it.
foreach(folder base gpu model formats network engine stream rpc ops)
  add_subdirectory(${folder})
endforeach()
