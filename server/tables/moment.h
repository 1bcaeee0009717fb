#pragma once

#include <google/protobuf/struct.pb.h>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "server/tables/column_choice.h"

namespace throng::formats {

// The rows of a trajectory that belong to one moment.
class Moment {
 public:
  // A cell of a time column: a number, or else text such as a date.
  struct Time {
    bool operator==(const Time& other) const {
      return number == other.number && (number || text == other.text);
    }

    std::string text;
    std::optional<double> number;
  };

  // One condition on the rows.
  struct Pick {
    std::size_t column = 0;
    DecimalMark mark = DecimalMark::kUnknown;
    Time time;
  };

  // Takes every row.
  Moment() = default;
  // `wanted` is as in v1::Reading. The time columns are looked for among the unused ones, and are
  // marked as used. Throws Error unless exactly one moment is meant, and the sheet has it.
  Moment(const CsvSheet& sheet, ColumnChoice& choice, const google::protobuf::Value& wanted);

  bool Has(const CsvSheet::Row& row) const;

 private:
  std::vector<Pick> picks_;
};

}  // namespace throng::formats
