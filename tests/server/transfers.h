#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "server/simulation/input_file.h"
#include "tests/server/harness.h"

// Gives a Sim files, and reads its links.
namespace throng::test {

// As the file INPUT.csv. Returns the warnings. Like a server, it changes nothing if it throws.
inline std::vector<std::string> GiveFile(Sim& sim, const std::string& input, std::string bytes) {
  v1::GivenInput source;
  source.set_name(input);
  source.set_file_name(input + ".csv");
  const engine::InputFile file =
      engine::ParseInput(*sim.simulation().program(), source, std::move(bytes));
  engine::Simulation changed = sim.simulation();
  sim.Run([&](gpu::CommandList& commands) { file.apply(changed, commands); });
  sim.simulation() = std::move(changed);
  return file.warnings;
}

inline Table LinkColumns(const Sim& sim, const std::string& links = {}) {
  std::optional<engine::LinkSnapshot> snapshot;
  sim.Run([&](auto& commands) { snapshot = sim.simulation().ReadLinks(links, commands); });
  Table table;
  for (const v1::Column& column : snapshot->Slice(0, snapshot->size())) {
    std::vector<double>& values = table[column.name()];
    for (std::size_t i = 0; i < snapshot->size(); ++i) {
      values.push_back(engine::NumberAt(column, i));
    }
  }
  return table;
}

using LinkEnds = std::pair<int, int>;

inline std::vector<LinkEnds> EndsOf(const Sim& sim, const std::string& links = {}) {
  Table table = LinkColumns(sim, links);
  std::vector<LinkEnds> ends;
  for (std::size_t i = 0; i < table["source"].size(); ++i) {
    ends.emplace_back(table["source"][i], table["target"][i]);
  }
  return ends;
}

}  // namespace throng::test
