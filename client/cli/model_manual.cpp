#include "client/cli/model_manual.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <vector>

#include "client/cli/labels.h"
#include "client/cli/text_output.h"
#include "client/lib/calls/model_parts.h"

namespace throng::cli {
namespace {

// An array with more is shown by its first and its last.
constexpr int kMostListedColumns = 4;

constexpr std::string_view kDarkroomTitle = "Parameters: Darkroom";

// The first row is the header, and the first column holds names that users type.
struct Section {
  std::string title;
  std::vector<Row> rows;
};

std::string KeyPattern(const std::string& name, v1::Per per) {
  if (per == v1::PER_SPECIES) return name + ".S";
  return per == v1::PER_PAIR ? name + ".S.T" : name;
}

// Species that agree share one value. Otherwise "/" parts the species, and ";" the rows of pairs.
std::string FormatDefault(const google::protobuf::Value& value, int species_indices) {
  if (species_indices == 0) return ValueLabel(value);
  std::vector<std::string> items;
  for (const auto& item : value.list_value().values()) {
    items.push_back(FormatDefault(item, species_indices - 1));
  }
  const bool one_value = !items.empty() &&
                         std::ranges::count(items, items[0]) == std::ssize(items) &&
                         items[0].find('/') == std::string::npos;
  if (one_value) return items[0];
  return fmt::format("{}", fmt::join(items, species_indices == 1 ? " / " : "; "));
}

std::string FormatDefault(const v1::Parameter& parameter) {
  if (!parameter.follows().empty()) return parameter.follows();
  const int indices = parameter.per() == v1::PER_PAIR ? 2 : parameter.per() == v1::PER_SPECIES;
  return FormatDefault(parameter.initial(), indices);
}

std::string FormatBound(const google::protobuf::RepeatedField<double>& components) {
  std::vector<std::string> items;
  for (const double component : components) items.push_back(FormatNumber(component));
  return fmt::format("{}", fmt::join(items, ","));
}

std::string FormatValid(const v1::Parameter& parameter) {
  switch (parameter.type()) {
    case v1::Parameter::TYPE_BOOL:
      return "true, false";
    case v1::Parameter::TYPE_CHOICE:
      return fmt::format("{}", fmt::join(parameter.choices(), ", "));
    case v1::Parameter::TYPE_COLOUR:
      return "#rrggbb";
    default:
      return fmt::format("{} to {}{}{}", FormatBound(parameter.min()), FormatBound(parameter.max()),
                         parameter.unit().empty() ? "" : " ", parameter.unit());
  }
}

// Such as "scales agents by the power 2, height, width".
std::string FormatScales(const v1::Parameter& parameter) {
  // Sorted, because a message's map has no order.
  const std::map<std::string, double> powers(parameter.scales().begin(), parameter.scales().end());
  std::vector<std::string> items;
  items.reserve(powers.size());
  for (const auto& [name, power] : powers) {
    items.push_back(power == 1 ? name
                               : fmt::format("{} by the power {}", name, FormatNumber(power)));
  }
  return fmt::format("scales {}", fmt::join(items, ", "));
}

std::string FormatMeaning(const v1::Parameter& parameter) {
  std::string meaning = parameter.help();
  if (parameter.kind() == v1::Parameter::KIND_LOOK) meaning += " (picture only)";
  if (!parameter.when().empty()) meaning += fmt::format(" (with {})", parameter.when());
  if (!parameter.scales().empty()) meaning += fmt::format(" ({})", FormatScales(parameter));
  if (parameter.needs_reset()) meaning += " (needs a reset)";
  return meaning;
}

// One section for each group, in the order of first appearance.
std::vector<Section> ParameterSections(const v1::Model& model) {
  std::vector<Section> sections;
  for (const v1::Parameter& parameter : model.parameters()) {
    const std::string title =
        parameter.group().empty() ? "Parameters" : "Parameters: " + parameter.group();
    auto section = std::ranges::find(sections, title, &Section::title);
    if (section == sections.end()) {
      section = sections.insert(section, {title, {{"Key", "Default", "Valid", "Meaning"}}});
    }
    section->rows.push_back({KeyPattern(parameter.name(), parameter.per()),
                             FormatDefault(parameter), FormatValid(parameter),
                             FormatMeaning(parameter)});
  }
  return sections;
}

std::string WithRemark(const std::string& help, const std::string& remark) {
  return fmt::format("{}{}({})", help, help.empty() ? "" : " ", remark);
}

Section StatSection(const v1::Model& model) {
  Section section = {"Stats", {{"Key", "Meaning"}}};
  for (const v1::Stat& stat : model.stats()) {
    const std::string key = KeyPattern(stat.name(), stat.per());
    if (stat.range_size() != 2) {
      section.rows.push_back({key, stat.help()});
      continue;
    }
    const std::string bins =
        fmt::format("a histogram from {} to {}: B is below, a bin from 0 to {}, or above",
                    FormatNumber(stat.range(0)), FormatNumber(stat.range(1)), stat.bins() - 1);
    section.rows.push_back({key + ".B", WithRemark(stat.help(), bins)});
  }
  return section;
}

Section PresetSection(const v1::Model& model) {
  Section section = {"Presets", {{"Name", "Description"}}};
  for (const v1::Preset& preset : model.presets()) {
    const std::string& full = preset.light_version_of();
    section.rows.push_back(
        {preset.name(),
         full.empty() ? preset.help() : WithRemark(preset.help(), "light version of " + full)});
  }
  return section;
}

Section ToolSection(const v1::Model& model) {
  Section section = {"Tools", {{"Name", "Button", "Effect"}}};
  for (const v1::Tool& tool : model.tools()) {
    const char* button = "";
    if (tool.button() == v1::Tool::BUTTON_LEFT) button = "left";
    if (tool.button() == v1::Tool::BUTTON_RIGHT) button = "right";
    section.rows.push_back({tool.name(), button, tool.help()});
  }
  return section;
}

Section InputSection(const v1::Model& model) {
  Section section = {"Inputs", {{"Name", "Takes", "Meaning"}}};
  for (const v1::Input& input : model.inputs()) {
    const char* takes = "Picture";
    if (input.type() == v1::Input::TYPE_MASK) takes = "Picture or points";
    if (input.type() == v1::Input::TYPE_NUMBERS) takes = "Numbers";
    section.rows.push_back({input.name(), takes, input.help()});
  }
  return section;
}

Section TargetSection(const v1::Model& model) {
  Section section = {"Targets to follow", {{"Name", "Meaning"}}};
  for (const v1::Target& target : model.targets()) {
    section.rows.push_back({target.name() + (target.count().empty() ? "" : ".N"), target.help()});
  }
  return section;
}

bool IsPlain(const std::vector<v1::AgentKind>& kinds) {
  return kinds.size() == 1 && kinds[0].name() == "agents";
}

Section KindSection(const std::vector<v1::AgentKind>& kinds) {
  Section section = {"Kinds of agent", {{"Name", "Meaning"}}};
  if (IsPlain(kinds) && !kinds[0].lattice()) return section;
  for (const v1::AgentKind& kind : kinds) {
    std::string meaning = kind.help();
    if (kind.lattice()) meaning = WithRemark(meaning, "one to a cell");
    if (!kind.capacity().empty()) meaning = WithRemark(meaning, "capacity: " + kind.capacity());
    section.rows.push_back({kind.name(), meaning});
  }
  return section;
}

Section LinkSection(const v1::Model& model) {
  Section section = {"Links", {{"Name", "Ends", "Meaning"}}};
  for (const v1::LinkSet& links : model.links()) {
    const std::string ends = links.directed()
                                 ? fmt::format("from {} to {}", links.source(), links.target())
                                 : "among " + links.source();
    std::string meaning = links.help();
    if (!links.capacity().empty()) meaning = WithRemark(meaning, "capacity: " + links.capacity());
    section.rows.push_back({links.name(), ends, meaning});
  }
  return section;
}

// As a manifest spells it.
std::string TypeLabel(v1::DataType type) {
  std::string name = v1::DataType_Name(type);
  name.erase(0, name.rfind('_') + 1);
  for (char& c : name) c = static_cast<char>(std::tolower(c));
  return name;
}

Section TableSection(const v1::Model& model) {
  Section section = {"Tables", {{"Name", "Type", "Entries", "Meaning"}}};
  for (const v1::Table& table : model.tables()) {
    if (table.role() != v1::ROLE_UNSPECIFIED) continue;
    section.rows.push_back({table.name(), TypeLabel(table.type()), table.size(), table.help()});
  }
  return section;
}

Section ColumnSection(const std::string& title,
                      const google::protobuf::RepeatedPtrField<v1::Field>& fields) {
  Section section = {title, {{"Name", "Meaning"}}};
  for (const v1::Field& field : fields) {
    if (field.role() != v1::ROLE_UNSPECIFIED) continue;
    const auto& columns = field.columns();
    const std::string names = columns.size() > kMostListedColumns
                                  ? fmt::format("{} to {}", columns[0], *columns.rbegin())
                                  : fmt::format("{}", fmt::join(columns, ", "));
    const bool is_bool = field.type() == v1::DATA_TYPE_BOOL;
    section.rows.push_back({names, is_bool ? WithRemark(field.help(), "1 or 0") : field.help()});
  }
  return section;
}

std::vector<Section> Sections(const v1::Model& model) {
  const std::vector<v1::AgentKind> kinds = client::KindsOf(model);
  std::vector<Section> sections = ParameterSections(model);
  sections.insert(sections.end(), {StatSection(model), PresetSection(model), ToolSection(model),
                                   InputSection(model), TargetSection(model), KindSection(kinds),
                                   LinkSection(model), TableSection(model)});
  for (const v1::AgentKind& kind : kinds) {
    const std::string title = IsPlain(kinds) ? "Agent columns" : "Columns of " + kind.name();
    sections.push_back(ColumnSection(title, kind.fields()));
  }
  for (const v1::LinkSet& links : model.links()) {
    sections.push_back(ColumnSection("Columns of " + links.name(), links.fields()));
  }
  std::erase_if(sections, [](const Section& section) { return section.rows.size() == 1; });
  return sections;
}

// A paragraph that explains the S and T of keys. Empty for a model without species.
std::string SpeciesLegend(const v1::Model& model, std::string (*show)(std::string_view)) {
  if (model.species().empty()) return "";
  std::vector<std::string> species;
  for (const std::string& label : model.species()) {
    species.push_back(fmt::format("{} ({})", species.size(), show(label)));
  }
  return fmt::format("\nS and T stand for a species: {}.\nA key without them sets every species.\n",
                     fmt::join(species, ", "));
}

}  // namespace

std::string FormatManual(const v1::Model& model) {
  std::string text = fmt::format("{} ({})\n{}\n", model.title(), model.name(), model.summary());
  if (!model.credit().empty()) text += model.credit() + '\n';
  text += SpeciesLegend(model, Printable);
  for (const Section& section : Sections(model)) {
    text += fmt::format("\n{}\n{}", section.title, FormatColumns(section.rows, "  "));
  }
  return text;
}

std::string FormatMarkdownManual(v1::Model model) {
  // These are the same for every model, and have a page of their own. The choices of colour_by
  // differ.
  auto& parameters = *model.mutable_parameters();
  const auto shared = std::ranges::remove_if(parameters, [](const v1::Parameter& parameter) {
    return client::IsDarkrooms(parameter) && parameter.name() != "colour_by";
  });
  parameters.erase(shared.begin(), shared.end());

  std::string text = SpeciesLegend(model, EscapeMarkdown);
  for (Section& section : Sections(model)) {
    for (auto row = section.rows.begin() + 1; row != section.rows.end(); ++row) {
      row->front() = fmt::format("`{}`", row->front());
    }
    text += fmt::format("\n### {}\n\n{}", EscapeMarkdown(section.title),
                        FormatMarkdownTable(section.rows));
    if (section.title == kDarkroomTitle) {
      text +=
          "\nThe other [controls of the darkroom](../darkroom.md) are the same in every model.\n";
    }
  }
  return text.erase(0, text.find_first_not_of('\n'));
}

}  // namespace throng::cli
