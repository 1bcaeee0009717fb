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

  void Add(Instruction instruction) { module_.instructions.push_back(std::move(instruction)); }
  // Adds an instruction that makes a value, which is a uint unless a type is given.
  Id Compute(spv::Op op, std::vector<Id> operands, Id type = 0);
  void Call(Id procedure, std::vector<Id> arguments);
  // Unlike a bitcast, this takes an int and a uint alike.
  Id AsUint(Id integer) { return Compute(spv::OpBitwiseOr, {integer, integer}); }

  // These add to the module's declarations, whenever they are called.
  Id Constant(std::uint32_t value);
  // The module's own, if it has such a type.
  Id Type(spv::Op op, const std::vector<Id>& operands);
  // One that nothing else uses, so that it can be decorated.
  Id NewType(spv::Op op, std::vector<Id> operands);
  // If the module has a variable with this id, the new one takes its place.
  void DeclareVariable(Id variable, spv::StorageClass storage, Id type, const std::string& name);
  void Decorate(std::vector<Id> operands, spv::Op op = spv::OpDecorate);

  Module& module() const { return module_; }
  Id uint_type() const { return uint_; }
  // The id of the variable, or of the function if the name ends in "(". 0 if there is none.
  Id Named(const std::string& name) const;

 protected:
  // May change the instruction. Returns whether to keep it.
  virtual bool Visit(Instruction& instruction) = 0;
  // May add functions after the last.
  virtual void Finish() {}

 private:
  void AddDeclarations();

  Module& module_;
  Id void_ = 0;
  Id uint_ = 0;
  std::map<std::uint32_t, Id> constants_;
  std::map<Id, std::string> variables_;
  std::vector<Instruction> declarations_;
  std::vector<Instruction> decorations_;
};

}  // namespace throng::model
