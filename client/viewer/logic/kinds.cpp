#include "client/viewer/logic/kinds.h"

#include <QStringList>
#include <algorithm>
#include <cmath>

#include "client/lib/calls/model_parts.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

constexpr double kNoId = 0xffff'ffff;
constexpr int kValuesInARow = 4;

}  // namespace

v1::AgentKind KindNamed(const v1::Model& model, const std::string& name) {
  for (const v1::AgentKind& kind : client::KindsOf(model)) {
    if (kind.name() == (name.empty() ? "agents" : name)) return kind;
  }
  return {};
}

QString AgentTitle(const v1::AgentKind& kind, uint32_t id) {
  return Humanise(kind.singular()) + ' ' + QString::number(id);
}

QString ValueText(const v1::Model& model, const v1::Field& field, double value, int digits) {
  if (field.type() == v1::DATA_TYPE_BOOL && !std::isnan(value))
    return value != 0 ? "true" : "false";
  if (field.type() == v1::DATA_TYPE_UINT && value == kNoId) return "NO_ID";
  const bool named = field.name() == "species" && value >= 0 && value < model.species_size();
  return named ? Humanise(model.species(static_cast<int>(value))) : FormatNumber(value, digits);
}

std::vector<FieldRow> RowsOf(const v1::Model& model, const v1::Field& field,
                             const std::map<std::string, double>& values) {
  const auto text_of = [&](int first, int end) {
    QStringList texts;
    for (int column = first; column < end; ++column) {
      const auto value = values.find(field.columns(column));
      texts << ValueText(model, field, value == values.end() ? NAN : value->second,
                         end - first > 1 ? 3 : 5);
    }
    return texts.join(" · ");
  };

  std::vector<FieldRow> rows;
  const auto length = static_cast<int>(field.length());
  if (length == 0 || field.columns().empty()) {
    for (int column = 0; column < field.columns_size(); ++column) {
      rows.push_back({QString::fromStdString(field.columns(column)), text_of(column, column + 1)});
    }
    return rows;
  }
  const int components = field.columns_size() / length;
  const int entries = components > 1 ? 1 : kValuesInARow;
  for (int first = 0; first < length; first += entries) {
    const int end = std::min(first + entries, length);
    const QString indices =
        end - first > 1 ? QString("[%1–%2]").arg(first).arg(end - 1) : QString("[%1]").arg(first);
    rows.push_back({QString::fromStdString(field.name()) + (length > entries ? indices : ""),
                    text_of(first * components, end * components)});
  }
  return rows;
}

}  // namespace throng::viewer
