#include "server/engine/library.h"

#include "server/base/error.h"
#include "server/base/names.h"
#include "server/engine/origins.h"

namespace throng::engine {

Library::Library(const gpu::Device& device, const Limits& limits)
    : device_(device), limits_(limits) {
  for (auto& [name, files] : model::BuiltInModelFolders()) {
    model::Definition definition = model::LoadModel(name, std::move(files));
    Entry& entry =
        definition.manifest.featured() ? entries_.emplace_front() : entries_.emplace_back();
    entry.definition = std::move(definition);
  }
}

std::vector<const v1::Model*> Library::models() const {
  std::vector<const v1::Model*> models;
  models.reserve(entries_.size());
  for (const Entry& entry : entries_) models.push_back(&entry.definition.description());
  return models;
}

const v1::Model& Library::model(std::string_view name) const {
  return Find(name).definition.description();
}

std::shared_ptr<const Program> Library::Compile(std::string_view name) const {
  const Entry& entry = Find(name);
  const std::scoped_lock lock(entry.mutex);
  if (!entry.program) entry.program = std::make_shared<Program>(device_, entry.definition, limits_);
  return entry.program;
}

std::shared_ptr<const Program> Library::Compile(const v1::Scene& scene) const {
  if (scene.has_source()) throw Invalid("this server runs only the models that it has built in");
  return Blaming(scene, "model", [&] { return Compile(scene.model()); });
}

const Library::Entry& Library::Find(std::string_view name) const {
  if (const Entry* entry = FindNamed(entries_, name)) return *entry;
  throw Error(Error::Code::kNotFound, "{}", UnknownName("model", name, NamesOf(entries_)));
}

}  // namespace throng::engine
