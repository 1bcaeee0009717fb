#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "server/simulation/input_file.h"
#include "throng/v1/ensemble.pb.h"

namespace throng::ensemble {

// The runs that a client asks for, and the files that they read.
class RunList {
 public:
  // Throws Error past the limit.
  void Add(const v1::EnsembleRun& run);
  void Add(const v1::EnsembleFile& piece);
  // Once all have been added. Throws Error if the scene or a run names a file that is missing.
  void CheckFiles(const v1::Scene& scene) const;

  std::size_t size() const { return runs_.size(); }
  v1::EnsembleRun operator[](std::size_t number) const;

  // The file that the scene names for this input. Throws Error if it cannot be read.
  const engine::InputFile& Parse(const engine::Program& program, const v1::Scene& scene,
                                 const std::string& input);

 private:
  // Serialised, which takes a fraction of the memory.
  std::vector<std::string> runs_;
  // By path.
  std::map<std::string, v1::EnsembleFile> files_;
  // The latest few, by input and path.
  std::map<std::pair<std::string, std::string>, engine::InputFile> parsed_;
};

}  // namespace throng::ensemble
