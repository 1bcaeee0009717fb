#pragma once

#include <memory>

#include "tests/server/harness.h"

namespace throng::test {

// Tests that share one model, which takes seconds to compile.
template <model::Files (*FilesOf)()>
class ModelSuite : public testing::Test {
 protected:
  static void SetUpTestSuite() { program = CompileModel(FilesOf()); }
  static void TearDownTestSuite() { program.reset(); }

  static inline std::shared_ptr<const engine::Program> program;
};

}  // namespace throng::test
