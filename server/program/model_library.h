#pragma once

#include <deque>
#include <filesystem>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "server/program/program.h"
#include "throng/v1/scene.pb.h"

namespace throng::engine {

// Where models come from, besides those that are built in.
struct ModelSupply {
  // If not empty, each of its folders that has a model.toml is offered by its name.
  std::filesystem::path folder;
  // Whether clients and checkpoints may bring their own.
  bool uploads = false;
};

// The models that a server offers. Any thread may use it.
class ModelLibrary {
 public:
  // Throws Error if the supply's folder cannot be read. A broken model in it is logged and left
  // out.
  explicit ModelLibrary(const gpu::Device& device, const Limits& limits = {},
                        const ModelSupply& supply = {});

  // The featured one first, then by name.
  std::vector<const v1::Model*> models() const;
  bool accepts_uploads() const { return accepts_uploads_; }

  // These throw Error for an unknown name.
  const v1::Model& model(std::string_view name) const;
  v1::ModelSource SourceOf(std::string_view name) const;

  // Reads a model that a client brings, without compiling it.
  model::Definition Load(const v1::ModelSource& source) const;

  // The first call for a model takes a while, and later ones share its result.
  std::shared_ptr<const Program> Compile(std::string_view name) const;
  std::shared_ptr<const Program> Compile(const v1::Scene& scene, bool checked = false) const;
  std::shared_ptr<const Program> Compile(const v1::ModelSource& source, bool checked) const;

 private:
  struct Entry {
    const std::string& name() const { return definition.description().name(); }

    model::Definition definition;
    model::TrustLevel trust = model::TrustLevel::kTrusted;
    mutable std::mutex mutex;
    mutable std::shared_ptr<const Program> program;
  };

  void AddFolder(const std::filesystem::path& folder);
  const Entry& Find(std::string_view name) const;
  std::shared_ptr<const Entry> Remember(model::Definition definition,
                                        model::TrustLevel trust) const;
  std::shared_ptr<const Program> ProgramOf(const Entry& entry) const;

  const gpu::Device& device_;
  Limits limits_;
  bool accepts_uploads_;
  std::deque<Entry> entries_;
  mutable std::mutex uploads_mutex_;
  // The latest first.
  mutable std::list<std::shared_ptr<const Entry>> uploads_;
};

}  // namespace throng::engine
