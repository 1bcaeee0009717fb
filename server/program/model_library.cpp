#include "server/program/model_library.h"

#include <algorithm>
#include <set>
#include <system_error>
#include <utility>

#include "server/base/error.h"
#include "server/base/log.h"
#include "server/base/name_lookup.h"
#include "server/manifest/load_model.h"
#include "server/passes/primitives.h"
#include "server/program/scene_errors.h"
#include "server/sandbox/untrusted_source.h"

namespace throng::engine {
namespace {

namespace fs = std::filesystem;

// Enough for the models of a few sweeps at once. A simulation holds its own besides.
constexpr std::size_t kMostUploadsKept = 8;

}  // namespace

ModelLibrary::ModelLibrary(const gpu::Device& device, const Limits& limits,
                           const ModelSupply& supply)
    : device_(device), limits_(limits), accepts_uploads_(supply.uploads) {
  for (auto& [name, files] : model::BuiltInModelFolders()) {
    entries_.emplace_back().definition = model::LoadModel(name, std::move(files), Primitives());
  }
  if (supply.folder.empty()) return;
  std::error_code error;
  const std::set<fs::path> folders(fs::directory_iterator(supply.folder, error),
                                   fs::directory_iterator());
  if (error)
    throw Invalid("cannot read the models in {}: {}", supply.folder.string(), error.message());
  if (fs::exists(supply.folder / "model.toml", error)) AddFolder(fs::canonical(supply.folder));
  for (const fs::path& folder : folders) {
    if (fs::exists(folder / "model.toml", error)) AddFolder(folder);
  }
}

void ModelLibrary::AddFolder(const fs::path& folder) {
  try {
    model::Definition definition = model::LoadSource(model::ReadSource(folder), Primitives());
    if (FindNamed(entries_, definition.description().name()))
      throw Invalid("another model has its name");
    definition.manifest.set_featured(false);
    Entry& entry = entries_.emplace_back();
    entry.definition = std::move(definition);
    entry.trust = model::TrustLevel::kGuarded;
  } catch (const std::exception& failure) {
    log::Error("the model in {} is left out: {}", folder.string(), failure.what());
  }
}

std::vector<const v1::Model*> ModelLibrary::models() const {
  std::vector<const v1::Model*> models;
  models.reserve(entries_.size());
  for (const Entry& entry : entries_) models.push_back(&entry.definition.description());
  std::ranges::sort(models, {}, [&](const v1::Model* model) {
    return std::pair(!Find(model->name()).definition.manifest.featured(), model->name());
  });
  return models;
}

const v1::Model& ModelLibrary::model(std::string_view name) const {
  return Find(name).definition.description();
}

v1::ModelSource ModelLibrary::SourceOf(std::string_view name) const {
  const Entry& entry = Find(name);
  v1::ModelSource source;
  source.set_name(entry.name());
  for (const auto& [path, text] : entry.definition.files) (*source.mutable_files())[path] = text;
  return source;
}

std::shared_ptr<const Program> ModelLibrary::Compile(std::string_view name) const {
  return ProgramOf(Find(name));
}

std::shared_ptr<const Program> ModelLibrary::Compile(const v1::Scene& scene, bool checked) const {
  if (scene.has_source()) return Compile(scene.source(), checked);
  return Blaming(scene, "model", [&] { return Compile(scene.model()); });
}

std::shared_ptr<const Program> ModelLibrary::Compile(const v1::ModelSource& source,
                                                     bool checked) const {
  return ProgramOf(
      *Remember(Load(source), checked ? model::TrustLevel::kChecked : model::TrustLevel::kGuarded));
}

model::Definition ModelLibrary::Load(const v1::ModelSource& source) const {
  if (!accepts_uploads_) {
    throw Error(Error::Code::kDenied,
                "the model {} is code, which this server runs only if it is started with "
                "--allow-model-upload; its operator can also offer the model with --models",
                Quoted(source.name()));
  }
  return model::LoadSource(source, Primitives());
}

const ModelLibrary::Entry& ModelLibrary::Find(std::string_view name) const {
  if (const Entry* entry = FindNamed(entries_, name)) return *entry;
  throw Error(Error::Code::kNotFound, "{}", UnknownName("model", name, NamesOf(entries_)));
}

std::shared_ptr<const ModelLibrary::Entry> ModelLibrary::Remember(model::Definition definition,
                                                                  model::TrustLevel trust) const {
  const std::scoped_lock lock(uploads_mutex_);
  const auto known = std::ranges::find_if(uploads_, [&](const auto& entry) {
    return entry->trust == trust && entry->name() == definition.description().name() &&
           entry->definition.files == definition.files;
  });
  if (known != uploads_.end()) {
    uploads_.splice(uploads_.begin(), uploads_, known);
  } else {
    const auto entry = std::make_shared<Entry>();
    entry->definition = std::move(definition);
    entry->trust = trust;
    uploads_.push_front(entry);
    if (uploads_.size() > kMostUploadsKept) uploads_.pop_back();
  }
  return uploads_.front();
}

std::shared_ptr<const Program> ModelLibrary::ProgramOf(const Entry& entry) const {
  const std::scoped_lock lock(entry.mutex);
  if (!entry.program)
    entry.program = std::make_shared<Program>(device_, entry.definition, limits_, entry.trust);
  return entry.program;
}

}  // namespace throng::engine
