#include "server/sandbox/race_detection.h"

#include <array>
#include <bit>
#include <boost/container_hash/hash.hpp>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/manifest/model_files.h"
#include "server/manifest/state_schema.h"
#include "server/sandbox/spirv_rewriter.h"

namespace throng::model {
namespace {

using Id = Rewriter::Id;

// Ways of touching are bits. Each further atomic operation has one of its own, above these.
constexpr std::uint32_t kWrites = 1;
constexpr std::uint32_t kReads = 2;
constexpr std::uint32_t kAdds = 4;

struct Access {
  std::string resource;
  // A table's index and perhaps a component, or a grid's coordinates as one vector.
  std::vector<Id> place;
  // Of the image, or of what is reached in the table.
  Id type = 0;
  std::uint32_t way = 0;
  // What is written.
  Id value = 0;
};

// Follows a module's instructions in order, and picks out those that touch tables and grids.
class AccessFinder {
 public:
  explicit AccessFinder(const Module& module) : module_(module) {}

  std::optional<Access> Read(const Instruction& instruction) {
    const auto& [op, operands] = instruction;
    switch (op) {
      case spv::OpLine:
        // The engine's own kernels share texels on purpose.
        in_engine_ = module_.names.at(operands[0]).starts_with(std::string(kOwnPrefix) + "engine/");
        return std::nullopt;
      case spv::OpVariable:
        NoteVariable(operands[1], Pointee(operands[0]));
        return std::nullopt;
      case spv::OpAccessChain:
        if (Access* entry = Derive(operands[1], operands[2])) {
          entry->place.assign(operands.begin() + 4, operands.end());
          entry->type = Pointee(operands[0]);
        }
        return std::nullopt;
      case spv::OpImageTexelPointer:
        if (Access* texel = Derive(operands[1], operands[2])) texel->place = {operands[3]};
        return std::nullopt;
      case spv::OpLoad:
        if (module_.types.at(operands[0]).op != spv::OpTypeImage) return Touch(operands[2], kReads);
        Derive(operands[1], operands[2]);
        return std::nullopt;
      case spv::OpStore:
        return Touch(operands[0], kWrites, operands[1]);
      case spv::OpImageRead:
        return Touch(operands[2], kReads, 0, operands[3]);
      case spv::OpImageWrite:
        return Touch(operands[0], kWrites, operands[2], operands[1]);
      case spv::OpAtomicExchange:
        return Touch(operands[2], kWrites, operands[5]);
      case spv::OpAtomicCompareExchange:
        return Touch(operands[2], kWrites, operands[6]);
      default:
        if (op < spv::OpAtomicIAdd || op > spv::OpAtomicXor) return std::nullopt;
        return Touch(operands[2], kAdds << (op - spv::OpAtomicIAdd));
    }
  }

 private:
  Id Pointee(Id pointer_type) const { return module_.types.at(pointer_type).operands[2]; }

  // A table is a block without a variable's name.
  void NoteVariable(Id variable, Id type) {
    const bool image = module_.types.at(type).op == spv::OpTypeImage;
    const auto name = module_.names.find(image ? variable : type);
    using enum StateArray::Kind;
    const std::string prefix = StateArray::ResourceOf(image ? kGrid : kTable, "");
    if (name == module_.names.end() || !name->second.starts_with(prefix)) return;
    const auto own_name = module_.names.find(variable);
    if (image || own_name == module_.names.end() || own_name->second.empty()) {
      handles_[variable] = {name->second, {}, type};
    }
  }

  Access* Derive(Id handle, Id from) {
    const auto found = handles_.find(from);
    return found == handles_.end() ? nullptr : &(handles_[handle] = found->second);
  }

  std::optional<Access> Touch(Id handle, std::uint32_t way, Id value = 0, Id texel = 0) const {
    const auto found = handles_.find(handle);
    if (found == handles_.end() || in_engine_) return std::nullopt;
    Access access = found->second;
    access.way = way;
    access.value = value;
    if (texel != 0) access.place = {texel};
    return access;
  }

  const Module& module_;
  bool in_engine_ = false;
  // Pointers and images that lead to a table or a grid.
  std::map<Id, Access> handles_;
};

std::set<std::string> ResourcesAtRisk(const Module& module) {
  AccessFinder finder(module);
  std::map<std::string, std::uint32_t> ways;
  for (const Instruction& instruction : module.instructions) {
    if (const auto access = finder.Read(instruction)) ways[access->resource] |= access->way;
  }
  std::set<std::string> resources;
  for (const auto& [resource, used] : ways) {
    if (used == kWrites || !std::has_single_bit(used)) resources.insert(resource);
  }
  return resources;
}

class RaceWatch : public Rewriter {
 public:
  explicit RaceWatch(Module& module)
      : Rewriter(module),
        finder_(module),
        watched_(ResourcesAtRisk(module)),
        touch_(Named("touch_(")) {
    for (const auto& [id, type] : module.types) {
      if (type.op == spv::OpTypeInt && type.operands[2] == 1) int_ = id;
    }
  }

 private:
  bool Visit(Instruction& instruction) override {
    const std::optional<Access> access = finder_.Read(instruction);
    if (!access || !watched_.contains(access->resource)) return true;
    const Instruction& type = module().types.at(access->type);
    if (type.op == spv::OpTypeImage) {
      WatchTexel(*access, type, instruction.op == spv::OpImageWrite);
    } else {
      WatchEntry(*access, type);
    }
    return true;
  }

  // Each component of an entry is a place of its own.
  void WatchEntry(const Access& access, const Instruction& type) {
    const Id zero = Constant(0);
    const Id index = AsUint(access.place.at(0));
    if (type.op != spv::OpTypeVector) {
      const Id component = access.place.size() > 1 ? AsUint(access.place[1]) : zero;
      Touch(access, {index, component, zero}, BitsOf(access.value, access.type));
      return;
    }
    for (std::uint32_t i = 0; i < type.operands[2]; ++i) {
      Touch(access, {index, Constant(i), zero}, BitsOf(access.value, type.operands[1], i));
    }
  }

  void WatchTexel(const Access& access, const Instruction& image, bool writes_vector) {
    const auto along = [&](std::uint32_t axis) {
      return AsUint(Compute(spv::OpCompositeExtract, {access.place.at(0), axis}, int_));
    };
    const Id scalar = image.operands[1];
    Id digest = BitsOf(writes_vector ? 0 : access.value, scalar);
    for (std::uint32_t i = 0; writes_vector && i < 4; ++i) {
      const Id earlier = Compute(spv::OpIMul, {digest, Constant(0x9e3779b9)});
      digest = Compute(spv::OpIAdd, {earlier, BitsOf(access.value, scalar, i)});
    }
    const bool layered = image.operands[4] == 1;
    Touch(access, {along(0), along(1), layered ? along(2) : Constant(0)}, digest);
  }

  // Of a scalar, or of a vector's component. Without a value they are 0.
  Id BitsOf(Id value, Id scalar, std::optional<std::uint32_t> component = std::nullopt) {
    if (value == 0) return Constant(0);
    if (component) value = Compute(spv::OpCompositeExtract, {value, *component}, scalar);
    const bool real = module().types.at(scalar).op == spv::OpTypeFloat;
    return real ? Compute(spv::OpBitcast, {value}) : AsUint(value);
  }

  void Touch(const Access& access, const std::array<Id, 3>& place, Id bits) {
    Call(touch_, {Constant(SubjectOf(access.resource)), place[0], place[1], place[2],
                  Constant(access.way), bits});
  }

  AccessFinder finder_;
  std::set<std::string> watched_;
  Id touch_;
  Id int_ = 0;
};

}  // namespace

bool MayRace(const Module& module) { return !ResourcesAtRisk(module).empty(); }

void WatchRaces(Module& module) { RaceWatch(module).Rewrite(); }

std::uint32_t SubjectOf(std::string_view resource) {
  return static_cast<std::uint32_t>(boost::hash_value(resource));
}

}  // namespace throng::model
