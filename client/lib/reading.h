#pragma once

// How the user wants tables to be read, as the options --column, --moment and --fit say it.

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "throng/v1/scene.pb.h"

namespace throng::client {

struct ReadingOptions {
  bool empty() const { return columns.empty() && !moment && !fit; }

  // Lays them over the reading of each input that they are for. Throws InputError if there is none.
  void LayOver(const std::set<std::string>& inputs,
               google::protobuf::Map<std::string, v1::Reading>& readings) const;

  // FIELD, or INPUT.FIELD for one input alone, and the header of its column.
  std::vector<std::pair<std::string, std::string>> columns;
  // VALUE or COLUMN=VALUE. It is for the agents, if they are among the inputs.
  std::optional<std::string> moment;
  // It is for the inputs other than the agents, if there are any.
  bool fit = false;
};

// Such as "--column x=xcor --column y=ycor", ready for a shell. `prefix` goes before each field.
std::string AsOptions(const v1::Reading& reading, const std::string& prefix = {});

}  // namespace throng::client
