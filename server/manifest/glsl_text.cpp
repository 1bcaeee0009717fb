#include "server/manifest/glsl_text.h"

#include <algorithm>
#include <cctype>
#include <span>

#include "server/base/strings.h"

namespace throng::model {
namespace {

// Those that are lower snake case, from section 3.6 of the GLSL 4.60 specification.
constexpr std::string_view kReserved =
    "active asm atomic_uint attribute bool break buffer bvec2 bvec3 bvec4 case cast centroid "
    "class coherent common const continue default discard dmat2 dmat3 dmat4 do double dvec2 dvec3 "
    "dvec4 else enum extern external false filter fixed flat float for fvec2 fvec3 fvec4 goto "
    "half highp hvec2 hvec3 hvec4 if in inline inout input int interface invariant ivec2 ivec3 "
    "ivec4 layout long lowp mat2 mat3 mat4 mediump namespace noinline noperspective out output "
    "partition patch precise precision public readonly resource restrict return sample sampler "
    "shared short sizeof smooth static struct subroutine superp switch template this true typedef "
    "uint uniform union unsigned using uvec2 uvec3 uvec4 varying vec2 vec3 vec4 void volatile "
    "while writeonly";

bool InWord(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == kOwnMark; }

// The tokens begin at a function's opening parenthesis.
bool TakesType(std::span<const Token> tokens, std::string_view type) {
  const auto end = std::ranges::find(tokens, ")", &Token::text);
  return type.empty() || std::ranges::find(tokens.begin(), end, type, &Token::text) != end;
}

}  // namespace

bool Token::is_name() const {
  return !text.empty() && InWord(text[0]) && (text[0] < '0' || text[0] > '9');
}

std::vector<Token> Tokens(std::string_view text) {
  std::vector<Token> tokens;
  for (int line = 1; !text.empty();) {
    std::size_t length = 1;
    if (text.starts_with("//")) {
      length = text.find('\n');
    } else if (text.starts_with("/*")) {
      length = std::min(text.find("*/", 2), text.size()) + 2;
    } else if (std::isspace(static_cast<unsigned char>(text[0])) == 0) {
      if (InWord(text[0])) length = std::ranges::find_if_not(text, InWord) - text.begin();
      tokens.push_back({text.substr(0, length), line});
    }
    line += static_cast<int>(std::ranges::count(text.substr(0, length), '\n'));
    text.remove_prefix(std::min(length, text.size()));
  }
  return tokens;
}

std::optional<SourceLine> FindFunction(const Files& files, std::string_view name,
                                       std::string_view type) {
  for (const auto& [path, text] : files) {
    if (!path.ends_with(".glsl") || text.find(name) == std::string::npos) continue;
    const std::vector<Token> tokens = Tokens(text);
    int depth = 0;
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
      depth += static_cast<int>(tokens[i].text == "{") - static_cast<int>(tokens[i].text == "}");
      if (depth == 0 && tokens[i].text == name && tokens[i - 1].is_name() &&
          tokens[i + 1].text == "(" && TakesType(std::span(tokens).subspan(i + 1), type)) {
        return SourceLine{path, tokens[i].line};
      }
    }
  }
  return std::nullopt;
}

std::optional<SourceLine> FindInManifest(const Files& files, std::string_view name) {
  std::optional<SourceLine> mention;
  int number = 0;
  for (const std::string_view line : Split(files.at("model.toml"), '\n')) {
    ++number;
    const std::vector<Token> tokens = Tokens(line.substr(0, line.find('#')));
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
      if (tokens[i].text != name) continue;
      const std::string_view next = tokens[i + 1].text;
      const bool key =
          next == "]" || (next == "=" && i + 2 < tokens.size() && tokens[i + 2].text == "{");
      const bool whole_string =
          i > 0 && tokens[i - 1].text == next && (next == "\"" || next == "'");
      if (key) return SourceLine{"model.toml", number};
      if (whole_string && !mention) mention = SourceLine{"model.toml", number};
    }
  }
  return mention;
}

std::string_view LineOf(std::string_view text, int line) {
  const std::vector<std::string_view> lines = Split(text, '\n');
  return line >= 1 && line <= std::ssize(lines) ? lines[line - 1] : std::string_view();
}

bool IsReserved(std::string_view word) {
  static const std::vector<std::string_view> words = Split(kReserved, ' ');
  return std::ranges::count(words, word) > 0;
}

}  // namespace throng::model
