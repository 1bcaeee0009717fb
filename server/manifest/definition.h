#pragma once

#include <string>

#include "server/manifest/files.h"
#include "throng/v1/manifest.pb.h"

namespace throng::model {

// A model as its folder defines it.
struct Definition {
  v1::Manifest manifest;
  Files files;

  const v1::Model& description() const { return manifest.model(); }
};

// Whether any start, step or draw pass uses the primitive.
bool Uses(const v1::Manifest& manifest, v1::Pass::Primitive primitive);

// Whether agents move about in storage. If not, they are always in id order.
bool ReordersAgents(const v1::Manifest& manifest);

std::string GlslType(v1::DataType type);
// The number of 32-bit components in a value, and how many it takes up in a buffer.
int ComponentCount(v1::DataType type);
int StoredComponentCount(v1::DataType type);

}  // namespace throng::model
