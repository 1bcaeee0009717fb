#pragma once

#include <string>

#include "server/base/error.h"
#include "server/manifest/parameters.h"
#include "throng/v1/scene.pb.h"

// Errors about a scene that name the line of its file, if it came from one.
namespace throng::engine {

// "file:line: " for the part of the scene at `path`, or nothing if it is not from a file.
inline std::string OriginOf(const v1::Scene& scene, const std::string& path) {
  const auto origin = scene.origins().find(path);
  return origin == scene.origins().end() ? "" : origin->second + ": ";
}

// Returns what `work` does. An Error from it is blamed on the part of the scene at `path`.
template <typename Work>
auto Blaming(const v1::Scene& scene, const std::string& path, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    const std::string origin = OriginOf(scene, path);
    if (origin.empty()) throw;
    throw Error(error.code(), "{}{}", origin, error.what());
  }
}

// `base.With(changes)`, for the changes at `path`.
inline model::Parameters WithBlame(const model::Parameters& base, const model::Values& changes,
                                   const v1::Scene& scene, const std::string& path) {
  try {
    return base.With(changes);
  } catch (const model::KeyError& error) {
    return Blaming(scene, path + "." + error.key(), [&]() -> model::Parameters { throw error; });
  }
}

}  // namespace throng::engine
