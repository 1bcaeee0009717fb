// Parameters that scale others, and the light versions of presets.

#include <cmath>

#include "server/base/name_lookup.h"
#include "server/manifest/load_model.h"
#include "server/passes/primitives.h"
#include "tests/server/engine/sample_model.h"

namespace throng::test {
namespace {

// `manifest` starts on line 3.
v1::Model ModelWithScale(const std::string& manifest, const std::string& scales = "side = 1") {
  const std::string parameters = fmt::format(R"(
[parameters]
scale = {{ type = "float", default = 1, min = 0.1, max = 10, scales = {{ {} }} }}
side = {{ type = "int", default = 540, min = 1, max = 3000 }}
speed = {{ type = "float", default = 2, min = 0, max = 100 }}
on = {{ type = "bool", default = false }})",
                                             scales);
  return model::LoadModel("sample", SampleModel(manifest + parameters), engine::Primitives())
      .description();
}

TEST(Scales, MultiplyByTheirPowersUnlessAValueIsGiven) {
  const v1::Model model = ModelWithScale("", "side = 1, agents = 2, speed = -1");
  const auto doubled = model::Parameters(model).With(ParseValues("scale=2"));
  EXPECT_EQ(doubled.Size("side"), 1080);
  EXPECT_EQ(doubled.Size("agents"), 4);
  EXPECT_EQ(doubled.Size("speed"), 1);

  const auto given = doubled.With(ParseValues("scale=4 side=7"));
  EXPECT_EQ(given.Size("side"), 7);
  EXPECT_EQ(given.Size("agents"), 16);
  // A scene lists every value.
  EXPECT_THAT(model::Parameters(model).With(given.values()).NamesThatDiffer(given),
              testing::IsEmpty());
  EXPECT_EQ(ErrorOf([&] { doubled.With(ParseValues("scale=10")); }),
            "side, which changes with scale, must be a whole number from 1 to 3000, not 5400");
}

TEST(Scales, DoNotDriftAsASliderIsDragged) {
  const v1::Model model = ModelWithScale("");
  model::Parameters parameters(model);
  for (int notch = 0; notch <= 3000; ++notch) {
    const double scale = std::pow(3.9, std::sin(notch / 200.0));
    parameters = parameters.With(ParseValues(fmt::format("scale={}", scale)));
    ASSERT_EQ(parameters.Size("side"), std::round(540 * scale)) << notch;
  }
}

TEST(LightVersions, HaveAllTheirValuesInADescription) {
  const v1::Model model = ModelWithScale(R"([presets]
full.params = { side = 1080, speed = 5 }
half = { light_version_of = "full", params = { scale = 0.5, on = true } })");
  // This is how a client sees it: as values to lay over the defaults.
  const auto half =
      model::Parameters(model).With(GetNamed(model.presets(), "half", "preset").params());
  EXPECT_EQ(half.Size("side"), 540);
  EXPECT_EQ(half.Size("speed"), 5);
  EXPECT_TRUE(half.IsOn("on"));
  EXPECT_THAT(model::Parameters(model, "half").NamesThatDiffer(half), testing::IsEmpty());
}

TEST(ScalesAndLightVersions, MistakesAreNamedWithTheirLine) {
  const auto expect = [](const std::string& manifest, const std::string& scales,
                         const std::string& error) {
    EXPECT_THAT(ErrorOf([&] { ModelWithScale(manifest, scales); }), testing::HasSubstr(error));
  };
  expect("", "sied = 1", "model.toml:5: unknown parameter 'sied'; did you mean 'side'?");
  expect("", "on = 1", "model.toml:5: 'on' is not a number");
  expect("", "side = nan", "model.toml:5: the power of 'side' must be finite");
  expect("", "scale = 1", "model.toml:5: 'scale' has 'scales' itself");
  const std::string other = "[parameters.b]\ntype = 'int'\ndefault = 1\nmax = 2\nscales.side = 1\n";
  expect(other + "min = 0", "", "model.toml:3: 'scales' is for a single number whose 'min' is");
  expect(other + "min = 1", "side = 1", "model.toml:3: only one parameter can scale 'side'");
  expect(other + "min = 1\nkind = 'look'", "", "model.toml:3: a look parameter cannot scale");
  expect("viewer_preset = 'defualt'", "", "unknown preset 'defualt'; did you mean 'default'?");
  expect("presets.a.light_version_of = 'b'", "", "model.toml:3: unknown preset 'b'");
  expect("presets.a.light_version_of = 'a'", "", "model.toml:3: 'light_version_of' must name an");
  expect("presets.a = { light_version_of = 'default', params.scale = 9 }", "side = 1",
         "model.toml:3: side, which changes with scale, must be");
}

}  // namespace
}  // namespace throng::test
