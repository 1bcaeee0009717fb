#include "server/simulation/archive.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>

#include "server/base/name_lookup.h"
#include "server/formats/checkpoint_file.h"
#include "server/formats/client_paths.h"
#include "server/simulation/stored_look.h"

namespace throng::engine {
namespace {

std::uint64_t BytesOf(const v1::Array& array) {
  // Past any limit, and small enough for sums not to overflow.
  constexpr double kMost = 1e15;
  double bytes = 4;
  for (const std::uint64_t extent : array.shape()) {
    bytes = std::min(bytes * static_cast<double>(extent), kMost);
  }
  return static_cast<std::uint64_t>(bytes);
}

void CheckArrays(const v1::State& state, const Program& program) {
  const auto parameters = model::Parameters(program.description()).With(state.params());
  const Layout layout = program.StateLayout(parameters);
  try {
    Storage().CheckFits(program.device, program.limits, layout);
  } catch (const NoRoom& lack) {
    // If it would fit an empty device, the scheduler decides, for it may be able to make room.
    if (lack.bytes() > program.device.used_bytes()) throw;
  }
  std::set<std::string> seen;
  std::uint64_t total = 0;
  for (const v1::Array& array : state.arrays()) {
    const model::StateArray* known = program.schema().FindResource(array.name());
    if (!known || !known->saved || !seen.insert(array.name()).second) {
      throw Invalid("it holds {}, which its model has no place for on this server",
                    Quoted(array.name()));
    }
    if (const auto shape = ShapeOf(layout.at(array.name()));
        !std::ranges::equal(array.shape(), shape)) {
      throw Invalid("its {} does not have the shape {} that its parameters give", array.name(),
                    fmt::join(shape, "x"));
    }
    total += BytesOf(array);
  }
  if (total >> 20 >= program.limits.upload_mib) {
    throw Error(Error::Code::kTooLarge, "it unpacks to {} MiB, and this server's limit is {} MiB",
                total >> 20, program.limits.upload_mib);
  }
}

// Kernels and downloads trust the number of links.
void CheckTally(const std::string& name, const gpu::Buffer& words, const v1::State& state,
                const Program& program) {
  for (const model::LinkSet& set : program.schema().links) {
    if (set.tally.resource != name) continue;
    const auto parameters = model::Parameters(program.description()).With(state.params());
    if (words.contents<std::uint32_t>()[0] > program.SizesFor(parameters).capacity(set)) {
      throw Invalid("it has more {} than its parameters give room for", set.name);
    }
  }
}

std::shared_ptr<Snapshot> ReadSnapshot(formats::CheckpointReader& reader, const Program& program) {
  const v1::State& stored = reader.header().state();
  CheckArrays(stored, program);
  const auto snapshot = std::make_shared<Snapshot>(Snapshot{stored});
  for (const v1::Array& array : stored.arrays()) {
    // The kind that the CPU reads quickly, for unpacking and saving both read it again.
    snapshot->contents.emplace_back(program.device, BytesOf(array), gpu::Memory::kReadback);
    reader.Read(snapshot->contents.back().contents());
    CheckTally(array.name(), snapshot->contents.back(), stored, program);
  }
  snapshot->inputs = Inputs(program, reader);
  snapshot->state.clear_inputs();
  return snapshot;
}

}  // namespace

std::string Archive::Pack(const std::string& folder) const {
  v1::Checkpoint whole = header;
  whole.set_written_by(THRONG_VERSION);
  std::vector<std::span<const std::byte>> arrays;
  if (snapshot) {
    *whole.mutable_state() = snapshot->state;
    for (const gpu::Buffer& array : snapshot->contents) arrays.emplace_back(array.contents());
    for (const auto& [name, input] : snapshot->inputs.all()) {
      *whole.mutable_state()->add_inputs() = input->source;
      arrays.push_back(input->contents());
    }
  }
  formats::MakePathsRelative(whole, folder);
  return formats::PackCheckpoint(whole, arrays);
}

Archive Unpack(std::string_view bytes, const std::string& file_name, const ModelLibrary& library,
               const std::string& folder) {
  formats::CheckpointReader reader(bytes, file_name, folder);
  try {
    Archive archive{library.Compile(reader.header().scene()), reader.header()};
    const v1::Model& model = archive.program->description();
    const model::Values look = KeepStoredLook(*archive.header.mutable_scene(), model);
    if (archive.header.has_history()) KeepStoredLook(*archive.header.mutable_history(), model);
    if (reader.header().has_state()) {
      const auto snapshot = ReadSnapshot(reader, *archive.program);
      snapshot->state.mutable_params()->insert(look.begin(), look.end());
      archive.snapshot = snapshot;
    }
    archive.header.clear_state();
    return archive;
  } catch (const formats::DamagedFile&) {
    throw;
  } catch (const Error& error) {
    throw Error(error.code(), "{}: {}", file_name, error.what());
  }
}

}  // namespace throng::engine
