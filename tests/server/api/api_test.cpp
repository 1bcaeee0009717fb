// The API over real sockets: streams, cancellation, and simulations side by side.

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <future>
#include <thread>

#include "tests/server/api/api.h"
#include "tests/server/engine/cut_loops.h"

namespace throng::test {
namespace {

TEST_F(Api, HashIsTheSameBatchedSteppedPlayedOrWatched) {
  for (const char* name : {"at-once", "one-by-one", "watched"}) Create(name);
  Watcher watcher(stub_, "watched");
  Call(&Stub::Play, "watched");
  for (int i = 0; i < 8; ++i) watcher.Ack(watcher.NextFrame());
  const std::uint64_t steps = Call(&Stub::Pause, "watched").simulation().step() + 1;

  const std::string expected = Reference().Step(static_cast<int>(steps)).Hash();
  EXPECT_EQ(Step("watched", 1).hash(), expected);
  EXPECT_EQ(Step("at-once", steps).hash(), expected);
  for (std::uint64_t i = 1; i < steps; ++i) Step("one-by-one", 1);
  EXPECT_EQ(Step("one-by-one", 1).hash(), expected);
}

TEST_F(Api, AStalledViewerSlowsNobodyAndThenGetsAFreshFrame) {
  Create("a");
  Watcher stalled(stub_, "a");
  Watcher lively(stub_, "a");
  stalled.NextFrame();
  for (std::uint64_t step = 0; step < 100; step += 10) {
    Step("a", 10);
    for (v1::Frame frame; frame.step() < step + 10; lively.Ack(frame)) {
      frame = lively.NextFrame();
      ASSERT_TRUE(frame.complete());
    }
  }
  stalled.Ack(stalled.NextFrame());
  const v1::Frame fresh = stalled.NextFrame();
  EXPECT_EQ(fresh.sequence(), 3);
  EXPECT_EQ(fresh.step(), 100);
}

TEST_F(Api, WatchRefusesABadCommandAndGoesOn) {
  Create("a");
  Watcher editor(stub_, "a");
  Watcher other(stub_, "a");
  other.NextFrame();
  Step("a", 4);
  v1::WatchRequest request;
  auto& params = *request.mutable_command()->mutable_parameters()->mutable_params();
  params["decay"].set_number_value(std::nan(""));
  editor.Send(request);
  EXPECT_THAT(editor.Next(v1::WatchResponse::kReceipt).receipt().error(),
              HasSubstr("decay must be a number from 0 to 1, not nan"));

  params["decay"].set_number_value(0.25);
  request.set_command_id(7);
  editor.Send(request);
  const v1::Receipt receipt = editor.Next(v1::WatchResponse::kReceipt).receipt();
  EXPECT_EQ(std::tuple(receipt.command_id(), receipt.step(), receipt.error()),
            std::tuple(7, 4, ""));
  EXPECT_TRUE(Eventually([&] {
    return other.Next(v1::WatchResponse::kSimulation)
               .simulation()
               .params()
               .at("decay")
               .number_value() == 0.25;
  }));
}

TEST_F(Api, ADisconnectReleasesThePointer) {
  Create("a");
  {
    Watcher watcher(stub_, "a");
    v1::WatchRequest request;
    request.mutable_command()->mutable_pointer()->set_tool("attract");
    watcher.Send(request);
    watcher.Next(v1::WatchResponse::kReceipt);
  }
  // A reset keeps a tool that is still held.
  const std::string untouched = Reference().Step(3).Hash();
  EXPECT_NE(Step("a", 3).hash(), untouched);
  EXPECT_TRUE(Eventually([&] {
    Call(&Stub::Reset, "a");
    return Step("a", 3).hash() == untouched;
  }));
}

TEST_F(Api, ADisconnectLeavesSomeoneElsesPointerAlone) {
  Create("a");
  v1::UseToolRequest press;
  press.mutable_pointer()->set_tool("attract");
  {
    Watcher watcher(stub_, "a");
    v1::WatchRequest request;
    *request.mutable_command()->mutable_pointer() = press.pointer();
    watcher.Send(request);
    watcher.Next(v1::WatchResponse::kReceipt);
    Call(&Stub::UseTool, "a", press);
  }
  EXPECT_EQ(Step("a", 100).hash(), Reference().Point("attract").Step(100).Hash());
}

TEST_F(Api, ALargeFrameComesInPiecesThatAStockClientAccepts) {
  Create("a", "agents=1000000 width=2048 height=2048 deposit=5");
  Step("a", 1);
  Watcher watcher(stub_, "a", 2048, 2048);
  std::uint32_t rows = 0;
  int messages = 0;
  for (v1::Frame part; !part.complete(); ++messages) {
    part = watcher.NextFrame();
    ASSERT_EQ(part.sequence(), 1);
    for (const v1::Strip& strip : part.strips())
      EXPECT_EQ(strip.top(), std::exchange(rows, rows + strip.rows()));
  }
  EXPECT_EQ(rows, 2048);
  EXPECT_GT(messages, 1);
}

TEST_F(Api, RecordedStatsDropNoRow) {
  Create("a", "agents=10 width=8 height=8 decay=0 evaporation=0 deposit=0.5 trail_max=10000");
  Step("a", 1);
  v1::StreamStatsRequest request;
  request.set_name("a");
  request.set_every(3);
  Context context;
  const auto stream = stub_.StreamStats(&context, request);
  v1::StreamStatsResponse response;
  ASSERT_TRUE(stream->Read(&response));
  Step("a", 900);
  for (std::uint64_t step = 1; step <= 901;) {
    for (const v1::StatsRow& row : response.rows()) {
      ASSERT_EQ(row.step(), std::exchange(step, step + 3));
      EXPECT_NEAR(row.stats().at("trail_total") / static_cast<double>(row.step()), 5, 1e-3);
    }
    ASSERT_TRUE(step > 901 || stream->Read(&response));
  }
  context.TryCancel();
}

TEST_F(Api, GridsTravelInChunksBothWays) {
  Create("a", "agents=1 width=601 height=499");
  std::vector<float> values(4 * 601 * 499);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i);
  const std::string bytes(reinterpret_cast<const char*>(values.data()), 4 * values.size());
  const auto upload = [&](std::size_t size) {
    Context context;
    v1::WriteGridResponse response;
    const auto stream = stub_.WriteGrid(&context, &response);
    v1::WriteGridRequest request;
    request.set_name("a");
    request.set_grid("trail");
    for (std::size_t first = 0; first < size; first += 999'999) {
      request.set_data(bytes.substr(first, std::min<std::size_t>(999'999, size - first)));
      stream->Write(request);
    }
    stream->WritesDone();
    return stream->Finish();
  };
  EXPECT_TRUE(upload(bytes.size()).ok());
  EXPECT_THAT(upload(100).error_message(), HasSubstr("takes 4798384 bytes, not 100"));

  v1::ReadGridRequest request;
  request.set_name("a");
  request.set_grid("trail");
  Context context;
  const auto stream = stub_.ReadGrid(&context, request);
  std::string received;
  for (v1::ReadGridResponse chunk; stream->Read(&chunk);) received += chunk.data();
  EXPECT_TRUE(stream->Finish().ok());
  EXPECT_TRUE(received == bytes);
}

TEST_F(Api, AnEndlessStepStarvesNobodyAndCanBeCancelled) {
  Create("heavy", "agents=20000 width=256 height=256");
  Create("light");
  Context context;
  auto call = StepWithoutEnd("heavy", context);
  EXPECT_EQ(Step("light", 50).step(), 50);
  context.TryCancel();
  EXPECT_EQ(call.get().error_code(), grpc::CANCELLED);
  EXPECT_TRUE(Eventually([&] { return Get("heavy").state() == v1::Simulation::STATE_PAUSED; }));
  EXPECT_GT(Get("heavy").step(), 0);
}

TEST_F(Api, PauseResetAndDeleteEndWaitingCalls) {
  Create("a");
  Watcher watcher(stub_, "a");
  watcher.NextFrame();
  const auto interrupted_by = [&](auto method) {
    Context context;
    auto call = StepWithoutEnd("a", context);
    Call(method, "a");
    return call.get().error_code();
  };
  EXPECT_EQ(interrupted_by(&Stub::Pause), grpc::ABORTED);
  EXPECT_EQ(interrupted_by(&Stub::Reset), grpc::ABORTED);
  EXPECT_EQ(interrupted_by(&Stub::DeleteSimulation), grpc::NOT_FOUND);
  EXPECT_EQ(watcher.Finish().error_code(), grpc::NOT_FOUND);
}

TEST_F(Api, AFailedStepIsReportedUntilAReset) {
  if (!DriverCutsLoops()) GTEST_SKIP() << "this driver cuts no loops";
  Create("a", "agents=70000 width=1 height=1 radius=2 crowd_limit=0", "flockers");
  Step("a", 1);
  EXPECT_EQ(status_.error_code(), grpc::FAILED_PRECONDITION);
  EXPECT_THAT(Get("a").failure(), HasSubstr("crowd_limit"));
  Call(&Stub::Play, "a");
  EXPECT_THAT(status_.error_message(), HasSubstr("needs a reset"));

  v1::SetParametersRequest request;
  *request.mutable_change()->mutable_params() = ParseValues("crowd_limit=16");
  request.mutable_change()->set_reset(true);
  Call(&Stub::SetParameters, "a", request);
  EXPECT_EQ(Step("a", 1).step(), 1);
}

TEST_F(Api, ShutdownEndsBusyAndStalledCalls) {
  Create("a");
  Watcher stalled(stub_, "a");
  stalled.NextFrame();
  Context context;
  auto call = StepWithoutEnd("a", context);
  server_.reset();
  EXPECT_EQ(call.get().error_code(), grpc::UNAVAILABLE);
  EXPECT_EQ(stalled.Finish().error_code(), grpc::UNAVAILABLE);
}

TEST_F(Api, AnswersHealthChecksAndReflection) {
  // Debian ships no stubs for these two, and their messages are short enough to write out.
  const auto ask = [&](const std::string& method, const std::string& message) {
    const grpc::Slice slice(message);
    const grpc::ByteBuffer request(&slice, 1);
    grpc::ByteBuffer response;
    Context context;
    std::promise<grpc::Status> done;
    grpc::GenericStub(channel_).UnaryCall(
        &context, method, {}, &request, &response,
        [&](const grpc::Status& status) { done.set_value(status); });
    EXPECT_TRUE(done.get_future().get().ok()) << method;
    grpc::Slice whole;
    std::ignore = response.DumpToSingleSlice(&whole);
    return std::string(whole.begin(), whole.end());
  };
  // status (1) = SERVING
  EXPECT_EQ(ask("/grpc.health.v1.Health/Check", ""), "\x08\x01");
  // list_services (7) = "*"
  EXPECT_THAT(ask("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", "\x3a\x01*"),
              HasSubstr("throng.v1.ThrongService"));
}

}  // namespace
}  // namespace throng::test
