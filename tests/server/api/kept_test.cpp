// Simulations that are paused and kept when their lease runs out. These tests wait for that, and
// never race it; threads/lease_test.cpp checks when it happens.

#include "tests/server/api/api.h"

namespace throng::test {
namespace {

using testing::ElementsAre;

constexpr double kMoment = 0.001;
constexpr double kDay = 24 * 3600;
// Its grids take a few MiB, which dwarfs all else.
constexpr const char* kWide = "agents=10 width=512 height=512";

class Kept : public Api {
 protected:
  v1::Simulation Lease(const std::string& name, double seconds, bool keep,
                       const std::string& params = kSmall) {
    v1::CreateSimulationRequest request;
    request.mutable_scene()->set_model("physarum");
    *request.mutable_scene()->mutable_params() = ParseValues(params);
    request.set_lease_seconds(seconds);
    request.set_keep_after_lease(keep);
    return Call(&Stub::CreateSimulation, name, request).simulation();
  }

  bool BecomesKept(const std::string& name) {
    return Eventually([&] { return Get(name).has_kept_seconds() || !status_.ok(); }) &&
           status_.ok();
  }

  void Abandon(const std::string& name, const std::string& params = kSmall) {
    Lease(name, kMoment, /*keep=*/true, params);
    ASSERT_TRUE(BecomesKept(name)) << status_.error_message();
  }

  v1::ListSimulationsResponse List() {
    Context context;
    v1::ListSimulationsResponse response;
    status_ = stub_.ListSimulations(&context, {}, &response);
    return response;
  }

  std::vector<std::string> Names() {
    const v1::ListSimulationsResponse list = List();
    std::vector<std::string> names;
    for (const v1::Simulation& simulation : list.simulations()) names.push_back(simulation.name());
    return names;
  }

  // Restarts with memory for two and a half wide simulations.
  void LimitMemory() {
    const std::uint64_t each = Lease("probe", 0, false, kWide).memory_bytes();
    Restart();
    const gpu::Device& device = DefaultMachine().device;
    const std::uint64_t used = device.used_bytes();
    Restart({.limits = {.gpu_memory_mib = (used + each * 5 / 2) >> 20}});
  }
};

TEST_F(Kept, ItPausesAndGoesOnWhereItWas) {
  Lease("a", 0.2, /*keep=*/true);
  // However late Play arrives, a lease runs out after it.
  Call(&Stub::Play, "a");
  Call(&Stub::RenewLease, "a");
  ASSERT_TRUE(BecomesKept("a"));
  const v1::Simulation listed = List().simulations(0);
  EXPECT_EQ(listed.state(), v1::Simulation::STATE_PAUSED);
  EXPECT_THAT(listed.kept_seconds(), testing::AllOf(testing::Gt(kDay / 2), testing::Le(kDay)));

  // Being renewed begins a new lease, whose end pauses it again.
  Call(&Stub::Play, "a");
  Call(&Stub::RenewLease, "a");
  ASSERT_TRUE(BecomesKept("a"));
  EXPECT_EQ(Get("a").state(), v1::Simulation::STATE_PAUSED);
  const v1::Simulation later = Step("a", 3);
  EXPECT_EQ(later.hash(), Reference().Step(static_cast<int>(later.step())).Hash());
}

TEST_F(Kept, TheEndOfALeaseEndsItsSteps) {
  Lease("a", 0.05, /*keep=*/true);
  Context context;
  auto stepping = std::async(std::launch::async, [&] {
    v1::StepResponse response;
    return stub_.Step(&context, Steps("a", kEndless), &response);
  });
  // The steps may begin only after the first lease.
  while (stepping.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout) {
    if (Get("a").has_kept_seconds()) Call(&Stub::RenewLease, "a");
  }
  EXPECT_EQ(stepping.get().error_code(), grpc::ABORTED);
  EXPECT_EQ(Get("a").state(), v1::Simulation::STATE_PAUSED);
}

TEST_F(Kept, ALoadedSimulationIsKeptToo) {
  Create("a");
  v1::LoadSimulationRequest request;
  request.set_name("b");
  request.set_lease_seconds(kMoment);
  request.set_keep_after_lease(true);
  Upload(&Stub::LoadSimulation, request, Save("a"));
  EXPECT_TRUE(BecomesKept("b"));
}

TEST_F(Kept, APlainLeaseStillDeletes) {
  Lease("a", kMoment, /*keep=*/false);
  EXPECT_FALSE(BecomesKept("a"));
  EXPECT_EQ(status_.error_code(), grpc::NOT_FOUND);
}

TEST_F(Kept, TheOneKeptLongestGivesUpItsPlace) {
  Restart({.limits = {.simulations = 3}});
  Lease("leased", 1000, /*keep=*/true);
  Abandon("older");
  Abandon("newer");
  // A request that fails for another reason costs nobody anything.
  Lease("wrong", 0, false, "decay=-1");
  EXPECT_EQ(status_.error_code(), grpc::INVALID_ARGUMENT);
  EXPECT_THAT(Names(), ElementsAre("leased", "newer", "older"));
  Create("x");
  EXPECT_THAT(Names(), ElementsAre("leased", "newer", "x"));
  Create("y");
  Lease("z", 0, false);
  EXPECT_EQ(status_.error_code(), grpc::RESOURCE_EXHAUSTED);
  EXPECT_THAT(Names(), ElementsAre("leased", "x", "y"));
}

TEST_F(Kept, OneThatIsSetGoingAgainKeepsItsPlace) {
  Restart({.limits = {.simulations = 1}});
  Abandon("a");
  Call(&Stub::Play, "a");
  Lease("b", 0, false);
  EXPECT_EQ(status_.error_code(), grpc::RESOURCE_EXHAUSTED);
  EXPECT_THAT(Names(), ElementsAre("a"));
  Call(&Stub::Pause, "a");
  Create("b");
  EXPECT_THAT(Names(), ElementsAre("b"));
}

TEST_F(Kept, ItsMemoryGoesOnlyIfThatHelps) {
  LimitMemory();
  Abandon("older", kWide);
  Abandon("newer", kWide);
  Lease("huge", 0, false, "agents=10 width=1024 height=1024");
  EXPECT_EQ(status_.error_code(), grpc::RESOURCE_EXHAUSTED);
  EXPECT_THAT(Names(), ElementsAre("newer", "older"));

  Create("x", kWide);
  EXPECT_THAT(Names(), ElementsAre("newer", "x"));
  Create("y");
  Set("y", kWide, /*reset=*/true);
  EXPECT_TRUE(status_.ok()) << status_.error_message();
  EXPECT_THAT(Names(), ElementsAre("x", "y"));
}

TEST_F(Kept, ACheckpointFindsRoomAsANewSimulationDoes) {
  Create("wide", kWide);
  const std::string file = Save("wide");
  LimitMemory();
  Abandon("older", kWide);
  Abandon("newer", kWide);
  Load("x", file);
  EXPECT_TRUE(status_.ok()) << status_.error_message();
  EXPECT_THAT(Names(), testing::Not(testing::Contains("older")));
}

TEST_F(Kept, ARequestNeverDeletesTheSimulationThatItIsAbout) {
  LimitMemory();
  Abandon("a", kWide);
  Create("b", kWide);
  Set("a", "height=500", /*reset=*/true);
  EXPECT_EQ(status_.error_code(), grpc::RESOURCE_EXHAUSTED);
  EXPECT_THAT(Names(), ElementsAre("a", "b"));
}

}  // namespace
}  // namespace throng::test
