#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/core/pass_context.h"
#include "server/manifest/state_schema.h"

namespace throng::engine {

// What a reduction visits: agents, links, a grid or a table. With none of them it runs once.
struct Items {
  // By a stat's `over`.
  static Items Named(const model::StateSchema& schema, const std::string& over);

  std::string name() const;
  // GLSL for their number, and statements that load the one numbered `item` as `agent` or `link`,
  // or find its `texel`. Those may return, if that number stands for no item.
  std::string CountGlsl() const;
  std::string LoadGlsl() const;
  // What a stat's function gets for it. `layer` is for a 2D grid of uint.
  std::string ValueGlsl(int layer = 0) const;
  // At least their number, which is all that a dispatch needs.
  std::uint64_t Room(const PassContext& context) const;

  const model::AgentSet* set = nullptr;
  const model::StateArray* array = nullptr;
  const model::LinkSet* links = nullptr;
  // Whether a link has only the ids of its agents, which needs no roster.
  bool bare = false;
};

// One term of the state hash: a sum over the items, of a hash of these values.
struct HashedItems {
  Items items;
  std::vector<std::string> values;
  // A bool parameter without which it is left out.
  std::string when;
};

std::vector<HashedItems> HashedState(const model::StateSchema& schema);

}  // namespace throng::engine
