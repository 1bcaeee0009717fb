#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <vector>

namespace throng::model {

struct Instruction {
  // The text that starts at this operand.
  std::string text(std::size_t operand) const {
    return reinterpret_cast<const char*>(&operands.at(operand));
  }

  spv::Op op;
  std::vector<std::uint32_t> operands;
};

// A SPIR-V module as glslang writes it, taken apart.
struct Module {
  explicit Module(std::span<const std::uint32_t> words);

  std::vector<std::uint32_t> Words() const;
  std::uint32_t NewId();

  std::vector<std::uint32_t> header;
  std::vector<Instruction> instructions;
  // These are by id, and do not follow later changes.
  std::map<std::uint32_t, Instruction> types;
  std::map<std::uint32_t, std::uint32_t> constants;
  std::map<std::uint32_t, std::string> names;
  // The type that each variable holds.
  std::map<std::uint32_t, std::uint32_t> variable_types;
};

}  // namespace throng::model
