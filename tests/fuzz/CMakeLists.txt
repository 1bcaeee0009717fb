# libFuzzer programs for the parsers of users' files. scripts/fuzz builds and runs them. Other
# builds only compile them, so that they do not rot.
foreach(parser checkpoint csv edges manifest numbers picture points scene unpack)
  if(THRONG_FUZZ)
    add_executable(${parser}_fuzzer ${parser}_fuzzer.cpp)
    target_link_options(${parser}_fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${parser}_fuzzer OBJECT ${parser}_fuzzer.cpp)
  endif()
  target_link_libraries(${parser}_fuzzer PRIVATE throng_runtime xxhash z)
endforeach()
