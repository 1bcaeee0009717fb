#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "server/manifest/model_files.h"
#include "server/manifest/source_line.h"

// A rough reading of GLSL, before any macro is expanded. It serves messages and defaults.
namespace throng::model {

// In generated GLSL, a name that holds this character is the model's own. See compiler/own_names.h.
inline constexpr char kOwnMark = '@';
inline std::string Marked(const std::string& name) { return kOwnMark + name; }

// A name, a number, or one character of anything else.
struct Token {
  bool is_name() const;

  std::string_view text;
  int line = 1;
};

// Without comments. They refer to the text.
std::vector<Token> Tokens(std::string_view text);

// Where the files first define a function with this name and, if one is given, a parameter of this
// type.
std::optional<SourceLine> FindFunction(const Files& files, std::string_view name,
                                       std::string_view type = {});

// The first line of model.toml that declares this name, or else that mentions it.
std::optional<SourceLine> FindInManifest(const Files& files, std::string_view name);

// Empty past the end.
std::string_view LineOf(std::string_view text, int line);

// Whether GLSL keeps the word for itself.
bool IsReserved(std::string_view word);

}  // namespace throng::model
