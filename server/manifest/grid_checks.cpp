#include "server/manifest/grid_checks.h"

#include "server/base/error.h"
#include "server/base/name_lookup.h"
#include "server/manifest/requirements.h"

namespace throng::model {

void CheckGrid(const v1::Model& model, const v1::Grid& grid) {
  const bool counters = grid.type() == v1::DATA_TYPE_UINT;
  Require(counters || grid.type() == v1::DATA_TYPE_FLOAT || grid.type() == v1::DATA_TYPE_VEC4,
          "a grid's 'type' must be float, vec4 or uint");
  Require(!grid.per() || (counters && grid.per() == v1::PER_SPECIES),
          "only a grid of uint can have a layer per species");
  CheckPer(model, grid.per());
  const bool deep = grid.size_size() == 3 && model.dimensions() == 3;
  Require(grid.size_size() == 2 || deep, "a grid needs 2 sizes, or in a 3D world 2 or 3");
  Require(!deep || !grid.per(), "a 3D grid cannot have a layer per species");
  for (const std::string& size : grid.size()) CheckSize(model, size);
  CheckSwitch(model, "when", grid.when(), grid.role() == v1::ROLE_DISPLAY);
}

const v1::Grid& FlatGrid(const v1::Model& model, const std::string& name,
                         std::string_view primitive) {
  const v1::Grid& grid = GetNamed(model.grids(), name, "grid");
  if (grid.size_size() == 2) return grid;
  throw Invalid("{} works only on 2D grids, but '{}' has three sizes", primitive, name);
}

}  // namespace throng::model
