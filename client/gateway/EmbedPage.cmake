# Script: writes OUTPUT, which defines EmbeddedFiles() to hold FILES. They become arrays, because
# Microsoft's compiler limits the length of a string.

set(arrays "")
set(entries "")
foreach(path IN LISTS FILES)
  cmake_path(GET path FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} array)
  file(READ ${path} digits HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
  # An array cannot be empty, so each has a byte to spare.
  string(APPEND arrays "  static const unsigned char ${array}[] = {${bytes}0};\n")
  string(APPEND entries "{\"${name}\", {${array}, sizeof ${array} - 1}}, ")
endforeach()
file(WRITE ${OUTPUT} "#include \"client/gateway/embedded_files.h\"

std::vector<throng::gateway::EmbeddedFile> throng::gateway::EmbeddedFiles() {
${arrays}  return {${entries}};
}
")
