// Recorded stats, with readers that go away or stall.
#include <limits>
#include <utility>

#include "server/base/counters.h"
#include "tests/server/api/api.h"

namespace throng::test {
namespace {

constexpr const char* kTiny = "agents=1 width=8 height=8";
// More rows than the server and a narrow link hold between them.
constexpr std::uint64_t kFlood = 10'000;

class StatsReader {
 public:
  StatsReader(Stub& stub, const std::string& name, const std::string& recorder = "",
              std::uint64_t rows_received = 0, std::uint64_t every = 1) {
    v1::StreamStatsRequest request;
    request.set_name(name);
    request.set_every(every);
    request.set_recorder(recorder);
    request.set_rows_received(rows_received);
    stream_ = stub.StreamStats(&context_, request);
  }
  ~StatsReader() { context_.TryCancel(); }

  // Reads on until the row of that step, or the end. Returns whether the rows of this call are
  // those of the steps from `first` on.
  bool Read(std::uint64_t first, std::uint64_t last = kEndless) {
    v1::StreamStatsResponse response;
    while (first + rows_ <= last && stream_->Read(&response)) {
      for (const v1::StatsRow& row : response.rows()) {
        if (row.step() != first + rows_++) return false;
      }
    }
    return last == kEndless || first + rows_ == last + 1;
  }

  std::uint64_t rows() const { return rows_; }

  grpc::Status Finish() {
    for (v1::StreamStatsResponse ignored; stream_->Read(&ignored);) continue;
    return stream_->Finish();
  }

 private:
  Context context_;
  std::unique_ptr<grpc::ClientReader<v1::StreamStatsResponse>> stream_;
  std::uint64_t rows_ = 0;
};

class RecordedStats : public Api {};

TEST_F(RecordedStats, ARecorderGoesOnFromTheRowsThatArrived) {
  Create("a", kTiny);
  {
    StatsReader lost(stub_, "a", "mine");
    ASSERT_TRUE(lost.Read(0, 0));
    Step("a", 20);
    ASSERT_TRUE(lost.Read(0, 20));
  }
  Step("a", 30);
  StatsReader again(stub_, "a", "mine", 7);
  EXPECT_TRUE(again.Read(7, 50));

  // The server need not have noticed that a link is dead.
  StatsReader successor(stub_, "a", "mine", 51);
  EXPECT_EQ(again.Finish().error_code(), grpc::ABORTED);
  Step("a", 5);
  EXPECT_TRUE(successor.Read(51, 55));

  EXPECT_THAT(StatsReader(stub_, "a", "mine", 57).Finish().error_message(), HasSubstr("only 56"));
  EXPECT_THAT(StatsReader(stub_, "a", "mine", 3).Finish().error_message(), HasSubstr("no longer"));
  EXPECT_THAT(StatsReader(stub_, "a", "mine", 56, 2).Finish().error_message(), HasSubstr("stay 1"));
}

TEST_F(RecordedStats, ARecorderEndsWhenToldAndWithItsSimulation) {
  const auto is_gone = [&](const std::string& recorder) {
    return StatsReader(stub_, "a", recorder, 1).Finish().error_code() == grpc::FAILED_PRECONDITION;
  };
  Create("a", kTiny);
  ASSERT_TRUE(StatsReader(stub_, "a", "told").Read(0, 0));
  ASSERT_TRUE(StatsReader(stub_, "a", "left").Read(0, 0));
  const std::uint64_t all = std::numeric_limits<std::uint64_t>::max();
  EXPECT_TRUE(StatsReader(stub_, "a", "told", all).Finish().ok());
  EXPECT_TRUE(is_gone("told"));
  Call(&Stub::DeleteSimulation, "a");
  Create("a", kTiny);
  EXPECT_TRUE(is_gone("left"));
}

TEST_F(RecordedStats, TheRecorderThatWasLeftFirstMakesRoom) {
  Restart({.limits = {.views = 3}});
  Create("a", kTiny);
  StatsReader busy(stub_, "a", "busy");
  ASSERT_TRUE(busy.Read(0, 0));
  for (const char* recorder : {"first", "second", "third"}) {
    ASSERT_TRUE(StatsReader(stub_, "a", recorder).Read(0, 0));
    ASSERT_TRUE(Eventually([] { return counters.views == 1; }));
  }
  Step("a", 2);
  EXPECT_TRUE(busy.Read(0, 2));
  EXPECT_TRUE(StatsReader(stub_, "a", "second", 1).Read(1, 2));
  EXPECT_THAT(StatsReader(stub_, "a", "first", 1).Finish().error_message(), HasSubstr("room"));
}

TEST_F(RecordedStats, AStalledReaderIsDroppedOnlyIfSomeoneWaitsForSteps) {
  Restart({}, FastMachine());
  // Otherwise gRPC would buffer megabytes of rows.
  grpc::ChannelArguments narrow = Direct();
  narrow.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  narrow.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 1024);
  Stub readers(
      grpc::CreateCustomChannel(server_->address(), grpc::InsecureChannelCredentials(), narrow));

  Create("paused", kTiny);
  StatsReader asleep(readers, "paused");
  ASSERT_TRUE(asleep.Read(0, 0));
  Context context;
  auto stepping = StepWithoutEnd("paused", context);
  std::uint64_t held_at = 0;
  ASSERT_TRUE(Eventually([&] {
    const std::uint64_t before = std::exchange(held_at, Get("paused").step());
    return held_at == before && held_at > 8192;
  }));
  held_at = Call(&Stub::Pause, "paused").simulation().step();

  Create("wanted", kTiny);
  StatsReader stalled(readers, "wanted");
  ASSERT_TRUE(stalled.Read(0, 0));
  EXPECT_EQ(Step("wanted", kFlood).step(), kFlood);
  EXPECT_TRUE(stalled.Read(0));
  const grpc::Status status = stalled.Finish();
  EXPECT_EQ(status.error_code(), grpc::RESOURCE_EXHAUSTED);
  EXPECT_THAT(status.error_message(), HasSubstr("were not read for 10 s"));
  EXPECT_THAT(status.error_message(), HasSubstr(fmt::format("at step {}", stalled.rows() - 1)));

  // This one has been stalled for longer.
  EXPECT_TRUE(asleep.Read(0, held_at));
  Step("paused", 3);
  EXPECT_TRUE(asleep.Read(0, held_at + 3));
}

}  // namespace
}  // namespace throng::test
