#pragma once

#include <QString>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "throng/v1/model.pb.h"

// A model's kinds of agent, and their values as people read them.
namespace throng::viewer {

// It has no fields if the model has no such kind.
v1::AgentKind KindNamed(const v1::Model& model, const std::string& name);

// Such as "Wolf 12".
QString AgentTitle(const v1::AgentKind& kind, uint32_t id);
QString ValueText(const v1::Model& model, const v1::Field& field, double value, int digits = 5);

struct FieldRow {
  QString label;
  QString text;

  bool operator==(const FieldRow&) const = default;
};
// A row for each of the field's columns, except that those of an array share rows.
std::vector<FieldRow> RowsOf(const v1::Model& model, const v1::Field& field,
                             const std::map<std::string, double>& values);

}  // namespace throng::viewer
