#include "tests/server/harness.h"

#include <bit>
#include <cstdlib>
#include <sstream>
#include <utility>

#include "server/base/log.h"
#include "server/compiler/translator_process.h"
#include "server/manifest/load_model.h"
#include "server/passes/primitives.h"
#include "server/render/painter.h"
#include "server/runtime/slicer.h"
#include "server/simulation/archive.h"
#include "server/simulation/grid_transfer.h"

namespace throng::test {
namespace {

std::map<std::string, std::unique_ptr<Machine>> machines;

Machine& Cached(const std::string& key, const gpu::DeviceOptions& options) {
  auto& machine = machines[key];
  if (!machine) machine = std::make_unique<Machine>(options);
  return *machine;
}

class ValidationListener : public testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo&) override {
    const int count = gpu::ValidationMessageCount();
    EXPECT_EQ(count - std::exchange(seen_, count), 0) << "Vulkan validation messages; see the log";
  }

  int seen_ = 0;
};

}  // namespace

Machine::Machine(const gpu::DeviceOptions& options)
    : device(options), library(device, kPatient, {.folder = EXAMPLES_FOLDER, .uploads = true}) {}

Machine& DefaultMachine() { return Cached("default", {.validate = true}); }

Machine& FastMachine() { return Cached("fast", {}); }

Machine& MachineWith(int driver_threads, bool gpu_kernels) {
  gpu::DeviceOptions options{.choice = "cpu", .validate = true};
  // Two work-arounds are needed to run at all, and the other two change how results are rounded.
  if (gpu_kernels) {
    options.quirks = {.crashes_on_constants = true,
                      .waits_at_fences = true,
                      .slow_wide_groups = true,
                      .slow_sines = true};
  }
  // lavapipe reads this whenever an instance is made.
  setenv("LP_NUM_THREADS", std::to_string(driver_threads).c_str(), 1);
  Machine& machine = Cached(fmt::format("{} {}", driver_threads, gpu_kernels), options);
  unsetenv("LP_NUM_THREADS");
  return machine;
}

model::Values ParseValues(const std::string& assignments) {
  model::Values values;
  std::istringstream words(assignments);
  for (std::string word; words >> word;) {
    const std::size_t equals = word.find('=');
    values[word.substr(0, equals)].set_string_value(word.substr(equals + 1));
  }
  return values;
}

std::shared_ptr<const engine::Program> CompileModel(const model::Files& files) {
  return std::make_shared<engine::Program>(DefaultMachine().device,
                                           model::LoadModel("sample", files, engine::Primitives()));
}

std::string ErrorOf(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

std::array<int, 3> Pixels::at(int x, int y) const {
  const std::size_t first = 4 * (static_cast<std::size_t>(y) * width + x);
  return {rgba.at(first), rgba.at(first + 1), rgba.at(first + 2)};
}

Sim::Sim(const std::string& model, const std::string& params, const SimOptions& options)
    : Sim((options.machine ? *options.machine : DefaultMachine()).library.Compile(model), params,
          options) {}

Sim::Sim(const std::shared_ptr<const engine::Program>& program, const std::string& params,
         const SimOptions& options)
    : device_(program->device), sliced_(options.sliced) {
  v1::Scene scene;
  scene.set_preset(options.preset);
  scene.set_seed(options.seed);
  scene.set_start_step(options.start_step);
  *scene.mutable_params() = ParseValues(params);
  Run([&](auto& commands) {
    simulation_ = std::make_unique<engine::Simulation>(program, scene, commands);
  });
  simulation_->CheckMotion();
}

void RunOnDevice(gpu::CommandList& commands, bool sliced) {
  const auto run = [&](const std::vector<gpu::Piece>& pieces, engine::Slicer* slicer) {
    gpu::Submission submission(commands, pieces);
    submission.Wait();
    submission.CopyAside();
    if (slicer) slicer->Learn(Seconds(1), submission);
  };
  if (sliced) {
    engine::Costs costs;
    engine::Slicer slicer(commands, costs, Seconds(0));
    while (!slicer.done()) run(slicer.Cut().pieces, &slicer);
    return;
  }
  std::vector<gpu::Piece> whole;
  whole.reserve(commands.commands().size());
  for (const gpu::Command& command : commands.commands()) whole.push_back({&command});
  run(whole, nullptr);
}

void Sim::Run(const std::function<void(gpu::CommandList&)>& record) const {
  gpu::CommandList commands(device_);
  record(commands);
  RunOnDevice(commands, sliced_);
}

Sim& Sim::Step(int steps) {
  constexpr int kStepsPerList = 64;
  for (; steps > 0; steps -= kStepsPerList) {
    engine::KernelFault fault;
    Run([&](auto& commands) {
      for (int i = 0; i < std::min(steps, kStepsPerList); ++i) simulation_->Step(commands);
      fault = simulation_->ReadFault(commands);
    });
    fault.Raise();
  }
  return *this;
}

Sim& Sim::Apply(const v1::Command& command) {
  simulation_->CheckMotionAfter(command);
  Run([&](auto& commands) { simulation_->Apply(command, commands); });
  return *this;
}

Sim& Sim::Set(const std::string& params, bool reset) {
  v1::Command command;
  *command.mutable_parameters()->mutable_params() = ParseValues(params);
  command.mutable_parameters()->set_reset(reset);
  return Apply(command);
}

Sim& Sim::Point(const std::string& tool, double x, double y) {
  v1::Command command;
  command.mutable_pointer()->set_tool(tool);
  command.mutable_pointer()->set_x(x);
  command.mutable_pointer()->set_y(y);
  return Apply(command);
}

Sim& Sim::WriteAgents(const Table& agents, const std::string& kind) {
  engine::Columns columns;
  for (const auto& [name, values] : agents) {
    v1::Column& column = *columns.Add();
    column.set_name(name);
    column.set_integer(name == "id");
    std::vector<std::uint32_t> words;
    words.reserve(values.size());
    for (const double value : values) {
      words.push_back(column.integer() ? static_cast<std::uint32_t>(value)
                                       : std::bit_cast<std::uint32_t>(static_cast<float>(value)));
    }
    column.set_values(words.data(), 4 * words.size());
  }
  engine::AgentUpload upload;
  upload.Append(columns);
  Run([&](auto& commands) { simulation_->WriteAgents(kind, upload, commands); });
  return *this;
}

Sim& Sim::WriteGrid(const std::string& grid, const std::vector<float>& values) {
  const std::string_view bytes(reinterpret_cast<const char*>(values.data()), 4 * values.size());
  Run([&](auto& commands) { engine::WriteGrid(*simulation_, grid, bytes, commands); });
  return *this;
}

Sim::Sim(const std::string& file, const Machine& machine) : device_(machine.device) {
  const engine::Archive archive = engine::Unpack(file, "the checkpoint", machine.library);
  Run([&](gpu::CommandList& commands) {
    simulation_ = std::make_unique<engine::Simulation>(archive.program, archive.header.scene(),
                                                       commands, archive.snapshot.get());
  });
}

std::string Sim::Save() const {
  engine::Archive archive;
  *archive.header.mutable_scene() = simulation_->Scene();
  Run([&](gpu::CommandList& commands) { archive.snapshot = simulation_->TakeSnapshot(commands); });
  return archive.Pack();
}

std::string Sim::Hash() const {
  std::function<std::string()> hash;
  Run([&](auto& commands) { hash = simulation_->MeasureHash(commands); });
  return hash();
}

std::map<std::string, double> Sim::Stats() const {
  std::function<engine::Stats()> measured;
  Run([&](auto& commands) { measured = simulation_->MeasureStats(commands); });
  const engine::Stats stats = measured();
  return {stats.begin(), stats.end()};
}

Table Sim::Agents(const std::string& kind) const {
  std::optional<engine::AgentSnapshot> snapshot;
  Run([&](auto& commands) { snapshot = simulation_->ReadAgents(kind, commands); });
  Table table;
  for (const v1::Column& column : snapshot->Slice(0, snapshot->size())) {
    std::vector<double>& values = table[column.name()];
    for (std::size_t i = 0; i < snapshot->size(); ++i)
      values.push_back(engine::NumberAt(column, i));
  }
  return table;
}

std::string Sim::GridBytes(const std::string& grid) const {
  std::optional<engine::GridSnapshot> snapshot;
  Run([&](auto& commands) { snapshot.emplace(*simulation_, grid, commands); });
  return snapshot->Slice(0, snapshot->value_count());
}

std::string Sim::TableBytes(const std::string& table) const {
  gpu::Buffer copy;
  Run([&](auto& commands) {
    copy = commands.Read(simulation_->ContextFor(commands).state.buffer("table_" + table));
  });
  return {copy.contents<char>().data(), copy.size()};
}

Pixels Sim::Draw(int width, int height, const v1::Camera& camera) const {
  v1::View view;
  view.set_width(width);
  view.set_height(height);
  *view.mutable_camera() = camera;
  engine::Picture picture;
  Run([&](auto& commands) {
    picture = engine::Painter().Draw(*simulation_, view, engine::PixelFormat::kRgba, commands);
  });
  picture.fault.Raise();
  const auto bytes = picture.pixels.contents<std::uint8_t>();
  return {width, {bytes.begin(), bytes.end()}};
}

v1::Simulation Sim::Describe() const {
  v1::Simulation description;
  simulation_->Describe(description);
  return description;
}

}  // namespace throng::test

int main(int argc, char** argv) {
  throng::model::WorkIfTranslator(argc, argv);
  // Property tests are seeded and quick, unless the environment asks otherwise.
  setenv("RC_PARAMS", "seed=1 max_success=60", 0);
  throng::log::SetLeastLevel(throng::log::Level::kError);
  testing::InitGoogleMock(&argc, argv);
  testing::UnitTest::GetInstance()->listeners().Append(new throng::test::ValidationListener);
  const int status = RUN_ALL_TESTS();
  // Objects that are never destroyed get reported as their device goes.
  throng::test::machines.clear();
  return throng::gpu::ValidationMessageCount() == 0 ? status : EXIT_FAILURE;
}
