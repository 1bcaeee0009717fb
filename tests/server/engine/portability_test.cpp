// What lavapipe forgives, and a GPU's compiler need not.

#include <algorithm>
#include <regex>

#include "server/compiler/glsl_to_spirv.h"
#include "server/passes/pass.h"
#include "server/sandbox/spirv.h"
#include "tests/server/harness.h"

namespace throng::test {
namespace {

TEST(Portability, NoSmoothstepHasItsEdgesReversed) {
  const std::regex edges(R"(smoothstep\((-?[\d.]+), (-?[\d.]+|-\w+),)");
  int checked = 0;
  for (const auto& [path, text] : model::EmbeddedFiles()) {
    for (std::sregex_iterator it(text.begin(), text.end(), edges); it != std::sregex_iterator();
         ++it) {
      // A named constant is positive, so it counts as 0 once negated.
      EXPECT_LT(std::stod((*it)[1]), std::strtod((*it)[2].str().c_str(), nullptr))
          << path << ": " << it->str();
      ++checked;
    }
  }
  EXPECT_GT(checked, 50);
}

TEST(Portability, TheKernelsOfASortMayNotFuseTheArithmeticOfACell) {
  const auto vicsek = DefaultMachine().library.Compile("vicsek");
  const gpu::Kernel kernel =
      engine::CompileStage(vicsek->compiler, "sort.comp", "COUNT", vicsek->schema().sets.front());
  const auto unfused = [](const model::Instruction& it) {
    return it.op == spv::OpDecorate && it.operands[1] == spv::DecorationNoContraction;
  };
  // Two products, a sum and a difference.
  EXPECT_GE(std::ranges::count_if(model::Module(kernel.spirv()).instructions, unfused), 4);
}

}  // namespace
}  // namespace throng::test
