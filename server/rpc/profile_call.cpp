// The Profile call, which times some steps as the scheduler really runs them, and then one frame.

#include <algorithm>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "server/codecs/h264_encoder.h"
#include "server/codecs/quantiser.h"
#include "server/codecs/webp.h"
#include "server/render/painter.h"
#include "server/rpc/handlers.h"
#include "server/runtime/recording_cost.h"
#include "server/stream/shared_picture.h"

namespace throng::rpc {
namespace {

using engine::PixelFormat;
// Not the call's own response, for batches add to it even after the call has been aborted.
using Findings = std::shared_ptr<v1::ProfileResponse>;

void AddTimings(const std::vector<gpu::Timing>& timings, double weight,
                google::protobuf::RepeatedPtrField<v1::PassTime>& passes) {
  for (const gpu::Timing& timing : timings) {
    auto pass = std::find_if(passes.begin(), passes.end(),
                             [&](const auto& it) { return it.name() == timing.label; });
    if (pass == passes.end()) {
      passes.Add()->set_name(timing.label);
      pass = std::prev(passes.end());
    }
    pass->set_milliseconds(pass->milliseconds() + weight * timing.milliseconds);
    pass->set_dispatches(pass->dispatches() + weight * timing.dispatches);
    if (timing.least_groups &&
        (!pass->has_least_workgroups() || *timing.least_groups < pass->least_workgroups())) {
      pass->set_least_workgroups(*timing.least_groups);
    }
  }
}

std::uint64_t LeastStepBytes(const engine::Simulation& simulation) {
  const engine::SizeContext sizes = simulation.sizes();
  std::uint64_t bytes = 0;
  for (const model::AgentSet& set : simulation.program()->schema().sets) {
    // Not the id, which a step has no need to write.
    bytes += 4 * (engine::ColumnsOf(set).size() - 1) * sizes.For(set).agents();
  }
  for (const auto& grid : simulation.program()->schema().grids) {
    if (!grid.role && sizes.parameters.IsOn(grid.when)) bytes += sizes.Of(grid).bytes();
  }
  return 2 * bytes;
}

// The frame before the steps is not timed: it allocates, and some drivers compile a kernel on first
// use. It also leaves an afterglow for the timed one to fade.
class FrameTimer {
 public:
  explicit FrameTimer(v1::View view) : view_(std::move(view)) {}

  void WarmUp(engine::Runner& runner, const std::function<void()>& then) {
    runner.BakeTextures();
    runner.lane().Submit([&](engine::Batch& batch) {
      Draw(runner, batch);
      batch.Then(then);
    });
  }

  engine::Picture Time(engine::Runner& runner, const Findings& findings) {
    runner.BakeTextures();
    engine::Picture picture;
    const auto record = [&](engine::Batch& batch) {
      picture = Draw(runner, batch);
      batch.Then([&batch, findings] {
        AddTimings(batch.commands().timings(), 1, *findings->mutable_draw_passes());
      });
    };
    runner.lane().Submit(record, /*timed=*/true);
    return picture;
  }

 private:
  engine::Picture Draw(const engine::Runner& runner, engine::Batch& batch) {
    return painter_.Draw(runner.simulation(), view_, PixelFormat::kYuv420, batch.commands());
  }

  v1::View view_;
  engine::Painter painter_;
};

void TimeEncoders(const stream::Planes& planes, v1::ProfileResponse& response) {
  const auto time = [&](const char* codec, const std::function<void()>& encode) {
    const Clock::time_point start = Clock::now();
    encode();
    v1::PassTime& encoder = *response.add_encoders();
    encoder.set_name(codec);
    encoder.set_milliseconds(stream::Milliseconds(Clock::now() - start));
  };
  time("webp", [&] {
    for (v1::Strip& strip : stream::PlanStrips(planes.width, planes.height, /*threads=*/1)) {
      stream::EncodeStrip(planes, stream::kDefaultQuality, strip);
    }
  });
  if (stream::H264Encoder::Takes(planes.width, planes.height)) {
    time("h264", [&] { stream::H264Encoder().Encode(planes, stream::kDefaultQuality); });
  }
}

}  // namespace

void ServeProfile(Backend& backend, const v1::ProfileRequest& request,
                  v1::ProfileResponse& response, UnaryCall& call) {
  const Findings findings = std::make_shared<v1::ProfileResponse>();
  const auto frame = request.has_view() ? std::make_shared<FrameTimer>(request.view()) : nullptr;
  const auto time_frame_and_answer = [&, findings, frame](engine::Runner& runner) {
    findings->set_record_microseconds(1e6 *
                                      engine::MeasureRecordingCost(runner.simulation()).count());
    std::optional<engine::Picture> picture;
    if (frame) picture = frame->Time(runner, findings);
    const auto answer = [&, findings, picture](v1::Simulation simulation) {
      response = *findings;
      *response.mutable_simulation() = std::move(simulation);
      backend.bulk.Post(call.Refuse(), [&, picture] {
        if (picture) TimeEncoders(stream::PlanesOf(*picture), response);
        call.Finish(grpc::Status::OK);
      });
    };
    runner.Inspect({.stats = true, .hash = true}, {answer, call.Refuse()});
  };

  backend.scheduler.With(
      request.name(), call.Refuse(), [=, &request, &call](engine::Runner& runner) {
        if (request.steps() == 0) throw Invalid("steps must be at least 1 for a profile, not 0");
        const auto start = std::make_shared<Clock::time_point>(Clock::now());
        if (frame) frame->WarmUp(runner, [start] { *start = Clock::now(); });
        findings->set_least_step_bytes(LeastStepBytes(runner.simulation()));
        const double weight = 1 / static_cast<double>(request.steps());
        const auto after_steps = [=, &call, self = runner.shared_from_this()](const auto&) {
          findings->set_wall_milliseconds(weight * stream::Milliseconds(Clock::now() - *start));
          Attempt(call.Refuse(), [&] { time_frame_and_answer(*self); });
        };
        const auto add_timings = [=](const auto& timings) {
          AddTimings(timings, weight, *findings->mutable_step_passes());
        };
        runner.Step({.steps = request.steps(),
                     .reply = {after_steps, call.Refuse()},
                     .cancelled = call.Cancelled(),
                     .on_timings = add_timings});
      });
}

}  // namespace throng::rpc
