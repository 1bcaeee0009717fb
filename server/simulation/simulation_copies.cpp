// Copies of a Simulation, through which its past is shown.

#include "server/base/name_lookup.h"
#include "server/simulation/simulation.h"

namespace throng::engine {

Simulation Simulation::Husk() const {
  Simulation husk = *this;
  husk.opening_.reset();
  husk.storage_ = {};
  husk.steps_.Clear();
  husk.textures_ = {};
  return husk;
}

// It stays the same run, so that what is known of its kernels' times still holds.
void Simulation::Refill(const Snapshot* snapshot, gpu::CommandList& commands) {
  const std::uint64_t run = run_;
  snapshot ? Restore(*snapshot, commands) : Restart(chosen_, commands);
  run_ = run;
}

void Simulation::ShareTextures(const Simulation& other) {
  if (program_->TextureLayout(running_) == program_->TextureLayout(other.running_)) {
    textures_ = other.textures_;
  }
}

// The two share the buffer `look`, which no step reads.
Simulation Simulation::WithLookOf(const Simulation& other, gpu::CommandList& commands) const {
  Simulation shown = *this;
  if (running_.Pack(/*look=*/true) != other.running_.Pack(/*look=*/true)) {
    // With every value given, none follows another.
    model::Values values = running_.values();
    for (const auto& [key, value] : other.running_.values()) {
      const v1::Parameter& parameter =
          GetNamed(program_->description().parameters(), key.substr(0, key.find('.')), "");
      if (parameter.kind() == v1::Parameter::KIND_LOOK) values[key] = value;
    }
    shown.Adopt(running_.With(values), commands);
  }
  shown.ShareTextures(other);
  return shown;
}

}  // namespace throng::engine
