#pragma once

#include <filesystem>

#include "server/manifest/definition.h"
#include "throng/v1/scene.pb.h"

// Models that are not built in.
namespace throng::model {

// Returns the source with its `raw_files` decoded into `files`, which is all that the rest of the
// server looks at.
v1::ModelSource DecodeSource(v1::ModelSource source);

// Like LoadModel, but trusts neither the files' names, their sizes nor their text.
Definition LoadSource(const v1::ModelSource& source, Primitives primitives);

// Reads and decodes model.toml and every .glsl file below a folder of the server's, but for hidden
// ones.
v1::ModelSource ReadSource(const std::filesystem::path& folder);

}  // namespace throng::model
