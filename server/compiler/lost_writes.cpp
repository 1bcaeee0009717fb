#include "server/compiler/lost_writes.h"

#include <algorithm>
#include <set>
#include <span>
#include <string>

#include "server/compiler/link_hints.h"
#include "server/manifest/glsl_text.h"

namespace throng::model {
namespace {

// Reads one function's body for lost writes. Where it is in doubt, it finds none.
class WriteFinder {
 public:
  WriteFinder(const Definition& definition, std::span<const Token> file)
      : definition_(definition), file_(file) {
    for (const AgentSet& set : definition.schema.sets) {
      Note(finders_, "find_" + set.singular);
      if (!set.lattice) continue;
      Note(finders_, "find_" + set.singular + "_at");
      Note(loops_, "for_each_" + set.singular + "_around");
    }
    for (const LinkSet& set : definition.schema.links) {
      for (const char* verb : {"find_", "random_"}) Note(finders_, verb + set.singular);
      for (const char* way : {"", "_from", "_to"}) Note(loops_, "for_each_" + set.singular + way);
    }
  }

  // The variable of the first one, or null.
  const Token* FindIn(std::span<const Token> body) {
    body_ = body;
    std::set<std::string_view> copies;
    for (std::size_t i = 1; i < body.size(); ++i) {
      const std::string_view word = Text(i);
      // The next turn of a loop may read what this one writes.
      if (word == "for" || word == "while" || word == "do" || word.starts_with("for_each_")) {
        copies.clear();
      }
      if (loops_.contains(word)) copies.insert(Text(i + 2));
      if (finders_.contains(word) && Text(i + 1) == "(") {
        const std::string_view filled = Text(Closing(i + 1) - 1);
        if (IsLocal(filled)) copies.insert(filled);
      }
      if (Text(i - 1) == "." || Text(i + 1) != ".") continue;
      if ((copies.contains(word) || IsEndOfLink(i)) && IsAssignedLast(i)) return &body[i];
    }
    return nullptr;
  }

 private:
  using Words = std::set<std::string, std::less<>>;

  void Note(Words& words, const std::string& name) const {
    if (!FindFunction(definition_.files, name)) words.insert(name);
  }

  std::string_view Text(std::size_t i) const { return i < body_.size() ? body_[i].text : ""; }

  // Where the bracket that opens here closes.
  std::size_t Closing(std::size_t i) const {
    for (int depth = 0; i < body_.size(); ++i) {
      if (Text(i) == "(" || Text(i) == "[") ++depth;
      if ((Text(i) == ")" || Text(i) == "]") && --depth == 0) break;
    }
    return i;
  }

  // Whether its first mention declares it.
  bool IsLocal(std::string_view name) const {
    const std::size_t i = std::ranges::find(body_, name, &Token::text) - body_.begin();
    return i > 0 && (Text(i + 1) == ";" || Text(i + 1) == ",") && Text(i - 1) != "return" &&
           (body_[i - 1].is_name() || Text(i - 1) == ",");
  }

  bool IsEndOfLink(std::size_t i) const {
    const std::string_view end = Text(i + 2);
    return (end == "source" || end == "target" || end == "other") && Text(i + 3) == "." &&
           LinksOfVariable(definition_, file_, Text(i), body_[i].line);
  }

  bool IsAssignedLast(std::size_t i) const {
    std::size_t end = i + 1;
    while (Text(end) == "." || Text(end) == "[")
      end = Text(end) == "." ? end + 2 : Closing(end) + 1;
    const auto steps = [&](std::size_t at) {
      return (Text(at) == "+" || Text(at) == "-") && Text(at + 1) == Text(at);
    };
    const bool compound =
        Text(end).find_first_of("+-*/%|&^") != std::string_view::npos && Text(end + 1) == "=";
    const bool plain = Text(end) == "=" && Text(end + 1) != "=";
    if (!plain && !compound && !steps(end) && !(i > 1 && steps(i - 2))) return false;
    const auto rest = body_.subspan(std::min(end, body_.size()));
    return std::ranges::count(std::ranges::find(rest, ";", &Token::text), rest.end(), Text(i),
                              &Token::text) == 0;
  }

  const Definition& definition_;
  std::span<const Token> file_;
  std::span<const Token> body_;
  // The functions that fill their last argument with a copy, and the loops that fill their first.
  Words finders_;
  Words loops_;
};

}  // namespace

void RefuseLostWrites(const Definition& definition) {
  const auto rules = definition.files.find(FileOf(ShaderKind::kRules));
  if (rules == definition.files.end()) return;
  const std::vector<Token> tokens = Tokens(rules->second);
  WriteFinder finder(definition, tokens);
  int depth = 0;
  std::size_t first = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].text == "{" && depth++ == 0) first = i;
    if (tokens[i].text != "}" || --depth != 0) continue;
    const Token* copy = finder.FindIn(std::span(tokens).subspan(first, i - first));
    if (!copy) continue;
    throw SourceLine{rules->first, copy->line}.Blame(
        fmt::format("this changes only a copy in '{}', which is then lost; each agent or link must "
                    "change itself, in a pass of its own, and a claim can tell it to",
                    copy->text));
  }
}

}  // namespace throng::model
