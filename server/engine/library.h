#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "server/engine/program.h"
#include "throng/v1/scene.pb.h"

namespace throng::engine {

// The models that a server offers. Any thread may use it.
class Library {
 public:
  // Loads the built-in models.
  explicit Library(const gpu::Device& device, const Limits& limits = {});

  // The featured one first, then by name.
  std::vector<const v1::Model*> models() const;

  // These throw Error for an unknown name.
  const v1::Model& model(std::string_view name) const;
  // The first call for a model takes a while, and later ones share its result.
  std::shared_ptr<const Program> Compile(std::string_view name) const;
  std::shared_ptr<const Program> Compile(const v1::Scene& scene) const;

 private:
  struct Entry {
    const std::string& name() const { return definition.description().name(); }

    model::Definition definition;
    mutable std::mutex mutex;
    mutable std::shared_ptr<const Program> program;
  };

  const Entry& Find(std::string_view name) const;

  const gpu::Device& device_;
  Limits limits_;
  std::deque<Entry> entries_;
};

}  // namespace throng::engine
