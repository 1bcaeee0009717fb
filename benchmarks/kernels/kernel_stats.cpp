// Compiles the built-in models with AMD's compiler, and prints what it makes of each kernel.
// scripts/kernel-stats chooses the driver.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <exception>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "benchmarks/kernels/stacked_kernels.h"
#include "server/base/strings.h"
#include "server/gpu/kernel_report.h"
#include "server/program/model_library.h"

namespace throng {
namespace {

using Json = nlohmann::ordered_json;

// The instructions in each loop that has no other inside it, in order. A listing has labels
// such as "BB7:", and each instruction is followed by a semicolon and its encoding.
std::vector<int> InnerLoops(std::string_view listing) {
  std::map<std::string, int, std::less<>> labels;
  // From a loop's first instruction to the one after its last branch back.
  std::map<int, int> loops;
  int instructions = 0;
  for (const std::string_view line : Split(listing, '\n')) {
    if (line.starts_with("BB")) labels.emplace(line.substr(0, line.find(':')), instructions);
    if (line.find(';') == std::string_view::npos) continue;
    ++instructions;
    const std::size_t target = line.find("BB");
    if (target == std::string_view::npos) continue;
    const auto earlier = labels.find(line.substr(target, line.find(' ', target) - target));
    if (earlier != labels.end()) loops[earlier->second] = instructions;
  }
  std::vector<int> lengths;
  for (const auto& [first, end] : loops) {
    const auto next = loops.upper_bound(first);
    if (next == loops.end() || next->first >= end) lengths.push_back(end - first);
  }
  return lengths;
}

Json Describe(const std::string& model, const gpu::KernelReport& kernel) {
  const auto& counts = kernel.counts;
  return {{"model", model},
          {"kernel", kernel.name},
          {"instructions", counts.at("Instructions")},
          {"vector_registers", counts.at("VGPRs")},
          {"scalar_registers", counts.at("SGPRs")},
          {"spills", counts.at("Spilled VGPRs") + counts.at("Spilled SGPRs")},
          {"scratch_bytes", counts.at("Scratch size")},
          {"inner_loops", InnerLoops(kernel.listings.at("Assembly"))}};
}

void PrintTable(const Json& kernels) {
  constexpr const char* kRow = "{:<44} {:>12} {:>11} {:>11} {:>6} {:>13}  {}\n";
  fmt::print(kRow, "kernel", "instructions", "vector regs", "scalar regs", "spills",
             "scratch bytes", "inner loops");
  for (const Json& it : kernels) {
    const auto figure = [&](const char* key) { return it.at(key).dump(); };
    fmt::print(kRow, it.at("model").get<std::string>() + '/' + it.at("kernel").get<std::string>(),
               figure("instructions"), figure("vector_registers"), figure("scalar_registers"),
               figure("spills"), figure("scratch_bytes"), figure("inner_loops"));
  }
}

// The largest forms of the kernels that a look would ask for.
void CompileDarkroom(const engine::Program& program) {
  const engine::Macros graded = {{"EXPOSED_", "1"}, {"GRADED_SAMPLES_", "4"}, {"GLOW_", "1"}};
  const auto shine = [](const char* hairline) {
    return engine::Macros{{"LAYERS_", "3"},   {"PATHS_", "1"},  {"TRACKS_", "1"},
                          {"ON_PAPER_", "0"}, {"TINTED_", "1"}, {"HAIRLINE_", hairline}};
  };
  const std::vector<std::pair<std::string, engine::Macros>> kernels = {
      {"track.comp", {}},
      {"shine.comp", shine("0")},
      {"shine.comp", shine("1")},
      {"expose.comp", {{"LAYERS_", "3"}, {"DRAWN_", "1"}, {"ON_PAPER_", "1"}}},
      {"to_rgba.comp", graded},
      {"to_yuv.comp", graded}};
  for (const auto& [file, macros] : kernels) program.late_kernels.Get("darkroom/" + file, macros);
}

// A library of its own leaves the device with this model's kernels alone.
std::vector<gpu::KernelReport> KernelsOf(const gpu::Device& device, std::string_view model,
                                         std::vector<std::string>& faults) {
  const engine::ModelLibrary library(device);
  const auto program = library.Compile(model);
  faults = StackKernels(program);
  CompileDarkroom(*program);
  return gpu::ReportKernels(device);
}

void Disassemble(const gpu::Device& device, const std::string& path) {
  const std::string model = path.substr(0, path.find('/'));
  std::string listings;
  std::vector<std::string> faults;
  for (const gpu::KernelReport& kernel : KernelsOf(device, model, faults)) {
    if (model + '/' + kernel.name == path) listings += kernel.listings.at("Assembly") + '\n';
  }
  if (listings.empty()) throw Invalid("there is no kernel '{}'", path);
  fmt::print("{}", listings);
}

// Returns whether every kernel fits in its registers, and rounds alike when it is stacked.
bool Report(const gpu::Device& device, std::vector<std::string> models, bool json) {
  if (models.empty()) {
    for (const auto& [name, files] : model::BuiltInModelFolders()) models.push_back(name);
  }
  Json kernels = Json::array();
  bool sound = true;
  for (const std::string& model : models) {
    std::vector<std::string> faults;
    for (const gpu::KernelReport& kernel : KernelsOf(device, model, faults)) {
      kernels.push_back(Describe(model, kernel));
      // A stacked kernel has two more scalars for each binding. Those spill into vector registers.
      const bool spills = kernel.name.ends_with(", stacked") ? kernel.counts.at("Spilled VGPRs") > 0
                                                             : kernels.back().at("spills") != 0;
      if (spills) faults.push_back(kernel.name + " spills registers");
    }
    for (const std::string& fault : faults)
      fmt::print(stderr, "kernel-stats: {}/{}\n", model, fault);
    sound = sound && faults.empty();
  }
  if (json) {
    fmt::print("{}\n", Json{{"device", device.info().name}, {"kernels", kernels}}.dump(2));
  } else {
    PrintTable(kernels);
  }
  return sound;
}

}  // namespace
}  // namespace throng

int main(int argc, char** argv) try {
  CLI::App app("Each kernel's instructions, registers and spills on an AMD GPU.", "kernel-stats");
  std::vector<std::string> models;
  std::string kernel;
  bool json = false;
  app.add_option("MODEL", models, "Built-in models; all by default");
  app.add_flag("--json", json, "Print JSON");
  app.add_option("--disassemble", kernel, "Print the machine code of one")
      ->type_name("MODEL/KERNEL");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  const throng::gpu::Device device({.choice = "gpu", .report_kernels = true});
  if (kernel.empty()) return throng::Report(device, models, json) ? 0 : 1;
  throng::Disassemble(device, kernel);
} catch (const std::exception& error) {
  fmt::print(stderr, "kernel-stats: {}\n", error.what());
  const auto* known = dynamic_cast<const throng::Error*>(&error);
  return known && known->code() != throng::Error::Code::kPrecondition ? 2 : 1;
}
