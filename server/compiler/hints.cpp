#include "server/compiler/hints.h"

#include <algorithm>
#include <set>

#include "server/base/name_lookup.h"
#include "server/compiler/kind_hints.h"
#include "server/compiler/link_hints.h"
#include "server/manifest/glsl_text.h"

namespace throng::model {
namespace {

std::vector<std::string> FieldsOf(const google::protobuf::RepeatedPtrField<v1::AgentKind>& kinds) {
  std::vector<std::string> names;
  for (const v1::AgentKind& kind : kinds) {
    for (const v1::Field& field : kind.fields()) {
      if (std::ranges::count(names, field.name()) == 0) names.push_back(field.name());
    }
  }
  return names;
}

// What a model's text holds, and what it can use of Throng's.
class Adviser {
 public:
  Adviser(const Definition& definition, const Translation& translation, const Complaint& complaint)
      : definition_(definition),
        model_(definition.description()),
        prelude_(translation.generated.at("declarations.glsl")),
        complaint_(complaint),
        name_(complaint.token) {
    const auto file = definition.files.find(complaint.place.file);
    if (file != definition.files.end()) tokens_ = Tokens(file->second);
  }

  Error Advise() const {
    if (complaint_.Says("syntax error")) return Syntax();
    return complaint_.place.Blame(Advice());
  }

 private:
  std::string Advice() const {
    const auto says = [&](std::string_view words) { return complaint_.Says(words); };
    if (says("no such file")) {
      return "there is no such file in the model's folder or in Throng's lib/, and nothing else "
             "can be included";
    }
    if (says("Reserved word")) return Reserved(name_);
    if (says("undeclared identifier")) return Undeclared();
    if (says("no such field in structure")) return NoMember();
    if (says("no matching overloaded function")) return NoFunction();
    if (says("cannot convert from") || says("function's return type")) {
      return complaint_.text +
             "; convert it with a constructor, such as float(x), uint(x) or vec2(x)";
    }
    if (says("can't modify a uniform"))
      return "parameters cannot be changed from GLSL; keep what changes in a field or a table";
    if (says("readonly") && !drawing() && std::ranges::count(tokens_, "stats", &Token::text) > 0)
      return "stats cannot be changed from GLSL; keep what changes in a field or a table";
    if (says("readonly")) return "drawing cannot change the state; do that in rules.glsl";
    if (says("redefinition") || says("already has a body") || says("overloaded functions must")) {
      return fmt::format("'{}' is defined already; choose another name",
                         says("overloaded") ? FunctionOnLine() : name_);
    }
    return complaint_.Quote();
  }

  static std::string Reserved(std::string_view word) {
    return fmt::format("'{}' is a word that GLSL reserves; choose another name", word);
  }

  Error Syntax() const {
    const SourceLine& place = complaint_.place;
    for (const Token& token : tokens_) {
      if (token.line != place.line) continue;
      const std::string needs = NeedsOfManifest(token.text);
      if (!needs.empty()) return place.Blame(needs);
    }
    for (std::size_t i = 1; i + 1 < tokens_.size(); ++i) {
      const std::string_view next = tokens_[i + 1].text;
      const bool declared = tokens_[i - 1].is_name() && tokens_[i - 1].text != "return" &&
                            (next == "=" || next == ";" || next == "," || next == ")");
      if (tokens_[i].line == place.line && declared && IsReserved(tokens_[i].text)) {
        return place.Blame(Reserved(tokens_[i].text));
      }
    }
    // The compiler complains of the first word of the next statement.
    const auto first = std::ranges::find(tokens_, place.line, &Token::line);
    if (first != tokens_.begin() && first != tokens_.end() &&
        (first->is_name() || first->text == "}")) {
      const Token& last = *std::prev(first);
      const bool ends_a_value =
          last.text.find_first_of(";{},(=+-*/?:&|<>\"") == std::string_view::npos;
      if (ends_a_value && complaint_.Says("SEMICOLON")) {
        return SourceLine{place.file, last.line}.Blame("a ';' is missing at the end of this line");
      }
    }
    return place.Blame(complaint_.Quote());
  }

  std::string Undeclared() const {
    if (name_ == "look" && !drawing()) {
      return "only draw.glsl can use 'look', so that the picture's settings never change a result";
    }
    if (const v1::Parameter* parameter = FindNamed(model_.parameters(), name_))
      return Spelling(*parameter);
    if (std::ranges::count(FieldsOf(model_.kinds()), name_) > 0) {
      return fmt::format("'{0}' is a field, so it needs its agent, as in agent.{0}", name_);
    }
    for (const Token& token : tokens_) {
      if (token.line != complaint_.place.line) continue;
      if (std::string needs = Needs(token.text); !needs.empty()) return needs;
    }
    return fmt::format("'{}' is not declared{}", name_, Suggestion(KnownNames()));
  }

  std::string NoMember() const {
    const std::string_view owner = OwnerOfName();
    if (const LinkSet* set = LinksOfVariable(definition_, tokens_, owner, complaint_.place.line)) {
      std::vector<std::string> members = NamesOf(set->fields);
      if (set->one_kind()) members.emplace_back("other");
      members.emplace_back("outgoing");
      return fmt::format("'{}' has no member '{}'; it has {}", owner, name_, Listed(members));
    }
    if (owner == "stats") return UnknownName("stat", name_, NamesOf(model_.stats()));
    if (owner != "params" && owner != "look") {
      std::vector<std::string> fields = FieldsOf(model_.kinds());
      for (const v1::AgentKind& kind : model_.kinds()) {
        if (model_.kinds_size() == 1 || !FindNamed(kind.fields(), name_)) continue;
        return fmt::format("'{}' has no member '{}'; {} have one", owner, name_, kind.name());
      }
      fields.emplace_back("id");
      if (owner == "other") fields.insert(fields.end(), {"offset", "distance"});
      const std::string hint = Suggestion(fields);
      return fmt::format("'{}' has no member '{}'{}", owner, name_,
                         hint.empty() ? "; an agent has " + Listed(fields) : hint);
    }
    if (const v1::Parameter* parameter = FindNamed(model_.parameters(), name_))
      return Spelling(*parameter);
    return UnknownName("parameter", name_, NamesOf(model_.parameters()));
  }

  std::string NoFunction() const {
    if (std::string needs = Needs(name_); !needs.empty()) return needs;
    const auto own = FindFunction(definition_.files, name_);
    if (own && own->file == complaint_.place.file && own->line > complaint_.place.line) {
      return fmt::format("'{}' is defined only on line {}; move it above this call", name_,
                         own->line);
    }
    if (own)
      return fmt::format("the arguments do not fit '{}' as {}:{} defines it", name_, own->file,
                         own->line);
    const Files prelude = {{"prelude.glsl", prelude_}};
    for (const Files* files : {&prelude, &Library()}) {
      const auto place = FindFunction(*files, name_);
      if (!place) continue;
      const std::string_view line = LineOf(files->at(place->file), place->line);
      const std::string_view signature = line.substr(0, line.find(')') + 1);
      if (files == &prelude || IncludedAlready(place->file)) {
        return fmt::format("the arguments do not fit {}", signature);
      }
      return fmt::format("{} needs #include \"{}\" and arguments that fit", signature, place->file);
    }
    return fmt::format("there is no function '{}' that takes these arguments{}", name_,
                       Suggestion(KnownNames()));
  }

  std::string NeedsOfManifest(std::string_view word) const {
    const std::string needs =
        NeedsOfLinks(definition_, drawing() ? ShaderKind::kDraw : ShaderKind::kRules, word);
    return needs.empty() ? NeedsOfKinds(definition_, prelude_, word) : needs;
  }

  // What the manifest or this kind of shader lacks for a name of the library to exist. Empty if
  // nothing.
  std::string Needs(std::string_view word) const {
    if (std::string needs = NeedsOfManifest(word); !needs.empty()) return needs;
    if (word == "for_each_neighbor") return "Throng spells it for_each_neighbour";
    if (word == "for_each_neighbour" && !IncludedAlready("lib/neighbours.glsl")) {
      return "for_each_neighbour needs a step pass with primitive = \"neighbours\" and a radius in "
             "model.toml";
    }
    if (word == "for_each_nearest" && !IncludedAlready("lib/nearest.glsl")) {
      return "for_each_nearest needs a step pass with primitive = \"nearest\" and a count in "
             "model.toml";
    }
    if ((word == "die" || word == "spawn") && !IncludedAlready("lib/births.glsl")) {
      return fmt::format("{}() works in rules.glsl, once model.toml gives a 'capacity'", word);
    }
    if (word.starts_with("draw_") && !IncludedAlready("lib/shapes.glsl") &&
        FindFunction(Library(), word)) {
      return fmt::format("{}() works in draw.glsl, in a draw pass with primitive = \"splat\"",
                         word);
    }
    return {};
  }

  std::string Spelling(const v1::Parameter& parameter) const {
    if (parameter.kind() != v1::Parameter::KIND_LOOK) return fmt::format("write params.{}", name_);
    if (drawing()) return fmt::format("write look.{}", name_);
    return fmt::format("'{}' is a look parameter, which only draw.glsl can use", name_);
  }

  std::string Suggestion(const std::vector<std::string>& names) const {
    const std::string nearest = NearestName(name_, names);
    return nearest.empty() ? "" : fmt::format("; did you mean '{}'?", nearest);
  }

  // The model's own names and the functions that it can call.
  std::vector<std::string> KnownNames() const {
    constexpr std::size_t kMost = 5000;
    std::set<std::string> names = {"params", "normalize",  "length", "distance",
                                   "clamp",  "smoothstep", "sqrt"};
    const auto add = [&](const std::vector<Token>& tokens, bool functions_only) {
      for (std::size_t i = 1; i + 1 < tokens.size() && names.size() < kMost; ++i) {
        const bool declared = tokens[i].is_name() && tokens[i - 1].is_name();
        if (declared && (!functions_only || tokens[i + 1].text == "("))
          names.emplace(tokens[i].text);
      }
    };
    add(tokens_, false);
    add(Tokens(prelude_), true);
    for (const auto& [path, text] : Library()) add(Tokens(text), true);
    names.erase(name_);
    return {names.begin(), names.end()};
  }

  std::string_view OwnerOfName() const {
    for (std::size_t i = 2; i < tokens_.size(); ++i) {
      if (tokens_[i].line == complaint_.place.line && tokens_[i].text == name_ &&
          tokens_[i - 1].text == ".") {
        return tokens_[i - 2].text;
      }
    }
    return "it";
  }

  std::string FunctionOnLine() const {
    for (std::size_t i = 1; i < tokens_.size(); ++i) {
      if (tokens_[i].line == complaint_.place.line && tokens_[i].text == "(")
        return std::string(tokens_[i - 1].text);
    }
    return name_;
  }

  bool drawing() const { return prelude_.starts_with("#define DRAWING"); }

  bool IncludedAlready(const std::string& file) const {
    const auto includes = [&](const std::string& text) {
      return text.find('"' + file + '"') != std::string::npos;
    };
    return includes(prelude_) || includes(Library().at("lib/core.glsl")) ||
           (drawing() && includes(Library().at("lib/picture.glsl")));
  }

  static const Files& Library() {
    static const Files library(EmbeddedFiles().lower_bound("lib/"),
                               EmbeddedFiles().lower_bound("lib0"));
    return library;
  }

  const Definition& definition_;
  const v1::Model& model_;
  const std::string& prelude_;
  const Complaint& complaint_;
  const std::string& name_;
  std::vector<Token> tokens_;
};

}  // namespace

Error Explain(const Definition& definition, const Translation& translation,
              const Complaint& complaint) {
  return Adviser(definition, translation, complaint).Advise();
}

std::string NameIsTaken(std::string_view name) {
  if (name == "length") return "GLSL keeps the member 'length' for arrays; choose another name";
  return fmt::format(
      "the name '{}' is in use, by Throng's library or elsewhere in the model; choose another",
      name);
}

}  // namespace throng::model
