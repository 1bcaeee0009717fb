#pragma once

#include <string>
#include <string_view>

#include "server/compiler/glsl_to_spirv.h"
#include "server/manifest/definition.h"
#include "server/manifest/source_line.h"

namespace throng::model {

// One error of the compiler's.
struct Complaint {
  bool Says(std::string_view words) const { return text.find(words) != std::string::npos; }
  std::string Quote() const { return token.empty() ? text : fmt::format("'{}': {}", token, text); }

  SourceLine place;
  std::string token;
  std::string text;
};

// A complaint about one of the model's own lines, with what its author probably meant.
Error Explain(const Definition& definition, const Translation& translation,
              const Complaint& complaint);

std::string NameIsTaken(std::string_view name);

}  // namespace throng::model
