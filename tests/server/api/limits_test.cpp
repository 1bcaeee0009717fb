// The server's limits: each is refused with its figures, and leaves the server as it was.

#include "tests/server/api/api.h"

namespace throng::test {
namespace {

class ServerLimits : public Api {
 protected:
  void Attempt(const std::string& name, const std::string& params) {
    v1::Scene scene;
    scene.set_model("physarum");
    *scene.mutable_params() = ParseValues(params);
    Create(name, scene);
  }

  void ExpectRefusal(const std::string& figures) const {
    EXPECT_EQ(status_.error_code(), grpc::RESOURCE_EXHAUSTED);
    EXPECT_THAT(status_.error_message(), HasSubstr(figures));
  }
};

TEST_F(ServerLimits, Simulations) {
  Restart({.limits = {.simulations = 1}});
  Create("a");
  Attempt("b", kSmall);
  ExpectRefusal("its limit is 1");
  Load("b", Save("a"));
  ExpectRefusal("its limit is 1");
  Call(&Stub::DeleteSimulation, "a");
  Create("b");
}

TEST_F(ServerLimits, AgentsByEveryWayIn) {
  Create("large", "agents=701 width=61 height=47");
  const std::string large = Save("large");
  Restart({.limits = {.agents = 700}});
  Create("a");
  const std::string hash = Step("a", 0).hash();
  const std::string figures = "agents = 701 is past this server's limit of 700";
  Attempt("b", "agents=701");
  ExpectRefusal(figures);
  Set("a", "agents=701");
  ExpectRefusal(figures);
  Load("b", large);
  ExpectRefusal(figures);
  std::string rows = "x\n";
  for (int row = 0; row < 701; ++row) rows += "1\n";
  WriteInput("a", "agents", rows);
  ExpectRefusal(figures);
  EXPECT_EQ(Step("a", 0).hash(), hash);

  Create("growing", Parse("model = 'physarum'\nparams = { agents = 700, width = 61, height = 47 }\n"
                          "keyframes = [{ step = 4, ease = 'jump', params.agents = 701 }]"));
  Step("growing", 9);
  EXPECT_THAT(status_.error_message(), HasSubstr("at step 4, " + figures));
  EXPECT_EQ(Call(&Stub::Reset, "growing").simulation().state(), v1::Simulation::STATE_PAUSED);
}

TEST_F(ServerLimits, GridsAndPictures) {
  Restart({.limits = {.grid_side = 61, .picture_side = 100}});
  Create("a");
  Set("a", "width=62");
  ExpectRefusal("62x47, but this server's limit is 61");
  v1::RenderImageRequest request;
  request.mutable_view()->set_width(10);
  request.mutable_view()->set_height(101);
  Download(&Stub::RenderImage, "a", request);
  ExpectRefusal("10x101 is past this server's limit of 100");
  // A picture of no stated size fits the limit.
  EXPECT_FALSE(Download(&Stub::RenderImage, "a").empty()) << status_.error_message();
}

TEST_F(ServerLimits, UploadsPackedOrNot) {
  Create("empty-grid", "agents=10 width=512 height=512");
  const std::string small_file = Save("empty-grid");
  Restart({.limits = {.upload_mib = 1}});
  Load("a", small_file);
  ExpectRefusal("it unpacks to");
  Load("a", std::string(2 << 20, 'x'));
  ExpectRefusal("takes 1 MiB at once");
  // The refused bytes no longer count.
  EXPECT_TRUE(Eventually(
      [&] { return Parse("model = 'boids'" + std::string(900'000, ' ')).model() == "boids"; }));
}

TEST_F(ServerLimits, DeviceMemory) {
  Restart({.limits = {.gpu_memory_mib = 16}});
  Attempt("a", "agents=10 width=1024 height=1024");
  ExpectRefusal("this server's limit of 16 MiB");
  Create("a");
}

TEST_F(ServerLimits, Views) {
  Restart({.limits = {.views = 1}});
  Create("a");
  {
    Watcher first(stub_, "a");
    first.NextFrame();
    status_ = Watcher(stub_, "a").Finish();
    ExpectRefusal("its limit is 1");
  }
  EXPECT_TRUE(Eventually([&] { return Watcher(stub_, "a").NextFrame().complete(); }));
}

}  // namespace
}  // namespace throng::test
