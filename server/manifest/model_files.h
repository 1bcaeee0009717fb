#pragma once

#include <map>
#include <string>

namespace throng::model {

// Texts by relative path.
using Files = std::map<std::string, std::string, std::less<>>;

// Marks the names of Throng's own files in messages. No file of a model's can start with it.
inline constexpr std::string_view kOwnPrefix = "<throng>/";

// The folder shaders/, as it was when the server was built.
const Files& EmbeddedFiles();

// The files of each built-in model, by the name of its folder.
std::map<std::string, Files> BuiltInModelFolders();

}  // namespace throng::model
