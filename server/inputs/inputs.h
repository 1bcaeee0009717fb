#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "server/formats/checkpoint_file.h"
#include "server/inputs/agent_table.h"
#include "server/inputs/link_list.h"
#include "server/pictures/bitmap.h"
#include "server/program/program.h"
#include "throng/v1/checkpoint.pb.h"

// The pictures, points and numbers that users give for a model's inputs, and the agents and links
// of files. They are kept, so that each reset can lay them over a world of any size.
namespace throng::engine {

struct GivenInput {
  // For agents: how many there are.
  std::size_t rows() const { return file.size() / 4 / source.columns_size(); }

  bool is_points() const { return file.empty() && !links; }
  // What a checkpoint holds of it, besides `source`.
  std::span<const std::byte> contents() const;

  v1::GivenInput source;
  // The picture, and what it shows. Both are empty for points. Agents have their columns in `file`,
  // and numbers their values.
  std::string file;
  formats::Bitmap bitmap;
  // For an edge list.
  std::shared_ptr<const LinkList> links;
  LinkList::Locator locate;
};

// These throw Error.
const v1::Input& GetInput(const v1::Model& model, const std::string& name);
GivenInput DecodeInput(const v1::Input& declared, std::string file, const std::string& file_name);
// The grid or table that an input fills.
const model::StateArray& ArrayFor(const model::StateSchema& schema, const std::string& input);
AgentUpload UploadOf(const GivenInput& agents, const model::AgentSet& set);

// Whether the input is what the model's network joins, so that each point is a source.
bool IsFood(const v1::Model& model, const std::string& input);

// The parameter value that puts an input's grid or table in use, if it needs one.
model::Values SwitchOf(const model::StateSchema& schema, const std::string& input);

// Those of one simulation. Copies share the data.
class Inputs {
 public:
  using ByName = std::map<std::string, std::shared_ptr<const GivenInput>>;

  Inputs() = default;
  // The points that a scene gives in place. Throws Error with the line.
  Inputs(const v1::Model& model, const v1::Scene& scene, const World& world);
  // From a checkpoint whose arrays have been read. Throws Error.
  Inputs(const Program& program, formats::CheckpointReader& reader);

  // Throws Error if a point is outside the world.
  Inputs With(std::shared_ptr<const GivenInput> given, const World& world) const;

  const ByName& all() const { return given_; }
  // Null unless it has been given.
  const GivenInput* Find(const std::string& name) const;
  // The parameter values that put them in use.
  model::Values Switches(const Program& program) const;
  // Those of them that cannot change while the inputs stay: numbers of links, and sizes.
  model::Values Pins(const Program& program) const;
  // The changes, with those pins that would otherwise follow them.
  model::Values Holding(const Program& program, model::Values changes) const;
  // Throws Error unless the edge lists and the numbers have the sizes that these parameters give.
  void CheckSizes(const Program& program, const model::Parameters& parameters) const;
  // Names them in a scene for this world. It cannot name a picture that has no path.
  void AddTo(v1::Scene& scene, const World& world) const;

  // Fills the grids and tables, apart from those that `kept` has in the same shape.
  void Write(const Program& program, const PassContext& context, const Layout& kept = {}) const;

 private:
  ByName given_;
};

}  // namespace throng::engine
