#include "server/compiler/diagnosis.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "server/base/name_lookup.h"
#include "server/base/strings.h"
#include "server/compiler/hints.h"
#include "server/manifest/functions.h"
#include "server/manifest/glsl_text.h"

namespace throng::model {
namespace {

constexpr std::size_t kLongestComplaint = 400;

// glslang's types are full of qualifiers that nobody wrote.
std::string InPlainTerms(std::string text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 22> kReplacements = {
      {{" temp ", " "},
       {" const ", " "},
       {" global ", " "},
       {" highp ", " "},
       {" uniform ", " "},
       {" in highp", ""},
       {"' in ", "' "},
       {"' inout ", "' "},
       {"2-component vector of float", "vec2"},
       {"3-component vector of float", "vec3"},
       {"4-component vector of float", "vec4"},
       {"2-component vector of int", "ivec2"},
       {"3-component vector of int", "ivec3"},
       {"2-component vector of uint", "uvec2"},
       {"3-component vector of uint", "uvec3"},
       {"4-component vector of uint", "uvec4"},
       {"from ' ", "from '"},
       {"to ' ", "to '"},
       {"type ' ", "type '"},
       {" (or there is no acceptable conversion)", ""},
       {"  ", " "},
       {" ,", ","}}};
  for (std::size_t at = 0; (at = text.find("layout(")) != std::string::npos;) {
    text.erase(at, std::min(text.find(')', at), text.size()) + 1 - at);
  }
  for (const auto& [from, to] : kReplacements) {
    for (std::size_t at = 0; (at = text.find(from)) != std::string::npos;)
      text.replace(at, from.size(), to);
  }
  // Statuses must be valid UTF-8, and glslang quotes single bytes.
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return std::string(Trimmed(text).substr(0, kLongestComplaint));
}

// Reads "FILE:LINE: error: 'TOKEN' : TEXT".
std::optional<Complaint> FirstComplaint(std::string_view errors) {
  constexpr std::string_view kError = ": error: ";
  const std::string_view first = errors.substr(0, errors.find('\n'));
  const std::size_t error = first.find(kError);
  const std::size_t colon = first.find(':');
  if (error == std::string_view::npos || colon >= error) return std::nullopt;
  const auto line = ParseNumber(first.substr(colon + 1, error - colon - 1));
  if (!line) return std::nullopt;

  Complaint complaint{{std::string(first.substr(0, colon)), static_cast<int>(*line)}};
  std::string_view rest = first.substr(error + kError.size());
  if (const std::size_t end = rest.find("' : ");
      rest.starts_with('\'') && end != std::string_view::npos) {
    complaint.token = InPlainTerms(std::string(rest.substr(1, std::max<std::size_t>(end, 1) - 1)));
    rest.remove_prefix(end + 4);
  }
  complaint.text = InPlainTerms(std::string(rest));
  return complaint;
}

// The compiler notices a missing brace only much later, often in the engine's code.
std::optional<Error> UnclosedBrace(const Files& files) {
  for (const auto& [path, text] : files) {
    if (!path.ends_with(".glsl") || text.find("#if") != std::string::npos) continue;
    std::vector<int> open;
    for (const Token& token : Tokens(text)) {
      if (token.text == "{") open.push_back(token.line);
      if (token.text != "}") continue;
      if (open.empty()) return SourceLine{path, token.line}.Blame("this '}' closes nothing");
      open.pop_back();
    }
    if (!open.empty()) {
      return SourceLine{path, open.back()}.Blame("a '}' is missing in the block that opens here");
    }
  }
  return std::nullopt;
}

std::vector<std::string> FunctionsDefinedIn(const Files& files) {
  std::set<std::string> names;
  for (const auto& [path, text] : files) {
    const std::vector<Token> tokens = Tokens(path.ends_with(".glsl") ? text : std::string_view());
    for (std::size_t i = 2; i < tokens.size(); ++i) {
      if (tokens[i].text == "(" && tokens[i - 1].is_name() && tokens[i - 2].is_name() &&
          tokens[i - 2].text != "return" && tokens[i - 2].text != "else") {
        names.emplace(tokens[i - 1].text);
      }
    }
  }
  return {names.begin(), names.end()};
}

Error BlameFunction(const Definition& definition, const Function& function) {
  const Files& files = definition.files;
  const std::string other =
      FileOf(function.kind == ShaderKind::kDraw ? ShaderKind::kRules : ShaderKind::kDraw);
  if (const auto place = FindFunction(files, function.name)) {
    return place->Blame(
        place->file == other
            ? fmt::format("'{}' belongs in {}", function.name, FileOf(function.kind))
            : fmt::format("Throng calls this function as {}", function.signature()));
  }
  const std::string similar = NearestName(function.name, FunctionsDefinedIn(files));
  return FindInManifest(files, function.declared_as)
      .value_or(SourceLine{"model.toml"})
      .Blame(fmt::format("{} needs the function {}{}", FileOf(function.kind), function.signature(),
                         similar.empty() ? "" : fmt::format("; it has '{}'", similar)));
}

// The names on a line of Throng's own, with the engine's macros expanded.
std::vector<std::string> NamesAt(const SourceLine& place, const Translation& translation) {
  const std::string file = place.file.substr(kOwnPrefix.size());
  const Files& files =
      translation.generated.contains(file) ? translation.generated : EmbeddedFiles();
  std::vector<std::string> names;
  if (!files.contains(file)) return names;
  for (const Token& token : Tokens(LineOf(files.at(file), place.line))) {
    const auto macro = translation.macros.find(std::string(token.text));
    if (token.is_name())
      names.emplace_back(macro == translation.macros.end() ? token.text : macro->second);
  }
  return names;
}

// Throng's own code is sound, so the model gave it a wrong function, or took one of its names.
Error BlameModel(const Definition& definition, const Translation& translation,
                 const Complaint& complaint) {
  const Files& files = definition.files;
  std::vector<std::string> names = NamesAt(complaint.place, translation);
  const bool clash =
      !complaint.Says("no matching overloaded") &&
      (complaint.Says("redefinition") || complaint.Says("already") || complaint.Says("duplicate") ||
       complaint.Says("overloaded functions must") || complaint.Says("redeclar"));
  // Several kinds may have a function of one name.
  const auto kind = ParseAs<std::size_t>(translation.macros.at("KIND_"));
  const std::vector<AgentSet>& sets = definition.schema.sets;
  const std::string type = kind < sets.size() ? sets[kind.value_or(0)].type() + " " : "";
  const Function* blamed = nullptr;
  for (const Function& function : definition.functions) {
    if (clash || std::ranges::count(names, function.name) == 0) continue;
    const bool for_kind = !type.empty() && function.parameters.find(type) != std::string::npos;
    if (!blamed || (for_kind && blamed->name == function.name)) blamed = &function;
  }
  if (blamed) return BlameFunction(definition, *blamed);
  names.insert(names.begin(), complaint.token);
  for (const std::string& name : names) {
    if (name.empty() || IsReserved(name)) continue;
    auto place = FindInManifest(files, name);
    if (!place) place = FindFunction(files, name);
    if (place) return place->Blame(NameIsTaken(name));
  }
  for (const auto& [path, text] : files) {
    for (const Token& token : Tokens(text)) {
      if (token.is_name() && token.text == complaint.token) {
        return SourceLine{path, token.line}.Blame(NameIsTaken(complaint.token));
      }
    }
  }
  return SourceLine{"model.toml"}.Blame(fmt::format(
      "the model upsets Throng's own code at {}; look for a name that both use, or an "
      "unfinished last line",
      SourceLine{complaint.place.file.substr(kOwnPrefix.size()), complaint.place.line}.Say(
          complaint.Quote())));
}

}  // namespace

Error Diagnose(const Definition& definition, const Translation& translation,
               const std::string& errors) {
  const std::optional<Complaint> complaint = FirstComplaint(errors);
  if (!complaint) {
    const auto function = translation.macros.find("FUNCTION");
    const std::string reason = InPlainTerms(errors.substr(0, errors.find('\n')));
    if (function == translation.macros.end()) {
      return SourceLine{"rules.glsl"}.Blame("the model cannot run, because " + reason);
    }
    return PlaceOfFunction(definition, function->second)
        .Blame(fmt::format("'{}' cannot run, because {}", function->second, reason));
  }
  const bool in_own_code = complaint->place.file.starts_with(kOwnPrefix);
  if (in_own_code || complaint->Says("syntax error")) {
    if (const auto brace = UnclosedBrace(definition.files)) return *brace;
  }
  if (in_own_code) return BlameModel(definition, translation, *complaint);
  return Explain(definition, translation, *complaint);
}

SourceLine PlaceOfFunction(const Definition& definition, const std::string& name,
                           const AgentSet* set) {
  if (const auto place = FindFunction(definition.files, name, set ? set->type() : ""))
    return *place;
  if (const auto place = FindFunction(definition.files, name)) return *place;
  return FindInManifest(definition.files, name).value_or(SourceLine{"model.toml"});
}

}  // namespace throng::model
