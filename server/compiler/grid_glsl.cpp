#include "server/compiler/grid_glsl.h"

#include <algorithm>

#include "server/manifest/glsl_template.h"
#include "server/manifest/glsl_text.h"
#include "server/manifest/pass_lists.h"

namespace throng::model {

std::string GridsGlsl(const StateSchema& schema) {
  std::string glsl;
  for (std::size_t i = 0; i < schema.grids.size(); ++i) {
    const StateArray& grid = schema.grids[i];
    const bool counters = grid.type == v1::DATA_TYPE_UINT;
    const char* format = counters ? "r32ui" : grid.type == v1::DATA_TYPE_FLOAT ? "r32f" : "rgba32f";
    const char* file = grid.deep ? "deep_grid.glsl" : counters ? "counter_grid.glsl" : "grid.glsl";
    glsl += Filled(file, {{"grid", Marked(grid.name)},
                          {"image", grid.resource},
                          {"number", std::to_string(i) + "u"},
                          {"type", GlslType(grid.type)},
                          {"format", format},
                          {"counters", counters ? "1" : "0"},
                          {"layers", grid.layers() + "u"}});
  }
  return glsl;
}

std::string DownhillGlsl(const Definition& definition) {
  std::string glsl;
  for (const StateArray& grid : definition.schema.grids) {
    const auto fills = [&](const v1::Pass* pass) {
      return pass->primitive() == "distance" && pass->over() == grid.name;
    };
    if (std::ranges::none_of(AllPasses(definition.manifest), fills)) continue;
    glsl += Filled("downhill.glsl", {{"grid", Marked(grid.name)}, {"image", grid.resource}});
  }
  return glsl;
}

}  // namespace throng::model
