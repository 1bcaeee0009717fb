#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "server/sandbox/spirv.h"

namespace throng::model {

// Goes through a module's instructions once, and lets a subclass add others before each.
class Rewriter {
 public:
  using Id = std::uint32_t;

  explicit Rewriter(Module& module);
  virtual ~Rewriter() = default;

  void Rewrite();

 protected:
  // May change the instruction. Returns whether to keep it.
  virtual bool Visit(Instruction& instruction) = 0;

  void Add(Instruction instruction) { module_.instructions.push_back(std::move(instruction)); }
  // Adds an instruction that makes a value, which is a uint unless a type is given.
  Id Compute(spv::Op op, std::vector<Id> operands, Id type = 0);
  void Call(Id procedure, std::vector<Id> arguments);
  Id Constant(std::uint32_t value);
  // Unlike a bitcast, this takes an int and a uint alike.
  Id AsUint(Id integer) { return Compute(spv::OpBitwiseOr, {integer, integer}); }

  Module& module() const { return module_; }
  // The id of the variable, or of the function if the name ends in "(". 0 if there is none.
  Id Named(const std::string& name) const;

 private:
  Module& module_;
  Id void_ = 0;
  Id uint_ = 0;
  std::map<std::uint32_t, Id> constants_;
};

}  // namespace throng::model
