#include "server/rpc/profiling.h"

#include <functional>
#include <optional>

#include "server/codecs/h264_encoder.h"
#include "server/codecs/quality.h"
#include "server/codecs/webp.h"
#include "server/runtime/bandwidth.h"
#include "server/runtime/profile.h"
#include "server/stream/shared_picture.h"

namespace throng::rpc {
namespace {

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

void Describe(const engine::Profile& profile, v1::ProfileResponse& response) {
  *response.mutable_simulation() = profile.simulation;
  response.set_wall_milliseconds(profile.wall_milliseconds);
  response.set_least_step_bytes(profile.least_step_bytes);
  response.mutable_step_passes()->Add(profile.step_passes.begin(), profile.step_passes.end());
  response.mutable_draw_passes()->Add(profile.draw_passes.begin(), profile.draw_passes.end());
}

}  // namespace

void ServeProfile(Backend& backend, const v1::ProfileRequest& request,
                  v1::ProfileResponse& response, Call& call) {
  const auto finish = [&](const engine::Profile& profile) {
    backend.InBulk(call.Refuse(), [&response, &call, profile] {
      Describe(profile, response);
      if (profile.picture) TimeEncoders(stream::PlanesOf(*profile.picture), response);
      call.Finish(grpc::Status::OK);
    });
  };
  backend.scheduler.With(request.name(), call.Refuse(), [&, finish](engine::Runner& runner) {
    const auto view = request.has_view() ? std::optional(request.view()) : std::nullopt;
    engine::RunProfile(runner, request.steps(), view, call.Cancelled(), {finish, call.Refuse()});
  });
}

void ServeBandwidth(Backend& backend, v1::MeasureBandwidthResponse& response, Call& call) {
  const auto reply =
      call.Answer<double>([&response](double rate) { response.set_bytes_per_second(rate); });
  backend.scheduler.Post(reply.fail, [&backend, reply] {
    engine::MeasureBandwidth(backend.scheduler.thread(), backend.limits, reply.succeed);
  });
}

}  // namespace throng::rpc
