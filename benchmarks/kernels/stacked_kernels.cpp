#include "benchmarks/kernels/stacked_kernels.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <regex>
#include <stdexcept>
#include <string_view>

#include "server/base/strings.h"
#include "server/gpu/kernel_report.h"
#include "server/simulation/simulation.h"
#include "server/stacking/stacked_kernel.h"

namespace throng {
namespace {

// How often a listing has each kind of instruction that rounds. Several opcodes do the same sum
// with their operands in other places.
std::map<std::string, int> RoundingsIn(const gpu::KernelReport& kernel) {
  static const std::regex rounds(
      "^v_(fma|mad|mac|add|sub|mul|rcp|rsq|sqrt|sin|cos|exp|log)[a-z_]*_f32");
  std::map<std::string, int> counts;
  for (const std::string_view line : Split(kernel.listings.at("Assembly"), '\n')) {
    std::match_results<std::string_view::const_iterator> found;
    if (std::regex_search(line.begin(), line.end(), found, rounds,
                          std::regex_constants::match_continuous)) {
      ++counts[found[1] == "sub" ? "add" : found[1].str()];
    }
  }
  return counts;
}

// Placeholders need no memory, which this device has not.
gpu::CommandList RecordPresets(const std::shared_ptr<const engine::Program>& program) {
  auto commands = gpu::CommandList::WithPlaceholders(program->device);
  for (const v1::Preset& preset : program->description().presets()) {
    for (const double agents : {100, 2000}) {
      v1::Scene scene;
      scene.set_preset(preset.name());
      (*scene.mutable_params())["agents"].set_number_value(agents);
      engine::Simulation simulation(program, scene, commands);
      simulation.Step(commands);
      simulation.MeasureStats(commands);
    }
  }
  return commands;
}

}  // namespace

std::vector<std::string> StackKernels(const std::shared_ptr<const engine::Program>& program) {
  std::map<const void*, gpu::Kernel> kernels;
  const gpu::CommandList recorded = RecordPresets(program);
  for (const gpu::Command& command : recorded.commands()) {
    const auto* dispatch = std::get_if<gpu::Command::Dispatch>(&command.action);
    if (dispatch) kernels.emplace(dispatch->kernel().state().get(), dispatch->kernel());
  }
  const gpu::Device& device = program->device;
  std::vector<std::string> differences;
  bool any_rounding = false;
  for (const auto& [identity, kernel] : kernels) {
    const auto alone = RoundingsIn(gpu::ReportKernel(device, kernel));
    const auto stacked =
        RoundingsIn(gpu::ReportKernel(device, stacking::StackedKernel(device, kernel)));
    any_rounding = any_rounding || !alone.empty();
    if (alone == stacked) continue;
    differences.push_back(
        fmt::format("{} has {} alone, but {} when stacked", kernel.name(), alone, stacked));
  }
  if (!any_rounding) throw std::runtime_error("no listing shows float arithmetic in a known form");
  return differences;
}

}  // namespace throng
