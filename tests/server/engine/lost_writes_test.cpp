// Assigning to the copy of another agent is a mistake that is reported at its line.

#include "server/compiler/lost_writes.h"

#include "server/manifest/load_model.h"
#include "server/passes/primitives.h"
#include "tests/server/engine/sample_model.h"

namespace throng::test {
namespace {

void Check(const std::string& statements) {
  const model::Files files = SampleModel(
      "lattice = true\nfields.cash = { type = 'int' }\nlinks.ties.fields.trust = { type = 'int' }",
      "void move(inout Agent agent) {\n Agent other; Tie tie;\n" + statements + "\n}",
      "{ size = [9, 9], boundary = 'wrap' }");
  model::RefuseLostWrites(model::LoadModel("sample", files, engine::Primitives()));
}

TEST(LostWrites, AreRefused) {
  for (const char* statements : {
           "if (find_agent(uint(3), other)) { other.cash += 1; agent.cash -= 1; }",
           "if (find_agent_at(ivec2(0), other) && other.cash < 5) other.cash = other.cash + 1;",
           "for_each_agent_around(near, agent.position, 1) ++near.cash;",
           "for_each_tie(link, agent) link.other.cash--;",
           "for_each_tie(link, agent) link.trust *= 2;",
           "tie.source.position[0] = 1.0;",
       }) {
    EXPECT_THAT(ErrorOf([&] { Check(statements); }),
                testing::StartsWith("rules.glsl:3: this changes only a copy"))
        << statements;
  }
}

TEST(LostWrites, AreToldFromUsesOfACopy) {
  for (const char* statements : {
           "find_agent(0u, other); other.cash = 0; spawn(other);",
           "find_agent(0u, other); agent.cash += int(other.cash == 1) + int(other.cash >= 2);",
           "find_agent(0u, agent); agent.cash = 1;",
           "find_agent(0u, other); while (other.cash > 0) { ++agent.cash; --other.cash; }",
           "for_each_tie(link, agent) { link.other.cash /= 2; agent.cash += link.other.cash; }",
       }) {
    EXPECT_NO_THROW(Check(statements)) << statements;
  }
}

}  // namespace
}  // namespace throng::test
