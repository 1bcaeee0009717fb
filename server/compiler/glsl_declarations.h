#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "server/manifest/model_files.h"

// What GLSL declares, as far as that shows before any macro is expanded.
namespace throng::model {

struct Declaration {
  enum class Kind {
    kMacro,
    // A macro that is defined only if it is not yet.
    kFallbackMacro,
    kFunction,
    // A struct or a block.
    kType,
    kGlobal,
    // Also a function's parameter, or a struct's member.
    kLocal
  };

  Kind kind;
  std::string name;
  // For a function: its parameters' types, which tell it from others of its name.
  std::string parameter_types;
};

std::vector<Declaration> DeclarationsIn(std::string_view text, std::uint32_t dimensions);

// The paths of a file, and of all among the files that it includes, however indirectly.
std::set<std::string> IncludedFrom(const std::string& path, const Files& files);

}  // namespace throng::model
