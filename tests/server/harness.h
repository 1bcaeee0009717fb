#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "server/program/model_library.h"
#include "server/simulation/simulation.h"
#include "throng/v1/view.pb.h"

// Runs real simulations on the real driver. Validation is on, and any message fails the test.
namespace throng::test {

// For tests on a loaded machine.
inline constexpr Limits kPatient{.compile_seconds = 600};

// A device, and the built-in and example models compiled for it.
struct Machine {
  explicit Machine(const gpu::DeviceOptions& options);

  gpu::Device device;
  engine::ModelLibrary library;
};

Machine& DefaultMachine();
// lavapipe with this many threads, and optionally with the kernels that a real GPU gets.
Machine& MachineWith(int driver_threads, bool gpu_kernels = false);
// Without the validation layer, for runs of many thousand steps of kernels that other tests
// validate.
Machine& FastMachine();

// "agents=10 speed.0=2", as a shell would pass it.
model::Values ParseValues(const std::string& assignments);

// Compiles a model from the text of its files.
std::shared_ptr<const engine::Program> CompileModel(const model::Files& files);

// What the work throws, or "no error".
std::string ErrorOf(const std::function<void()>& work);

// Submits the list, whole or in the smallest slices that there can be, and waits.
void RunOnDevice(gpu::CommandList& commands, bool sliced = false);

// Columns by name.
using Table = std::map<std::string, std::vector<double>>;

struct Pixels {
  std::array<int, 3> at(int x, int y) const;
  bool operator==(const Pixels&) const = default;

  int width = 0;
  std::vector<std::uint8_t> rgba;
};

struct SimOptions {
  std::string preset;
  std::uint64_t seed = 0;
  std::uint64_t start_step = 0;
  // The default one if null.
  Machine* machine = nullptr;
  // Whether all its work is cut into the smallest slices that there can be.
  bool sliced = false;
};

// A simulation whose every method waits for the device.
class Sim {
 public:
  explicit Sim(const std::string& model, const std::string& params = "",
               const SimOptions& options = {});
  Sim(const std::shared_ptr<const engine::Program>& program, const std::string& params,
      const SimOptions& options = {});

  // Opens a .throng file.
  Sim(const std::string& file, const Machine& machine);

  // Throws if the device reports a fault.
  Sim& Step(int steps = 1);
  Sim& Set(const std::string& params, bool reset = false);
  Sim& Apply(const v1::Command& command);
  // An empty tool releases the pointer.
  Sim& Point(const std::string& tool, double x = 0, double y = 0);
  Sim& WriteAgents(const Table& agents, const std::string& kind = {});
  Sim& WriteGrid(const std::string& grid, const std::vector<float>& values);

  // The bytes of a .throng file.
  std::string Save() const;
  std::string Hash() const;
  std::map<std::string, double> Stats() const;
  Table Agents(const std::string& kind = {}) const;
  template <typename T = float>
  std::vector<T> Grid(const std::string& grid) const {
    return ValuesIn<T>(GridBytes(grid));
  }
  // A table's 32-bit components.
  template <typename T = float>
  std::vector<T> TableValues(const std::string& table) const {
    return ValuesIn<T>(TableBytes(table));
  }
  Pixels Draw(int width, int height, const v1::Camera& camera = {}) const;
  v1::Simulation Describe() const;

  // Submits what `record` records, and waits.
  void Run(const std::function<void(gpu::CommandList&)>& record) const;
  engine::Simulation& simulation() const { return *simulation_; }

 private:
  template <typename T>
  static std::vector<T> ValuesIn(const std::string& bytes) {
    std::vector<T> values(bytes.size() / sizeof(T));
    bytes.copy(reinterpret_cast<char*>(values.data()), bytes.size());
    return values;
  }

  std::string GridBytes(const std::string& grid) const;
  std::string TableBytes(const std::string& table) const;

  const gpu::Device& device_;
  bool sliced_ = false;
  std::unique_ptr<engine::Simulation> simulation_;
};

}  // namespace throng::test
