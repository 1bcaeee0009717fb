// A slow simulation harms only itself. Its work here would take hours, so no test needs a clock.

#include "tests/server/api/api.h"

namespace throng::test {
namespace {

class Turns : public Api {
 protected:
  void SetUp() override {
    Restart({}, FastMachine());
    Create("light");
  }

  void ExpectLightOneToStep() {
    const std::uint64_t before = Get("light").step();
    for (int i = 1; i <= 3; ++i) EXPECT_EQ(Step("light", 1).step(), before + i);
    EXPECT_TRUE(status_.ok()) << status_.error_message();
  }

  static v1::RenderImageRequest HeavyPicture() {
    v1::RenderImageRequest request;
    request.set_name("heavy");
    request.mutable_view()->set_width(2048);
    request.mutable_view()->set_height(2048);
    return request;
  }
};

TEST_F(Turns, OthersStepDuringALongStepAndDeletingEndsIt) {
  if (!FastMachine().device.info().software) GTEST_SKIP() << "a GPU finishes this step";
  Create("heavy", "agents=1000000 width=15 height=15", "vicsek");
  Context context;
  auto call = std::async(std::launch::async, [&] {
    v1::StepResponse response;
    return stub_.Step(&context, Steps("heavy", 1), &response);
  });
  ASSERT_TRUE(Eventually([&] { return Get("heavy").step() == 1; }));
  ExpectLightOneToStep();
  EXPECT_EQ(call.wait_for(std::chrono::seconds(0)), std::future_status::timeout);
  Call(&Stub::DeleteSimulation, "heavy");
  EXPECT_EQ(call.get().error_code(), grpc::NOT_FOUND);
  ExpectLightOneToStep();
}

TEST_F(Turns, OthersStepDuringALongPictureAndCancellingEndsIt) {
  Create("heavy", "agents=100000 width=150 height=150 size=10000 tile=false", "vicsek");
  // The same kernels cost nothing while the camera is on empty space.
  v1::RenderImageRequest empty = HeavyPicture();
  empty.mutable_view()->mutable_camera()->add_centre(1e5);
  empty.mutable_view()->mutable_camera()->add_centre(1e5);
  Download(&Stub::RenderImage, "heavy", empty);
  ASSERT_TRUE(status_.ok()) << status_.error_message();
  Context context;
  const auto reader = stub_.RenderImage(&context, HeavyPicture());
  Get("heavy");
  ExpectLightOneToStep();
  context.TryCancel();
  EXPECT_EQ(reader->Finish().error_code(), grpc::CANCELLED);
  EXPECT_EQ(Step("heavy", 1).step(), 1);
  EXPECT_TRUE(status_.ok()) << status_.error_message();
}

}  // namespace
}  // namespace throng::test
