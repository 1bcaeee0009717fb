#include "server/compiler/glsl_declarations.h"

#include <algorithm>
#include <filesystem>

#include "server/base/strings.h"
#include "server/manifest/glsl_text.h"

namespace throng::model {
namespace {

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

class DeclarationReader {
 public:
  DeclarationReader(std::string_view text, std::uint32_t dimensions) : dimensions_(dimensions) {
    SetDirectivesAside(Tokens(text));
    for (at_ = 0; at_ < std::ssize(code_); ++at_) Read();
  }

  std::vector<Declaration> found;

 private:
  using Kind = Declaration::Kind;

  // Notes the macros, and keeps the rest as the code.
  void SetDirectivesAside(const std::vector<Token>& tokens) {
    std::set<std::string_view> tested;
    int directive_line = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const auto& [text, line] = tokens[i];
      if (text == "#" && line != directive_line && i + 2 < tokens.size()) {
        directive_line = line;
        const std::string_view name = tokens[i + 2].text;
        if (tokens[i + 1].text == "ifndef") tested.insert(name);
        if (tokens[i + 1].text != "define") continue;
        found.push_back(
            {tested.contains(name) ? Kind::kFallbackMacro : Kind::kMacro, std::string(name)});
      } else if (line != directive_line) {
        code_.push_back(tokens[i]);
      } else if (text == "\\") {
        ++directive_line;
      }
    }
  }

  Token operator[](std::ptrdiff_t ahead) const {
    return at_ + ahead >= 0 && at_ + ahead < std::ssize(code_) ? code_[at_ + ahead] : Token{};
  }

  // How far ahead the next such token is.
  std::ptrdiff_t DistanceTo(std::string_view text) const {
    return std::ranges::find(code_.begin() + at_, code_.end(), text, &Token::text) - code_.begin() -
           at_;
  }

  void Read() {
    const std::string_view text = (*this)[0].text;
    parentheses_ += static_cast<int>(text == "(") - static_cast<int>(text == ")");
    braces_ += static_cast<int>(text == "{") - static_cast<int>(text == "}");
    if (braces_ == 0 && text == ";") in_bare_block_ = false;
    // The members of a block are globals, unless it has a name of its own.
    if (IsOneOf(text, {"buffer", "uniform"}) && (*this)[2].text == "{") {
      in_bare_block_ = (*this)[DistanceTo("}") + 1].text == ";";
    }
    if (text.starts_with("ARRAY_") && braces_ == 0 && (*this)[1].text == "(") {
      const std::string array((*this)[DistanceTo(")") - 1].text);
      found.push_back({Kind::kGlobal, array});
      found.push_back({Kind::kGlobal, array + "_block"});
    } else if (Declares()) {
      found.push_back({KindDeclared(), std::string(text)});
      if (found.back().kind == Kind::kFunction) found.back().parameter_types = ParameterTypes();
    }
  }

  // Whether the present token is the name in a declaration.
  bool Declares() const {
    const Token before = (*this)[-1];
    const std::string_view after = (*this)[1].text;
    if (!(*this)[0].is_name() || IsReserved((*this)[0].text)) return false;
    const bool typed =
        before.text == "]" ||
        (before.is_name() && !IsOneOf(before.text, {"return", "else", "case", "do"}));
    if (after == "(") return typed && braces_ == 0;
    // It may be the type in "const Point[2] ends".
    if (after == "[" && (*this)[DistanceTo("]") + 1].is_name()) return false;
    const bool listed = (before.text == "," && (parentheses_ == 0 || after == "=")) ||
                        (before.text == "}" && braces_ == 0);
    return (typed || listed) && IsOneOf(after, {"=", ";", ",", ")", "[", "{"});
  }

  Kind KindDeclared() const {
    if ((*this)[1].text == "(") return Kind::kFunction;
    if (parentheses_ > 0 || (braces_ > 0 && !in_bare_block_)) return Kind::kLocal;
    return (*this)[1].text == "{" ? Kind::kType : Kind::kGlobal;
  }

  std::string ParameterTypes() const {
    std::string types;
    bool wanted = true;
    for (std::ptrdiff_t i = 2, end = DistanceTo(")"); i < end; ++i) {
      const std::string_view word = (*this)[i].text;
      if (word == ",") wanted = true;
      if (!wanted || IsOneOf(word, {",", "in", "out", "inout", "const", "precise", "void"}))
        continue;
      types.append(word == "Point" ? "vec" + std::to_string(dimensions_) : std::string(word)) +=
          ' ';
      wanted = false;
    }
    std::erase(types, kOwnMark);
    return types;
  }

  std::uint32_t dimensions_;
  std::vector<Token> code_;
  std::ptrdiff_t at_ = 0;
  int parentheses_ = 0;
  int braces_ = 0;
  bool in_bare_block_ = false;
};

void AddIncluded(const std::string& path, const Files& files, std::set<std::string>& paths) {
  if (!files.contains(path) || !paths.insert(path).second) return;
  for (const std::string_view line : Split(files.at(path), '\n')) {
    const std::vector<std::string_view> parts = Split(line, '"');
    if (parts.size() < 3 || !line.starts_with('#') || !parts[0].ends_with("include")) continue;
    const auto beside = (std::filesystem::path(path).parent_path() / parts[1]).lexically_normal();
    AddIncluded(beside.generic_string(), files, paths);
    AddIncluded(std::string(parts[1]), files, paths);
  }
}

}  // namespace

std::vector<Declaration> DeclarationsIn(std::string_view text, std::uint32_t dimensions) {
  return DeclarationReader(text, dimensions).found;
}

std::set<std::string> IncludedFrom(const std::string& path, const Files& files) {
  std::set<std::string> paths;
  AddIncluded(path, files, paths);
  return paths;
}

}  // namespace throng::model
