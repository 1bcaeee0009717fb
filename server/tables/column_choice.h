#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/tables/csv_sheet.h"
#include "throng/v1/scene.pb.h"

namespace throng::formats {

// Which column of a sheet holds which field: the one that the user chose, or else its namesake.
class ColumnChoice {
 public:
  // What the header row will call the fields. Throws Error if the user chose for an unknown one.
  static std::vector<std::string> ExpectedHeaders(const std::vector<std::string>& fields,
                                                  const v1::Reading& reading);

  // The sheet must outlive it. Throws Error if it lacks a column that the user chose.
  ColumnChoice(const CsvSheet& sheet, const v1::Reading& reading);

  // Whether the user named its column, or left it out by naming none.
  bool IsChosen(const std::string& field) const { return chosen_.contains(field); }
  // These throw Error if several columns are as good.
  std::optional<std::size_t> Find(const std::string& field,
                                  const std::vector<std::string>& other_names = {}) const;
  std::size_t Named(const std::string& header, bool first_of_twins = false) const;

  void MarkUsed(std::size_t column) { used_[column] = true; }
  std::vector<std::size_t> Unused() const;
  // A line for each unused column, up to a handful.
  std::vector<std::string> Warnings(const std::vector<std::string>& fields) const;
  // For a sheet that lacks these axes: the unused columns that seem to hold them.
  v1::ReadingAdvice AdviceWithout(const std::vector<std::string>& axes, bool guess_by_place) const;

 private:
  // Those with this very name, or else with its key, or else with its key and a unit.
  std::vector<std::size_t> Namesakes(const std::string& name) const;
  std::string ListHeaders(const std::vector<std::size_t>& columns) const;
  v1::ReadingAdvice Advice(const std::string& cause) const;

  const CsvSheet& sheet_;
  std::map<std::string, std::optional<std::size_t>> chosen_;
  std::vector<bool> used_;
};

}  // namespace throng::formats
