#include "server/engine/snapshot.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "server/base/names.h"
#include "server/engine/library.h"
#include "server/formats/checkpoint_file.h"

namespace throng::engine {
namespace {

std::vector<std::uint64_t> ShapeOf(const Need& need) {
  const auto* image = std::get_if<gpu::ImageShape>(&need.shape);
  if (!image) return {need.bytes() / 4};
  return {std::max(image->layers, 1U), image->height, image->width,
          gpu::BytesPerTexel(image->format) / 4};
}

// Returns the bytes of each array.
std::vector<std::uint64_t> CheckArrays(const v1::State& state, const Layout& layout) {
  std::vector<std::uint64_t> sizes;
  std::set<std::string> seen;
  for (const v1::Array& array : state.arrays()) {
    const auto need = layout.find(array.name());
    if (need == layout.end() || !need->second.saved || !seen.insert(array.name()).second) {
      throw Invalid("it holds {}, which its model has no place for on this server",
                    Quoted(array.name()));
    }
    if (const auto shape = ShapeOf(need->second); !std::ranges::equal(array.shape(), shape)) {
      throw Invalid("its {} does not have the shape {} that its parameters give", array.name(),
                    fmt::join(shape, "x"));
    }
    sizes.push_back(need->second.bytes());
  }
  return sizes;
}

std::shared_ptr<const Snapshot> ReadSnapshot(formats::CheckpointReader& reader,
                                             const Program& program) {
  const auto snapshot = std::make_shared<Snapshot>(Snapshot{reader.header().state()});
  const Layout layout =
      program.StateLayout(model::Parameters(program.description()).With(snapshot->state.params()));
  Storage().CheckFits(program.device, program.limits, layout);
  const std::vector<std::uint64_t> sizes = CheckArrays(snapshot->state, layout);
  std::uint64_t total = 0;
  for (const std::uint64_t size : sizes) total += size;
  if (total >> 20 >= program.limits.upload_mib) {
    throw Error(Error::Code::kTooLarge, "it unpacks to {} MiB, and this server's limit is {} MiB",
                total >> 20, program.limits.upload_mib);
  }
  for (const std::uint64_t size : sizes) {
    // The kind that the CPU reads quickly, for unpacking and saving both read it again.
    reader.Read(
        snapshot->contents.emplace_back(program.device, size, gpu::Memory::kReadback).contents());
  }
  snapshot->inputs = Inputs(program.description(), reader);
  snapshot->state.clear_inputs();
  return snapshot;
}

}  // namespace

void Snapshot::Take(const Storage& storage, gpu::CommandList& commands) {
  for (const auto& [name, need] : storage.layout()) {
    if (!need.saved) continue;
    v1::Array& array = *state.add_arrays();
    array.set_name(name);
    for (const std::uint64_t extent : ShapeOf(need)) array.add_shape(extent);
    contents.push_back(std::visit([&](const auto& resource) { return commands.Read(resource); },
                                  storage.resources().at(name)));
  }
}

void Snapshot::Restore(const Storage& storage, gpu::CommandList& commands) const {
  for (int i = 0; i < state.arrays_size(); ++i) {
    std::visit([&](const auto& resource) { commands.Copy(contents[i], resource); },
               storage.resources().at(state.arrays(i).name()));
  }
}

std::string Archive::Pack() const {
  v1::Checkpoint whole = header;
  whole.set_written_by(THRONG_VERSION);
  std::vector<std::span<const std::byte>> arrays;
  if (snapshot) {
    *whole.mutable_state() = snapshot->state;
    for (const gpu::Buffer& array : snapshot->contents) arrays.emplace_back(array.contents());
    for (const auto& [name, input] : snapshot->inputs.all()) {
      *whole.mutable_state()->add_inputs() = input->source;
      arrays.push_back(std::as_bytes(std::span(input->file)));
    }
  }
  return formats::PackCheckpoint(whole, arrays);
}

Archive Unpack(std::string_view bytes, const std::string& file_name, const Library& library) {
  formats::CheckpointReader reader(bytes, file_name);
  try {
    Archive archive{library.Compile(reader.header().scene()), reader.header()};
    if (reader.header().has_state()) archive.snapshot = ReadSnapshot(reader, *archive.program);
    archive.header.clear_state();
    return archive;
  } catch (const formats::DamagedFile&) {
    throw;
  } catch (const Error& error) {
    throw Error(error.code(), "{}: {}", file_name, error.what());
  }
}

}  // namespace throng::engine
