// The team primitive: a workgroup for each entry of a table. See shaders/lib/team.glsl.

#include "server/passes/pass.h"

namespace throng::engine {
namespace {

class Team : public Pass {
 public:
  explicit Team(const PassSource& source)
      : function_(source.declared.function()),
        table_(GetNamed(source.compiler.schema().tables, source.declared.over(), "table")),
        kernel_(source.Compile("team.comp", {{"TABLE", model::Marked(table_.name)}})) {}

  void Record(const PassContext& context) const override {
    const std::uint64_t words = context.state.buffer(table_.resource).size() / 4;
    context.commands.Label(function_);
    context.Dispatch(kernel_, gpu::Folded(words / model::StoredComponentCount(table_.type)));
  }

 private:
  std::string function_;
  const model::StateArray& table_;
  gpu::Kernel kernel_;
};

void CheckTeam(const v1::Manifest& manifest, const v1::Pass& pass, bool drawing) {
  model::Require(!drawing, "a draw pass cannot have a team");
  model::Require(pass.radius().empty(), "this primitive takes no 'radius'");
  GetNamed(manifest.model().tables(), pass.over(), "table");
}

}  // namespace

Primitive TeamPrimitive() {
  return {{.name = "team",
           .function = {"void", "uint index"},
           .check = CheckTeam,
           .rules_library = "lib/team.glsl"},
          Make<Team>};
}

}  // namespace throng::engine
