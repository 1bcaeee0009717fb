#include "server/manifest/manifest_checks.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>

#include "server/base/error.h"
#include "server/base/name_lookup.h"
#include "server/manifest/glsl_text.h"
#include "server/manifest/manifest_limits.h"
#include "server/manifest/parameters.h"
#include "server/manifest/state_schema.h"

namespace throng::model {
namespace {

using Parameter = v1::Parameter;

// Names are pasted into GLSL, so this is also what keeps them from being code.
void CheckName(const std::string& name) {
  const bool valid = !name.empty() && name[0] >= 'a' && name[0] <= 'z' && !name.ends_with('_') &&
                     name.find("__") == std::string::npos &&
                     name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == name.npos;
  if (!valid) throw Invalid("the name {} must be lower snake case", Quoted(name));
}

class Checker {
 public:
  Checker(const v1::Manifest& manifest, const Primitives& primitives, const Origins& origins)
      : manifest_(manifest), model_(manifest.model()), primitives_(primitives), origins_(origins) {}

  void CheckAll() {
    Locate(manifest_, [&] { CheckCounts(manifest_); });
    CheckNamed(model_.parameters());
    Locate(manifest_, [&] { CheckModel(); });
    Locate(manifest_.world(), [&] { Check(manifest_.world()); });
    CheckNamed(model_.fields());
    CheckNamed(model_.grids());
    CheckNamed(model_.inputs());
    if (model_.has_network()) Locate(model_.network(), [&] { Check(model_.network()); });
    CheckNamed(model_.tables());
    CheckNamed(manifest_.textures());
    CheckNamed(model_.targets());
    CheckNamed(model_.stats());
    CheckNamed(model_.tools());
    CheckNamed(model_.presets());
    CheckNamed(model_.benchmarks());
    for (const auto* passes : {&manifest_.start(), &manifest_.step(), &manifest_.draw()}) {
      for (const v1::Pass& pass : *passes) {
        Locate(pass, [&] { Check(pass, passes == &manifest_.draw()); });
      }
    }
    for (const v1::Pass& pass : manifest_.bake()) Locate(pass, [&] { CheckBake(pass); });
    CheckGlslNames();
  }

 private:
  template <typename Action>
  void Locate(const google::protobuf::Message& entry, Action action) const {
    try {
      action();
    } catch (const Error& error) {
      const auto origin = origins_.find(&entry);
      throw Invalid("{}: {}", origin == origins_.end() ? "model.toml" : origin->second,
                    error.what());
    }
  }

  template <typename Entries>
  void CheckNamed(const Entries& entries) const {
    std::set<std::string> seen;
    for (const auto& entry : entries) {
      Locate(entry, [&] {
        CheckName(entry.name());
        Check(entry);
      });
      if (seen.insert(entry.name()).second) continue;
      // The first is the model's own, and the second may be the engine's.
      Locate(*FindNamed(entries, entry.name()), [&] {
        throw Invalid("'{}' is declared twice, here or by Throng; choose another name",
                      entry.name());
      });
    }
  }

  // These names stand bare in the prelude.
  void CheckGlslNames() const {
    const auto check = [&](const auto& entries) {
      for (const auto& entry : entries) {
        Locate(entry, [&] {
          if (!IsReserved(entry.name()) && !entry.name().starts_with("gl_")) return;
          throw Invalid("'{}' is a word that GLSL reserves; choose another name", entry.name());
        });
      }
    };
    check(model_.parameters());
    check(model_.fields());
    check(model_.tables());
    std::set<std::string> columns = {"id", "step"};
    for (const v1::Field& field : model_.fields()) {
      for (const std::string& column : field.columns()) {
        Locate(field, [&] {
          if (!columns.insert(column).second)
            throw Invalid("the column '{}' is taken; choose another name", column);
        });
      }
    }
  }

  void CheckSwitch(std::string_view key, const std::string& name, bool drawing) const {
    if (name.empty()) return;
    const Parameter& parameter = Visible(model_, name, drawing);
    Require(parameter.type() == Parameter::TYPE_BOOL,
            fmt::format("'{}' must name a bool parameter", key));
  }

  void CheckPer(v1::Per per) const {
    Require(!per || !model_.species().empty(), "'per' needs a list of 'species'");
  }

  void CheckModel() const {
    Require(model_.rate() > 0 && std::isfinite(model_.rate()), "'rate' must be positive");
    if (!model_.capacity().empty()) CheckSize(model_, model_.capacity());
    if (!model_.software_preset().empty()) {
      GetNamed(model_.presets(), model_.software_preset(), "preset");
    }
  }

  void Check(const Parameter& parameter) const {
    const auto type = parameter.type();
    Require(type != Parameter::TYPE_UNSPECIFIED, "a parameter needs a 'type'");
    CheckPer(parameter.per());
    const bool number = type == Parameter::TYPE_FLOAT || type == Parameter::TYPE_INT;
    const int bounds = parameter.min_size();
    Require(bounds == parameter.max_size(), "'min' and 'max' go together");
    Require(!number || bounds == 1, "a number needs 'min' and 'max'");
    CheckRange(parameter);
    Require(parameter.has_initial(), "a parameter needs a 'default'");
    Require(type != Parameter::TYPE_VECTOR || (bounds >= 2 && bounds <= 4),
            "a vector needs 'min' and 'max' with 2 to 4 components");
    Require((type == Parameter::TYPE_CHOICE) != parameter.choices().empty(),
            "a choice needs 'choices', and nothing else takes them");
    std::ranges::for_each(parameter.choices(), CheckName);
    for (const auto* range : {&parameter.slider(), &parameter.mutate()}) {
      Require(
          range->empty() || (number && range->size() == 2 && (*range)[0] < (*range)[1] &&
                             (*range)[0] >= parameter.min(0) && (*range)[1] <= parameter.max(0)),
          "'slider' and 'mutate' take two rising numbers within 'min' and 'max'");
    }
    if (!parameter.follows().empty()) {
      Require(number && !parameter.per(), "only a single number can follow others");
      CheckSize(model_, parameter.follows());
    }
    CheckSwitch("when", parameter.when(), parameter.kind() == Parameter::KIND_LOOK);
    v1::Model alone;
    *alone.mutable_species() = model_.species();
    *alone.add_parameters() = parameter;
    std::ignore = Parameters(alone);
  }

  void Check(const v1::World& world) const {
    Require(world.size_size() == 2 || world.size_size() == 3, "the world needs 2 or 3 sizes");
    for (const std::string& size : world.size()) CheckSize(model_, size);
    for (const std::string& speed : world.speed()) CheckSize(model_, speed);
    const std::vector<std::string> kinds = {"wrap", "reflect", "open"};
    std::vector<std::string> used = {world.boundary()};
    if (FindNamed(model_.parameters(), world.boundary())) {
      const Parameter& choice = Visible(model_, world.boundary(), false);
      Require(choice.type() == Parameter::TYPE_CHOICE, "the boundary must be a choice");
      used.assign(choice.choices().begin(), choice.choices().end());
    }
    for (const std::string& kind : used) {
      Require(std::ranges::count(kinds, kind) == 1, UnknownName("boundary", kind, kinds));
      Require(!world.centred() || kind == "open", "only an open world can be centred");
    }
  }

  void Check(const v1::Field& field) const {
    Require(field.type() != v1::DATA_TYPE_UNSPECIFIED, "a field needs a 'type'");
    Require(field.name() != "id" && field.name() != "row",
            "every agent has 'id' and 'row' already");
    Require(field.name() != "species" || field.type() == v1::DATA_TYPE_UINT,
            "'species' must be a uint");
    Require(field.name() != "position" || !field.role(), "'position' takes no 'role'");
    Require(field.role() || field.columns_size() == ComponentCount(field.type()),
            "a field needs one of 'columns' for each component");
    std::ranges::for_each(field.columns(), CheckName);
    Require(field.name() != "position" || field.columns_size() == manifest_.world().size_size(),
            "'position' needs a component for each axis of the world");
  }

  void Check(const v1::Grid& grid) const {
    const bool counters = grid.type() == v1::DATA_TYPE_UINT;
    Require(counters || grid.type() == v1::DATA_TYPE_FLOAT || grid.type() == v1::DATA_TYPE_VEC4,
            "a grid's 'type' must be float, vec4 or uint");
    Require(!grid.per() || (counters && grid.per() == v1::PER_SPECIES),
            "only a grid of uint can have a layer per species");
    CheckPer(grid.per());
    Require(grid.size_size() == 2, "a grid needs 2 sizes");
    for (const std::string& size : grid.size()) CheckSize(model_, size);
    CheckSwitch("when", grid.when(), grid.role() == v1::ROLE_DISPLAY);
  }

  void Check(const v1::Input& input) const {
    Require(model_.dimensions() == 2 && !manifest_.world().centred(),
            "inputs need a 2D world that is not centred");
    Require(input.type() != v1::Input::TYPE_UNSPECIFIED, "an input needs a 'type'");
    Require(input.name() != kAgents, "every model has the input 'agents' already");
    const v1::Grid& grid = GetNamed(model_.grids(), input.name(), "grid");
    const bool picture = input.type() == v1::Input::TYPE_PICTURE;
    Require(grid.type() == (picture ? v1::DATA_TYPE_VEC4 : v1::DATA_TYPE_FLOAT),
            "a picture needs a grid of vec4, and a mask or a map one of float");
    Require(grid.role() != v1::ROLE_SCRATCH, "an input cannot fill a scratch grid");
    Require(input.type() == v1::Input::TYPE_MASK ||
                (input.radius().empty() && input.blocked_by().empty()),
            "only a mask takes 'radius' and 'blocked_by'");
    if (!input.radius().empty()) CheckSize(model_, input.radius());
    if (!input.blocked_by().empty()) CheckMaskLike(grid, "blocked_by", input.blocked_by());
  }

  void Check(const v1::NetworkSource& network) const {
    const v1::Grid& field = GetNamed(model_.grids(), network.field(), "grid");
    Require(field.type() == v1::DATA_TYPE_FLOAT, "'field' must name a grid of float");
    Require(!network.threshold().empty(), "a network needs a 'threshold'");
    CheckSize(model_, network.threshold());
    CheckMaskLike(field, "food", network.food());
  }

  void CheckMaskLike(const v1::Grid& grid, std::string_view key, const std::string& name) const {
    const bool mask = GetNamed(model_.inputs(), name, "input").type() == v1::Input::TYPE_MASK;
    const v1::Grid& other = GetNamed(model_.grids(), name, "grid");
    Require(mask && &other != &grid && std::ranges::equal(other.size(), grid.size()) &&
                other.when() == grid.when(),
            fmt::format("'{}' must name another mask, with the 'size' and 'when' of the grid '{}'",
                        key, grid.name()));
  }

  void Check(const v1::Table& table) const {
    Require(table.type() != v1::DATA_TYPE_UNSPECIFIED, "a table needs a 'type'");
    CheckSize(model_, table.size());
    CheckSwitch("when", table.when(), false);
  }

  void Check(const v1::Texture& texture) const {
    Require(texture.size_size() == 2, "a texture needs 2 sizes");
    for (const std::string& size : texture.size()) CheckSize(model_, size, true);
  }

  void Check(const v1::Target& target) const {
    Require(model_.dimensions() == 3, "only a 3D camera can follow a target");
    Require(target.count().empty() ||
                Visible(model_, target.count(), true).type() == Parameter::TYPE_INT,
            "'count' must name an int parameter");
  }

  void Check(const v1::Stat& stat) const {
    CheckPer(stat.per());
    Require(stat.per() != v1::PER_PAIR, "a stat cannot be per pair");
    CheckDomain(model_, stat.over(), {kAgents, "once"});
  }

  void Check(const v1::Tool& tool) const {
    Require(!tool.help().empty(), "a tool needs 'help'");
    CheckSwitch("enables", tool.enables(), false);
  }

  void Check(const v1::Preset& preset) const { std::ignore = Parameters(model_, preset.name()); }

  void Check(const v1::Benchmark& benchmark) const {
    Require(benchmark.steps() > 0 || !benchmark.expect().empty(),
            "a benchmark needs 'steps' or 'expect'");
    Parameters(model_, benchmark.preset()).With(benchmark.params());
    Require(std::ranges::is_sorted(benchmark.expect(), {}, &v1::Expectation::step),
            "'expect' must be in order of step");
    std::vector<std::string> keys;
    for (const v1::Stat& stat : model_.stats()) {
      std::ranges::move(KeysOf(model_, stat.name(), stat.per()), std::back_inserter(keys));
    }
    for (const v1::Expectation& expected : benchmark.expect()) {
      if (std::ranges::count(keys, expected.stat()) == 0) {
        throw Invalid("{}", UnknownName("stat", expected.stat(), keys));
      }
      Require(expected.within() >= 0, "'within' must be at least 0");
    }
  }

  void Check(const v1::Pass& pass, bool drawing) const {
    const PrimitiveSyntax* primitive = FindNamed(primitives_, pass.primitive());
    if (!primitive || primitive->needs_function) {
      Require(!pass.function().empty(), "a pass needs a 'function'");
      CheckName(pass.function());
    }
    for (const std::string& radius : pass.radius()) CheckSize(model_, radius, drawing);
    if (!pass.repeat().empty()) CheckRepeat(pass.repeat(), drawing);
    for (const std::string& name : pass.when()) CheckSwitch("when", name, drawing);
    for (const std::string& name : pass.unless()) CheckSwitch("unless", name, drawing);
    CheckRuns(model_, pass);
    if (!pass.within().empty()) {
      CheckName(pass.within());
      Require(pass.over() == "pixels" && !primitive, "'within' is for passes over pixels");
    }
    for (const PrimitiveSyntax& owner : primitives_) CheckKeys(pass, owner);
    if (!primitive) return CheckPlain(pass, drawing);
    if (primitive->check) primitive->check(manifest_, pass, drawing);
  }

  static void CheckKeys(const v1::Pass& pass, const PrimitiveSyntax& owner) {
    for (const PrimitiveSyntax::Key& key : owner.keys) {
      const std::string value = ValueOf(pass, key.name);
      const bool misplaced = owner.name != pass.primitive();
      if (value.empty() || (misplaced && key.if_misplaced.empty())) continue;
      if (!key.function.result.empty()) CheckName(value);
      Require(!misplaced, key.if_misplaced);
    }
  }

  void CheckRepeat(const std::string& expression, bool drawing) const {
    for (const std::string_view name : NamesIn(expression)) {
      Require(Visible(model_, name, drawing).type() == Parameter::TYPE_INT,
              "'repeat' must name an int parameter");
    }
  }

  void CheckBake(const v1::Pass& pass) const {
    CheckName(pass.function());
    GetNamed(manifest_.textures(), pass.over(), "texture");
    Require(pass.primitive().empty() && pass.repeat().empty() && pass.when().empty() &&
                pass.unless().empty(),
            "a bake pass takes only 'function' and 'over'");
  }

  void CheckPlain(const v1::Pass& pass, bool drawing) const {
    Require(!drawing || pass.over() != kAgents,
            "a draw pass needs primitive = \"splat\" to draw agents, or over = \"pixels\"");
    Require(pass.radius().empty(),
            "a 'radius' needs a primitive, such as primitive = \"neighbours\"");
    std::vector<std::string> valid = {"pixels"};
    if (!drawing) {
      valid = NamesOf(model_.tables());
      valid.insert(valid.begin(), {kAgents, "once"});
      for (const v1::Grid& grid : model_.grids()) valid.push_back(grid.name());
    }
    Require(std::ranges::count(valid, pass.over()) > 0,
            UnknownName("value of 'over'", pass.over(), valid));
  }

  const v1::Manifest& manifest_;
  const v1::Model& model_;
  const Primitives& primitives_;
  const Origins& origins_;
};

}  // namespace

void CheckManifest(const v1::Manifest& manifest, const Primitives& primitives,
                   const Origins& origins) {
  Checker(manifest, primitives, origins).CheckAll();
}

void Require(bool condition, std::string_view problem) {
  if (!condition) throw Invalid("{}", problem);
}

const Parameter& Visible(const v1::Model& model, std::string_view name, bool drawing) {
  const Parameter& parameter = GetNamed(model.parameters(), name, "parameter");
  if (!drawing && parameter.kind() == Parameter::KIND_LOOK) {
    throw Invalid("only draw passes can use the look parameter '{}'", name);
  }
  return parameter;
}

void CheckSize(const v1::Model& model, const std::string& expression, bool drawing) {
  for (const std::string_view name : NamesIn(expression)) {
    const auto type = Visible(model, name, drawing).type();
    if (type != Parameter::TYPE_INT && type != Parameter::TYPE_FLOAT) {
      throw Invalid("'{}' is not a number, so it cannot be part of a size", name);
    }
  }
}

void CheckDomain(const v1::Model& model, const std::string& over, std::vector<std::string> others) {
  for (const v1::Grid& grid : model.grids()) {
    if (grid.type() != v1::DATA_TYPE_UINT) others.push_back(grid.name());
  }
  Require(std::ranges::count(others, over) > 0, UnknownName("value of 'over'", over, others));
}

}  // namespace throng::model
