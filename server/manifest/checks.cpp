#include "server/manifest/checks.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <set>

#include "server/base/error.h"
#include "server/base/names.h"
#include "server/manifest/definition.h"
#include "server/manifest/glsl_text.h"
#include "server/manifest/limits.h"
#include "server/manifest/parameters.h"

namespace throng::model {
namespace {

using Parameter = v1::Parameter;

void Require(bool condition, std::string_view problem) {
  if (!condition) throw Invalid("{}", problem);
}

// Names are pasted into GLSL, so this is also what keeps them from being code.
void CheckName(const std::string& name) {
  const bool valid = !name.empty() && name[0] >= 'a' && name[0] <= 'z' && !name.ends_with('_') &&
                     name.find("__") == std::string::npos &&
                     name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == name.npos;
  if (!valid) throw Invalid("the name {} must be lower snake case", Quoted(name));
}

class Checker {
 public:
  Checker(const v1::Manifest& manifest, const Origins& origins)
      : manifest_(manifest), model_(manifest.model()), origins_(origins) {}

  void CheckAll() {
    Locate(manifest_, [&] { CheckCounts(manifest_); });
    CheckNamed(model_.parameters());
    Locate(manifest_, [&] { CheckModel(); });
    Locate(manifest_.world(), [&] { Check(manifest_.world()); });
    CheckNamed(model_.fields());
    CheckNamed(model_.grids());
    CheckNamed(model_.inputs());
    if (model_.has_network()) Locate(model_.network(), [&] { Check(model_.network()); });
    CheckNamed(manifest_.tables());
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
    check(manifest_.tables());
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

  const Parameter& Visible(std::string_view name, bool drawing) const {
    const Parameter& parameter = GetNamed(model_.parameters(), name, "parameter");
    if (!drawing && parameter.kind() == Parameter::KIND_LOOK) {
      throw Invalid("only draw passes can use the look parameter '{}'", name);
    }
    return parameter;
  }

  void CheckSize(const std::string& expression, bool drawing = false) const {
    for (const std::string_view name : NamesIn(expression)) {
      const auto type = Visible(name, drawing).type();
      if (type != Parameter::TYPE_INT && type != Parameter::TYPE_FLOAT) {
        throw Invalid("'{}' is not a number, so it cannot be part of a size", name);
      }
    }
  }

  void CheckSwitch(std::string_view key, const std::string& name, bool drawing) const {
    if (name.empty()) return;
    const Parameter& parameter = Visible(name, drawing);
    Require(parameter.type() == Parameter::TYPE_BOOL,
            fmt::format("'{}' must name a bool parameter", key));
  }

  void CheckPer(v1::Per per) const {
    Require(!per || !model_.species().empty(), "'per' needs a list of 'species'");
  }

  void CheckModel() const {
    Require(model_.rate() > 0 && std::isfinite(model_.rate()), "'rate' must be positive");
    if (!model_.capacity().empty()) CheckSize(model_.capacity());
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
      CheckSize(parameter.follows());
    }
    CheckSwitch("when", parameter.when(), parameter.kind() == Parameter::KIND_LOOK);
    v1::Model alone;
    *alone.mutable_species() = model_.species();
    *alone.add_parameters() = parameter;
    std::ignore = Parameters(alone);
  }

  void Check(const v1::World& world) const {
    Require(world.size_size() == 2 || world.size_size() == 3, "the world needs 2 or 3 sizes");
    for (const std::string& size : world.size()) CheckSize(size);
    for (const std::string& speed : world.speed()) CheckSize(speed);
    const std::vector<std::string> kinds = {"wrap", "reflect", "open"};
    std::vector<std::string> used = {world.boundary()};
    if (FindNamed(model_.parameters(), world.boundary())) {
      const Parameter& choice = Visible(world.boundary(), false);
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
    for (const std::string& size : grid.size()) CheckSize(size);
    CheckSwitch("when", grid.when(), grid.role() == v1::ROLE_DISPLAY);
  }

  void Check(const v1::Input& input) const {
    Require(model_.dimensions() == 2 && !manifest_.world().centred(),
            "inputs need a 2D world that is not centred");
    Require(input.type() != v1::Input::TYPE_UNSPECIFIED, "an input needs a 'type'");
    Require(input.name() != "agents", "every model has the input 'agents' already");
    const v1::Grid& grid = GetNamed(model_.grids(), input.name(), "grid");
    const bool picture = input.type() == v1::Input::TYPE_PICTURE;
    Require(grid.type() == (picture ? v1::DATA_TYPE_VEC4 : v1::DATA_TYPE_FLOAT),
            "a picture needs a grid of vec4, and a mask or a map one of float");
    Require(grid.role() != v1::ROLE_SCRATCH, "an input cannot fill a scratch grid");
    Require(input.type() == v1::Input::TYPE_MASK ||
                (input.radius().empty() && input.blocked_by().empty()),
            "only a mask takes 'radius' and 'blocked_by'");
    if (!input.radius().empty()) CheckSize(input.radius());
    if (!input.blocked_by().empty()) CheckMaskLike(grid, "blocked_by", input.blocked_by());
  }

  void Check(const v1::NetworkSource& network) const {
    const v1::Grid& field = GetNamed(model_.grids(), network.field(), "grid");
    Require(field.type() == v1::DATA_TYPE_FLOAT, "'field' must name a grid of float");
    Require(!network.threshold().empty(), "a network needs a 'threshold'");
    CheckSize(network.threshold());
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
    CheckSize(table.size());
    CheckSwitch("when", table.when(), false);
  }

  void Check(const v1::Texture& texture) const {
    Require(texture.size_size() == 2, "a texture needs 2 sizes");
    for (const std::string& size : texture.size()) CheckSize(size, true);
  }

  void Check(const v1::Target& target) const {
    Require(model_.dimensions() == 3, "only a 3D camera can follow a target");
    Require(target.count().empty() || Visible(target.count(), true).type() == Parameter::TYPE_INT,
            "'count' must name an int parameter");
  }

  void Check(const v1::Stat& stat) const {
    CheckPer(stat.per());
    Require(stat.per() != v1::PER_PAIR, "a stat cannot be per pair");
    CheckDomain(stat.over(), {"agents", "once"});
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
    if (pass.primitive() != v1::Pass::PRIMITIVE_SORT) {
      Require(!pass.function().empty(), "a pass needs a 'function'");
      CheckName(pass.function());
    }
    for (const std::string& radius : pass.radius()) CheckSize(radius, drawing);
    if (!pass.repeat().empty()) CheckRepeat(pass.repeat(), drawing);
    for (const std::string& name : pass.when()) CheckSwitch("when", name, drawing);
    for (const std::string& name : pass.unless()) CheckSwitch("unless", name, drawing);
    CheckRuns(model_, pass);
    CheckHelpers(pass);
    switch (pass.primitive()) {
      case v1::Pass::PRIMITIVE_BLUR:
      case v1::Pass::PRIMITIVE_BLOOM:
        Require(drawing == (pass.primitive() == v1::Pass::PRIMITIVE_BLOOM),
                "bloom is for draw passes, and blur for the others");
        Require(!pass.radius().empty(), "this primitive needs a 'radius'");
        if (!drawing || pass.over() != "pixels") CheckDomain(pass.over(), {});
        break;
      case v1::Pass::PRIMITIVE_SORT:
      case v1::Pass::PRIMITIVE_NEIGHBOURS:
        Require(!drawing, "a draw pass cannot sort agents or search for neighbours");
        Require(!pass.radius().empty(), "this primitive needs a 'radius'");
        Require(pass.over() == "agents", "this primitive is over agents");
        GetNamed(model_.fields(), "position", "field");
        break;
      case v1::Pass::PRIMITIVE_SPLAT:
        Require(drawing, "splat is for draw passes");
        break;
      case v1::Pass::PRIMITIVE_POISSON:
        Require(!drawing, "a draw pass cannot solve for a potential");
        CheckPoisson(pass);
        break;
      case v1::Pass::PRIMITIVE_COMPONENTS:
        Require(!drawing, "a draw pass cannot label components");
        CheckComponents(pass);
        break;
      case v1::Pass::PRIMITIVE_NEAREST:
        Require(!drawing, "a draw pass cannot search for the nearest agents");
        CheckNearest(Visible(pass.count(), false));
        break;
      default:
        CheckPlain(pass, drawing);
    }
  }

  void CheckRepeat(const std::string& expression, bool drawing) const {
    for (const std::string_view name : NamesIn(expression)) {
      Require(Visible(name, drawing).type() == Parameter::TYPE_INT,
              "'repeat' must name an int parameter");
    }
  }

  void CheckPoisson(const v1::Pass& pass) const {
    Require(!pass.walls().empty() && !pass.inflow().empty() && !pass.cycles().empty() &&
                !pass.residual().empty(),
            "poisson needs 'walls', 'inflow', 'cycles' and 'residual'");
    Require(GetNamed(model_.grids(), pass.over(), "grid").type() == v1::DATA_TYPE_FLOAT,
            "poisson must be over a grid of float");
    Require(GetNamed(model_.grids(), pass.walls(), "grid").type() == v1::DATA_TYPE_UINT,
            "'walls' must name a grid of uint");
    Require(GetNamed(manifest_.tables(), pass.residual(), "table").type() == v1::DATA_TYPE_FLOAT,
            "'residual' must name a table of float");
    CheckName(pass.inflow());
    CheckSize(pass.cycles());
  }

  void CheckComponents(const v1::Pass& pass) const {
    Require(!pass.joined().empty() && !pass.sizes().empty(),
            "components needs 'joined' and 'sizes'");
    const v1::Grid& labels = GetNamed(model_.grids(), pass.over(), "grid");
    const v1::Grid& sizes = GetNamed(model_.grids(), pass.sizes(), "grid");
    Require(labels.type() == v1::DATA_TYPE_UINT, "components must be over a grid of uint");
    Require(&sizes != &labels && sizes.type() == labels.type() && sizes.per() == labels.per() &&
                std::ranges::equal(sizes.size(), labels.size()),
            "'sizes' must name another grid with the same 'type', 'size' and 'per'");
    CheckName(pass.joined());
  }

  // The functions that a pass names besides its own.
  void CheckHelpers(const v1::Pass& pass) const {
    if (!pass.within().empty()) {
      CheckName(pass.within());
      Require(pass.over() == "pixels" && !pass.primitive(), "'within' is for passes over pixels");
    }
    if (!pass.trace().empty()) {
      CheckName(pass.trace());
      Require(pass.primitive() == v1::Pass::PRIMITIVE_SPLAT && model_.dimensions() == 3,
              "'trace' is for splat passes in 3D");
    }
  }

  void CheckNearest(const Parameter& count) const {
    Require(count.type() == Parameter::TYPE_INT && !count.per() && count.min(0) >= 0 &&
                count.max(0) <= 32,
            "'count' must name an int parameter between 0 and 32");
    GetNamed(model_.fields(), "position", "field");
  }

  void CheckBake(const v1::Pass& pass) const {
    CheckName(pass.function());
    GetNamed(manifest_.textures(), pass.over(), "texture");
    Require(
        !pass.primitive() && pass.repeat().empty() && pass.when().empty() && pass.unless().empty(),
        "a bake pass takes only 'function' and 'over'");
  }

  void CheckPlain(const v1::Pass& pass, bool drawing) const {
    Require(!drawing || pass.over() != "agents",
            "a draw pass needs primitive = \"splat\" to draw agents, or over = \"pixels\"");
    Require(pass.radius().empty(),
            "a 'radius' needs a primitive, such as primitive = \"neighbours\"");
    std::vector<std::string> valid = {"pixels"};
    if (!drawing) {
      valid = NamesOf(manifest_.tables());
      valid.insert(valid.begin(), {"agents", "once"});
      for (const v1::Grid& grid : model_.grids()) valid.push_back(grid.name());
    }
    Require(std::ranges::count(valid, pass.over()) > 0,
            UnknownName("value of 'over'", pass.over(), valid));
  }

  // Any grid of floats is a domain too.
  void CheckDomain(const std::string& over, std::vector<std::string> valid) const {
    for (const v1::Grid& grid : model_.grids()) {
      if (grid.type() != v1::DATA_TYPE_UINT) valid.push_back(grid.name());
    }
    Require(std::ranges::count(valid, over) > 0, UnknownName("value of 'over'", over, valid));
  }

  const v1::Manifest& manifest_;
  const v1::Model& model_;
  const Origins& origins_;
};

}  // namespace

void CheckManifest(const v1::Manifest& manifest, const Origins& origins) {
  Checker(manifest, origins).CheckAll();
}

}  // namespace throng::model
