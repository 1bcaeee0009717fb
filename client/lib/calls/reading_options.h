#pragma once

// How the user wants tables to be read, as the options --column, --moment and --fit say it.

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "throng/v1/model.pb.h"
#include "throng/v1/scene.pb.h"

namespace throng::client {

struct ReadingOptions {
  bool empty() const { return columns.empty() && moment.empty() && !fit; }

  // Lays them over the reading of each table that they are for. Throws InputError if there is none.
  // The model matters only if there are several.
  void LayOver(const std::set<std::string>& tables, const v1::Model& model,
               google::protobuf::Map<std::string, v1::Reading>& readings) const;

  // INPUT.FIELD or FIELD, and the header of its column. A bare field, like the moment, is for the
  // tables of agents; if there are none, for those of points; and otherwise for all.
  std::vector<std::pair<std::string, std::string>> columns;
  // One TIME, or any number of COLUMN=TIME.
  std::vector<std::string> moment;
  // It is for the tables of points, and for all only if there are none.
  bool fit = false;
};

// By its ending. The server goes by the content, so this only settles what an option is for.
bool NamesPicture(const std::string& path);

// Such as "--column x=xcor --column y=ycor", ready for a shell. `prefix` goes before each field.
std::string AsOptions(const v1::Reading& reading, const std::string& prefix = {});

}  // namespace throng::client
