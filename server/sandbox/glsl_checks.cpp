#include "server/sandbox/glsl_checks.h"

#include <span>

#include "server/manifest/functions.h"
#include "server/manifest/glsl_text.h"

namespace throng::model {
namespace {

// The tokens from some point on.
class Cursor {
 public:
  explicit Cursor(std::span<const Token> tokens) : tokens_(tokens) {}

  std::string_view operator[](std::size_t ahead) const {
    return ahead < tokens_.size() ? tokens_[ahead].text : std::string_view();
  }
  int line() const { return tokens_[0].line; }
  bool done() const { return tokens_.empty(); }
  void Advance() { tokens_ = tokens_.subspan(1); }

 private:
  std::span<const Token> tokens_;
};

// Empty if the text at the cursor is allowed.
std::string Objection(const Cursor& at) {
  const std::string_view word = at[0];
  if (word == "#" && (at[1] == "version" || at[1] == "extension" || at[1] == "line" ||
                      (at[1] == "pragma" && at[2] != "once"))) {
    return fmt::format("leave out #{}; Throng puts this file into a shader of its own", at[1]);
  }
  if (word == "uniform" || word == "buffer" || word == "shared" || word == "layout") {
    return fmt::format(
        "'{}' is a word that GLSL reserves, and a model cannot declare resources with it; "
        "parameters, fields, grids and tables are declared in model.toml",
        word);
  }
  if (word == "void" && at[1] == "main") {
    return "a model has no main(); Throng calls the functions that model.toml names";
  }
  if (word == "double" || word == "dvec2" || word == "dvec3" || word == "dvec4") {
    return "not every device has double precision; use float and vec2, vec3 or vec4";
  }
  if (word == "barrier" && at[1] == "(" && at[2] == ")") {
    return fmt::format("'{}' is the engine's own; choose another name", word);
  }
  return {};
}

// Whether the cursor is at something like "bird.velocity.x +=".
bool Assigns(const Cursor& at) {
  std::size_t next = 1;
  while (at[next] == ".") next += 2;
  if (next == 1) return false;
  const std::string_view sign = at[next];
  if (sign == "=") return at[next + 1] != "=";
  const bool adds = sign == "+" || sign == "-";
  return (adds && at[next + 1] == sign) ||
         ((adds || sign == "*" || sign == "/") && at[next + 1] == "=");
}

// A function that takes a copy of its agent, and changes that, compiles and does nothing.
bool ChangesOnlyACopy(Cursor at, const StateSchema& schema) {
  const std::size_t type = at[2] == "in" ? 3 : 2;
  if (at[1] != "(" || std::ranges::count(schema.sets, at[type], &AgentSet::type) == 0 ||
      at[type + 3] != "{")
    return false;
  const std::string_view agent = at[type + 1];
  for (int depth = 0; !at.done() && !(at[0] == "}" && depth == 1); at.Advance()) {
    depth += static_cast<int>(at[0] == "{") - static_cast<int>(at[0] == "}");
    if (at[0] == agent && Assigns(at)) return true;
  }
  return false;
}

}  // namespace

void CheckGlsl(const Definition& definition) {
  std::map<std::string, Function, std::less<>> changers;
  for (const Function& function : definition.functions) {
    if (function.parameters.starts_with("inout")) changers.emplace(function.name, function);
  }
  for (const auto& [path, text] : definition.files) {
    if (!path.ends_with(".glsl")) continue;
    const std::vector<Token> tokens = Tokens(text);
    for (Cursor at(tokens); !at.done(); at.Advance()) {
      if (const std::string objection = Objection(at); !objection.empty()) {
        throw SourceLine{path, at.line()}.Blame(objection);
      }
      const auto changer = changers.find(at[0]);
      if (changer == changers.end() || !ChangesOnlyACopy(at, definition.schema)) continue;
      throw SourceLine{path, at.line()}.Blame(
          fmt::format("without 'inout', '{}' changes only a copy of its agent; write {}", at[0],
                      changer->second.signature()));
    }
  }
}

}  // namespace throng::model
