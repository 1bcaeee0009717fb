#include "server/compiler/own_names.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "server/base/name_lookup.h"
#include "server/manifest/glsl_text.h"

namespace throng::model {
namespace {

constexpr std::string_view kRespelling = "_OWN_";

bool IsMarked(std::string_view name) { return name.find(kOwnMark) != std::string_view::npos; }

std::string Unmarked(std::string_view name) {
  std::string plain(name);
  std::erase(plain, kOwnMark);
  return plain;
}

std::vector<Declaration> DeclaredInFolder(const Definition& definition, ShaderKind kind) {
  std::vector<Declaration> all;
  for (const std::string& path : IncludedFrom(FileOf(kind), definition.files)) {
    std::ranges::move(
        DeclarationsIn(definition.files.at(path), definition.description().dimensions()),
        std::back_inserter(all));
  }
  return all;
}

// `referred` says whether the engine's code refers to the model's name, where a local could hide
// it.
bool Clash(const Declaration& own, const Declaration& other, bool referred) {
  using enum Declaration::Kind;
  if (own.kind == kFallbackMacro) return false;
  if (other.kind == kMacro || other.kind == kFallbackMacro) return true;
  if (own.kind == kMacro || own.kind == kLocal) return false;
  if (other.kind == kLocal) return referred;
  return own.kind != kFunction || other.kind != kFunction ||
         own.parameter_types == other.parameter_types;
}

// The text with `spell(tokens, index)` in place of each token.
template <typename Spell>
std::string Rewritten(std::string_view text, Spell spell) {
  const std::vector<Token> tokens = Tokens(text);
  std::string result;
  const char* copied = text.data();
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    result.append(copied, tokens[i].text.data()).append(spell(tokens, i));
    copied = tokens[i].text.data() + tokens[i].text.size();
  }
  return result.append(copied, text.data() + text.size());
}

std::string Spelling(std::string_view word, const Names& names) {
  return std::string(word).append(names.contains(word) ? kRespelling : "");
}

std::string RespeltGenerated(const std::string& text, const Names& names) {
  if (names.empty()) return Unmarked(text);
  return Rewritten(text, [&](const std::vector<Token>& tokens, std::size_t i) {
    const std::string_view word = tokens[i].text;
    return IsMarked(word) ? Spelling(Unmarked(word), names) : std::string(word);
  });
}

// Members and the paths of includes are in name spaces of their own, and no variable is called.
std::string RespeltFile(const std::string& text, const Names& names) {
  int include_line = 0;
  bool in_struct = false;
  return Rewritten(text, [&](const std::vector<Token>& tokens, std::size_t i) {
    const auto& [word, line] = tokens[i];
    const std::string_view before = i > 0 ? tokens[i - 1].text : "";
    const std::string_view after = i + 1 < tokens.size() ? tokens[i + 1].text : "";
    if (before == "#" && word == "include") include_line = line;
    if (word == "struct" || word == "}") in_struct = word == "struct";
    const bool member =
        before == "." || (in_struct && (after == ";" || after == "," || after == "["));
    const auto name = names.find(word);
    const bool foreign_call =
        after == "(" && name != names.end() && name->second == Declaration::Kind::kGlobal;
    return member || foreign_call || line == include_line ? std::string(word)
                                                          : Spelling(word, names);
  });
}

}  // namespace

Names ClashingNames(const Definition& definition, ShaderKind kind, const Translation& marked) {
  std::vector<Declaration> own = DeclaredInFolder(definition, kind);
  std::multimap<std::string, Declaration> others;
  // The model's names that the engine refers to, and all that are called as functions.
  std::set<std::string> referred;
  std::set<std::string_view> called;
  const auto read = [&](std::string_view text, bool with_locals) {
    const std::vector<Token> tokens = Tokens(text);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (IsMarked(tokens[i].text)) referred.insert(Unmarked(tokens[i].text));
      if (i > 0 && tokens[i].text == "(") called.insert(tokens[i - 1].text);
    }
    for (Declaration& found : DeclarationsIn(text, definition.description().dimensions())) {
      if (IsMarked(found.name)) {
        own.push_back({found.kind, Unmarked(found.name), found.parameter_types});
      } else if (with_locals || found.kind != Declaration::Kind::kLocal) {
        others.emplace(found.name, found);
      }
    }
  };
  const std::set<std::string> kernel_files = IncludedFrom(marked.file, EmbeddedFiles());
  for (const auto& [path, text] : EmbeddedFiles()) {
    if (path.starts_with("lib/") || kernel_files.contains(path))
      read(text, !path.starts_with("lib/"));
  }
  for (const auto& [path, text] : marked.generated) read(text, true);
  for (const auto& [name, value] : marked.macros) {
    others.emplace(name, Declaration{Declaration::Kind::kMacro, name});
    read(value, false);
  }

  Names clashing;
  for (const Declaration& one : own) {
    const auto [first, last] = others.equal_range(one.name);
    const auto clashes = [&](const auto& other) {
      return Clash(one, other.second, referred.contains(one.name));
    };
    // A variable would hide even one of GLSL's own functions.
    const bool hides = one.kind == Declaration::Kind::kGlobal && called.contains(one.name);
    if (hides || std::any_of(first, last, clashes)) clashing.emplace(one.name, one.kind);
  }
  return clashing;
}

Names ReplacingNames(const Definition& definition, ShaderKind kind) {
  std::set<std::string_view> gained = {"draw_link", "find_agent", "link_opacity", "random_ticket",
                                       "sin_turns"};
  if (definition.description().dimensions() == 3) gained.insert("texel_under");
  Names names;
  for (const Declaration& own : DeclaredInFolder(definition, kind)) {
    if (own.kind == Declaration::Kind::kFunction && gained.contains(own.name)) {
      names.emplace(own.name, own.kind);
    }
  }
  return names;
}

Translation Respelt(Translation marked, const Names& names) {
  for (auto& [name, value] : marked.macros) value = RespeltGenerated(value, names);
  for (auto& [path, text] : marked.generated) text = RespeltGenerated(text, names);
  for (auto& [path, text] : marked.folder) {
    if (!names.empty() && path.ends_with(".glsl")) text = RespeltFile(text, names);
  }
  return marked;
}

std::string AsWritten(std::string messages) {
  for (std::size_t at = 0; (at = messages.find(kRespelling, at)) != std::string::npos;) {
    messages.erase(at, kRespelling.size());
  }
  return messages;
}

std::string UndefineMacros(const Definition& definition, ShaderKind kind) {
  std::string glsl;
  for (const Declaration& found : DeclaredInFolder(definition, kind)) {
    if (found.kind != Declaration::Kind::kMacro) continue;
    // One that stands for a function that the engine calls may need any of the others.
    if (FindNamed(definition.functions, found.name)) return {};
    glsl += fmt::format("#undef {}\n", Marked(found.name));
  }
  return glsl;
}

}  // namespace throng::model
