#include "server/program/program.h"

#include <algorithm>

#include "server/base/error.h"
#include "server/core/kernel_fault.h"
#include "server/core/shader_check_report.h"

namespace throng::engine {
namespace {

// By Guy Steele, Doug Lea and Christine Flood (2014).
std::uint64_t SplitMix64(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

const auto& PassesOf(const v1::Manifest& manifest, Phase phase) {
  if (phase == Phase::kStart) return manifest.start();
  if (phase == Phase::kBake) return manifest.bake();
  return phase == Phase::kStep ? manifest.step() : manifest.draw();
}

std::uint32_t Runs(const v1::Pass& pass, const model::Parameters& parameters) {
  const auto is_on = [&](const std::string& name) { return parameters.IsOn(name); };
  if (!std::ranges::all_of(pass.when(), is_on)) return 0;
  if (std::ranges::any_of(pass.unless(), is_on)) return 0;
  if (pass.repeat().empty()) return 1;
  return static_cast<std::uint32_t>(std::max(0.0, parameters.Size(pass.repeat())));
}

void CheckWorld(const SizeContext& sizes, const v1::World& declared) {
  constexpr float kWidest = 1e15;
  for (int axis = 0; axis < sizes.world.dimensions; ++axis) {
    if (const float size = sizes.world.size[axis]; !(size > 0 && size <= kWidest)) {
      throw Invalid("the world's size '{}' must be above 0 and at most {:g}, not {}",
                    declared.size(axis), kWidest, size);
    }
  }
}

}  // namespace

std::uint64_t RandomKey(std::uint64_t seed, std::uint64_t step, Phase phase, std::uint64_t pass,
                        std::uint64_t repetition) {
  const std::uint64_t purpose = static_cast<std::uint64_t>(phase) << 48 | pass << 32 | repetition;
  return SplitMix64(SplitMix64(SplitMix64(seed) ^ step) ^ purpose);
}

PassSequence::PassSequence(const model::Compiler& compiler, Phase phase)
    : phase_(phase), declared_(PassesOf(compiler.definition().manifest, phase)) {
  const bool baking = phase == Phase::kBake;
  const auto stage =
      baking || phase == Phase::kDraw ? model::ShaderKind::kDraw : model::ShaderKind::kRules;
  for (const v1::Pass& pass : declared_) {
    const PassSource source{compiler, pass, stage};
    passes_.push_back(baking ? MakeBake(source) : MakePass(source));
  }
}

void PassSequence::Declare(const SizeContext& sizes, Layout& layout) const {
  for (const auto& pass : passes_) pass->Declare(sizes, layout);
}

void PassSequence::Record(PassContext context, std::uint64_t seed, std::uint64_t step,
                          const std::function<void()>& after_each) const {
  // A sort draws no numbers and takes no place in the count, so adding one changes no result.
  std::uint64_t purpose = 0;
  for (int i = 0; i < declared_.size(); ++i) {
    const bool skipped = context.first_new_slot && declared_[i].over() != "agents";
    const std::uint32_t runs = skipped ? 0 : Runs(declared_[i], context.sizes.parameters);
    for (std::uint32_t run = 0; run < runs; ++run) {
      context.constants.random_key = RandomKey(seed, step, phase_, purpose, run);
      context.constants.repetition = run;
      passes_[i]->Record(context);
      if (after_each) after_each();
    }
    if (!declared_[i].function().empty()) ++purpose;
  }
}

Program::Program(const gpu::Device& gpu, model::Definition loaded, const Limits& bounds,
                 model::TrustLevel trust)
    : device(gpu),
      limits(bounds),
      definition(std::move(loaded)),
      compiler(device, definition, trust, Seconds(limits.compile_seconds)),
      start(compiler, Phase::kStart),
      step(compiler, Phase::kStep),
      draw(compiler, Phase::kDraw),
      bake(compiler, Phase::kBake),
      follow_camera(compiler),
      reductions(compiler),
      population(compiler),
      number_agents(CompileEngineKernel(compiler, "number_agents.comp")),
      order_by_id(model::ReordersAgents(manifest())
                      ? CompileEngineKernel(compiler, "order_by_id.comp")
                      : gpu::Kernel()),
      write_column(CompileEngineKernel(compiler, "write_column.comp")),
      to_rgba(CompileEngineKernel(compiler, "to_rgba.comp")),
      to_yuv(CompileEngineKernel(compiler, "to_yuv.comp")) {}

SizeContext Program::SizesFor(const model::Parameters& parameters) const {
  SizeContext sizes{device.info(), parameters, World(manifest().world(), parameters)};
  if (population.varies()) sizes.capacity_size = description().capacity();
  return sizes;
}

Layout Program::StateLayout(const model::Parameters& parameters) const {
  const SizeContext sizes = SizesFor(parameters);
  Layout layout = {{"population", {BufferShape{16}}},
                   {"fault", KernelFault::Room()},
                   {"params", {BufferShape{4 * parameters.Pack(false).size()}}},
                   {"look", {BufferShape{4 * parameters.Pack(true).size()}}}};
  CheckWorld(sizes, manifest().world());
  if (sizes.capacity() > limits.agents) {
    throw Error(Error::Code::kTooLarge, "{} = {} is past this server's limit of {}",
                sizes.capacity_size, sizes.capacity(), limits.agents);
  }
  for (const v1::Field& field : model::StoredFields(manifest())) {
    const Allocation values = sizes.Array(field.type(), sizes.capacity_size);
    // In id order, `row` is just the index.
    layout["field_" + field.name()] = field.name() == "row" ? values : Saved(values);
    if (model::ReordersAgents(manifest())) layout["sorted_" + field.name()] = values;
  }
  for (const v1::Grid& grid : description().grids()) {
    const Allocation texels = sizes.Grid(grid, description().species_size());
    const auto& shape = std::get<gpu::ImageShape>(texels.shape);
    if (std::max(shape.width, shape.height) > limits.grid_side) {
      throw Error(Error::Code::kTooLarge,
                  "{} needs a grid of {}x{}, but this server's limit is {} a side", texels.cause,
                  shape.width, shape.height, limits.grid_side);
    }
    layout["grid_" + grid.name()] = Saved(texels);
  }
  for (const v1::Table& table : manifest().tables()) {
    const std::string length = parameters.IsOn(table.when()) ? table.size() : "1";
    layout["table_" + table.name()] = Saved(sizes.Array(table.type(), length));
  }
  if (const std::uint64_t inputs = description().inputs_size(); inputs > 0) {
    layout["inputs_given"] = {BufferShape{4 * inputs}};
  }
  start.Declare(sizes, layout);
  step.Declare(sizes, layout);
  population.Declare(sizes, layout);
  reductions.Declare(layout);
  if (compiler.trust() == model::TrustLevel::kChecked) ShaderCheckReport::Declare(layout);
  return layout;
}

Layout Program::TextureLayout(const model::Parameters& parameters) const {
  Layout layout = {{"fault", KernelFault::Room()}};
  bake.Declare(SizesFor(parameters), layout);
  return layout;
}

}  // namespace throng::engine
