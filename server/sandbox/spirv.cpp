#include "server/sandbox/spirv.h"

namespace throng::model {
namespace {

constexpr std::size_t kHeaderWords = 5;
constexpr std::size_t kIdBoundWord = 3;

}  // namespace

Module::Module(std::span<const std::uint32_t> words)
    : header(words.begin(), words.begin() + kHeaderWords) {
  for (auto rest = words.subspan(kHeaderWords); !rest.empty();) {
    const std::uint32_t length = rest[0] >> spv::WordCountShift;
    const Instruction& read =
        instructions.emplace_back(Instruction{static_cast<spv::Op>(rest[0] & spv::OpCodeMask),
                                              {rest.begin() + 1, rest.begin() + length}});
    rest = rest.subspan(length);

    if (read.op >= spv::OpTypeVoid && read.op <= spv::OpTypeFunction) {
      types.emplace(read.operands[0], read);
    } else if (read.op == spv::OpConstant) {
      constants[read.operands[1]] = read.operands[2];
    } else if (read.op == spv::OpVariable) {
      variable_types[read.operands[1]] = types.at(read.operands[0]).operands[2];
    } else if (read.op == spv::OpName || read.op == spv::OpString) {
      names[read.operands[0]] = read.text(1);
    }
  }
}

std::vector<std::uint32_t> Module::Words() const {
  std::vector<std::uint32_t> words = header;
  for (const auto& [op, operands] : instructions) {
    words.push_back(static_cast<std::uint32_t>(operands.size() + 1) << spv::WordCountShift | op);
    words.insert(words.end(), operands.begin(), operands.end());
  }
  return words;
}

std::uint32_t Module::NewId() { return header[kIdBoundWord]++; }

}  // namespace throng::model
