#include "server/manifest/links.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "server/base/name_lookup.h"
#include "server/manifest/glsl_text.h"
#include "server/manifest/requirements.h"

namespace throng::model {
namespace {

constexpr double kMostLinks = 1 << 28;

// In the order of Generator.
const std::vector<std::string>& GeneratorNames() {
  static const std::vector<std::string> names = {"none", "random",     "ring",    "small_world",
                                                 "grid", "scale_free", "complete"};
  return names;
}

bool IsGenerator(const std::string& name) { return std::ranges::count(GeneratorNames(), name) > 0; }

void AddDomainOfLinks(PassList& passes, const v1::LinkSet& links, const Files& files) {
  for (v1::Pass& pass : passes) {
    AddDomainOfLinks(*pass.mutable_passes(), links, files);
    if (pass.over().empty() && FindFunction(files, pass.function(), TypeNameOf(links.singular()))) {
      pass.set_over(links.name());
    }
  }
}

// The number of links that a set starts with, unless the model declares it.
void AddLinkCount(v1::Model& model, const v1::LinkSet& links) {
  if (FindNamed(model.parameters(), links.name())) return;
  const auto initial = [&](const std::string& kind) {
    const v1::Parameter* count = FindNamed(model.parameters(), kind);
    return count ? count->initial().number_value() : 0;
  };
  v1::Parameter count;
  count.set_name(links.name());
  count.set_type(v1::Parameter::TYPE_INT);
  count.add_min(0);
  count.add_max(kMostLinks);
  count.set_group("World");
  count.set_help(fmt::format("Number of {} at the start.", links.name()));
  double links_at_first = 0;
  const bool ends_exist =
      FindNamed(model.kinds(), links.source()) && FindNamed(model.kinds(), links.target());
  if (ends_exist && links.generator() == "complete") {
    const double share = links.directed() ? 1 : 0.5;
    count.set_follows(fmt::format("{} * {} * {}", share, links.source(), links.target()));
    links_at_first = share * initial(links.source()) * initial(links.target());
  } else if (ends_exist && !links.generator().empty() && links.generator() != "none") {
    count.set_follows("2 * " + links.source());
    links_at_first = 2 * initial(links.source());
  }
  count.mutable_initial()->set_number_value(std::clamp(std::ceil(links_at_first), 0.0, kMostLinks));
  *model.add_parameters() = count;
}

// What makes the first links, or the room for them, can change only at a reset.
void RequireResets(v1::Model& model, const v1::LinkSet& links) {
  for (v1::Parameter& parameter : *model.mutable_parameters()) {
    const auto names_it = [&](const std::string& expression) {
      return std::ranges::count(NamesIn(expression), parameter.name()) > 0;
    };
    if (names_it(links.name()) || names_it(links.capacity()) || names_it(links.rewiring()) ||
        (!IsGenerator(links.generator()) && names_it(links.generator()))) {
      parameter.set_needs_reset(true);
    }
  }
}

void AddLinkStat(Definition& definition, const std::string& name, const std::string& help) {
  auto& stats = *definition.manifest.mutable_model()->mutable_stats();
  const auto found = std::find_if(stats.begin(), stats.end(),
                                  [&](const v1::Stat& stat) { return stat.name() == name; });
  if (FindFunction(definition.files, "stat_" + name) && found != stats.end()) return;
  v1::Stat& stat = found == stats.end() ? *stats.Add() : *found;
  stat.set_name(name);
  if (stat.over().empty()) stat.set_over("once");
  if (stat.help().empty()) stat.set_help(help);
}

void AddLinkPasses(Definition& definition, const v1::LinkSet& links, const v1::Manifest& written) {
  v1::Manifest& manifest = definition.manifest;
  const auto defined = [&](const std::string& verb) {
    return FindFunction(definition.files, verb + links.singular()).has_value();
  };
  const auto add = [&](PassList& passes, const std::string& verb) {
    v1::Pass* pass = passes.Add();
    pass->set_function(verb + links.singular());
    pass->set_over(links.name());
    return pass;
  };
  if (written.start().empty() && defined("start_")) add(*manifest.mutable_start(), "start_");
  if (written.step().empty() && defined("step_")) add(*manifest.mutable_step(), "step_");
  if (!written.draw().empty()) return;
  PassList& drawing = *manifest.mutable_draw();
  add(drawing, defined("paint_") ? "paint_" : "default_paint_")->set_primitive("splat");
  // They lie on the ground, under the agents.
  std::rotate(drawing.pointer_begin() + 1, drawing.pointer_end() - 1, drawing.pointer_end());
}

void CheckGenerator(const v1::Model& model, const v1::LinkSet& links) {
  std::vector<std::string> used = {links.generator()};
  if (!IsGenerator(links.generator()) && FindNamed(model.parameters(), links.generator())) {
    const v1::Parameter& choice = Visible(model, links.generator());
    Require(choice.type() == v1::Parameter::TYPE_CHOICE && !choice.per(),
            "a parameter for the generator must be a choice");
    used.assign(choice.choices().begin(), choice.choices().end());
  }
  for (const std::string& name : used) {
    Require(IsGenerator(name), UnknownName("generator", name, GeneratorNames()));
    Require(links.source() == links.target() || name == "none" || name == "random" ||
                name == "complete",
            fmt::format("the generator '{}' is for links within one kind", name));
  }
  if (links.rewiring().empty()) return;
  CheckSize(model, links.rewiring());
  Require(std::ranges::count(used, "small_world") + std::ranges::count(used, "grid") > 0,
          "'rewiring' is for the generators small_world and grid");
}

}  // namespace

Generator GeneratorOf(const v1::LinkSet& links, const Parameters& parameters) {
  const std::string& name =
      IsGenerator(links.generator()) ? links.generator() : parameters.Choice(links.generator());
  return static_cast<Generator>(std::ranges::find(GeneratorNames(), name) -
                                GeneratorNames().begin());
}

void AddLinkDomains(Definition& definition) {
  v1::Manifest& manifest = definition.manifest;
  for (v1::LinkSet& links : *manifest.mutable_model()->mutable_links()) {
    if (links.singular().empty()) links.set_singular(SingularOf(links.name()));
    for (PassList* passes :
         {manifest.mutable_start(), manifest.mutable_step(), manifest.mutable_draw()}) {
      AddDomainOfLinks(*passes, links, definition.files);
    }
  }
}

void AddLinkDefaults(Definition& definition, const v1::Manifest& written) {
  v1::Model& model = *definition.manifest.mutable_model();
  for (v1::LinkSet& links : *model.mutable_links()) {
    if (links.source().empty() && model.kinds_size() == 1) links.set_source(model.kinds(0).name());
    if (links.target().empty()) links.set_target(links.source());
    if (links.source() != links.target()) links.set_directed(true);
    AddLinkCount(model, links);
    if (links.generator().empty()) links.set_generator("random");
    RequireResets(model, links);
    AddLinkPasses(definition, links, written);
    AddLinkStat(definition, CountStatOf(links.singular()),
                fmt::format("Number of {}.", links.name()));
    if (links.capacity().empty()) continue;
    AddLinkStat(definition, RefusalStatOf(links.name()),
                fmt::format("New {} since the last reset for which the capacity had no room. While "
                            "it is 0, the capacity has not mattered.",
                            links.name()));
  }
}

void CheckLinks(const v1::Model& model, const v1::LinkSet& links) {
  const std::string& name = links.name();
  CheckName(links.singular());
  Require(name != "once" && name != "pixels" && !FindNamed(model.kinds(), name) &&
              !FindNamed(model.grids(), name) && !FindNamed(model.tables(), name),
          fmt::format("'{}' already means something in 'over'; choose another name", name));
  const auto alike = [&](const auto& other) {
    return TypeNameOf(other.singular()) == TypeNameOf(links.singular());
  };
  Require(links.singular() != "agent" && std::ranges::none_of(model.kinds(), alike) &&
              std::ranges::count_if(model.links(), alike) == 1,
          fmt::format("the singular '{}' is taken; give another 'singular'", links.singular()));
  Require(!links.source().empty(), "links need a 'source', the kind of agent at which they begin");
  GetNamed(model.kinds(), links.source(), "kind");
  GetNamed(model.kinds(), links.target(), "kind");
  if (!links.capacity().empty()) CheckSize(model, links.capacity());
  CheckGenerator(model, links);
}

void CheckLinkField(const v1::Field& field) {
  for (const char* name : {"source", "target", "other", "outgoing"}) {
    Require(field.name() != name, fmt::format("every link has '{}' already", name));
  }
}

}  // namespace throng::model
