// RenderImage for SVG: the agents' paths, as lines for a pen plotter.

#include <algorithm>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "server/codecs/pens.h"
#include "server/render/painter.h"
#include "server/rpc/handlers.h"
#include "server/rpc/image_call.h"

namespace throng::rpc {
namespace {

// They bound the server's memory at some 500 MB. No plotter draws so much in a day.
constexpr std::uint64_t kMostPlotPoints = 10'000'000;
constexpr std::uint64_t kMostPlotSteps = 100'000;
// Of the page's shorter side.
constexpr double kWidestPen = 0.02;

Error TooMuchToPlot(const std::string& figures) {
  return {Error::Code::kTooLarge,
          "{}, and an SVG file may have {} points from {} steps; use a shorter shutter or fewer "
          "agents",
          figures, kMostPlotPoints, kMostPlotSteps};
}

class PlotCall : public ImageCall {
 public:
  using ImageCall::ImageCall;

 private:
  // Read it once its command list has run.
  struct Readback {
    engine::Picture aim;
    engine::World world;
    std::vector<engine::AgentSnapshot> kinds;
  };

  v1::View Plan(engine::Runner& runner) override {
    const engine::Simulation& present = runner.simulation();
    program_ = present.program();
    const model::Parameters& parameters = present.sizes().parameters;
    const engine::Shot shot(present, request().view(), program_->DarkroomOf(parameters),
                            engine::kLargestStillSide);
    program_->follow_camera.Choose(shot.view.camera().follow(), parameters, /*may_be_gone=*/false);
    darkroom_ = shot.darkroom;
    view_ = shot.view;
    if (pens_.emplace(present).all().empty()) {
      throw Invalid("this model's agents have no positions, so they have no paths to draw");
    }
    if (request().has_shutter()) darkroom_->shutter = request().shutter();
    if (darkroom_->shutter > 1) runner.ExpectReruns(darkroom_->shutter);
    return view_;
  }

  void Take(const engine::Runner& runner, gpu::CommandList& commands) override {
    constexpr std::uint64_t kWholeRun = std::numeric_limits<std::uint64_t>::max();
    PrepareRerun(runner, darkroom_->shutter > 1 ? darkroom_->shutter : kWholeRun, 1, commands);
    const std::uint64_t steps = rerun()->last_step() - rerun()->first_step();
    if (steps > kMostPlotSteps) throw TooMuchToPlot(fmt::format("the run has {} steps", steps));
    // Those that are born and die can be counted only on the way.
    std::uint64_t agents = 0;
    for (const model::AgentSet* set : pens_->kinds()) {
      if (!set->varies) agents += runner.simulation().sizes().For(*set).agents();
    }
    if (const std::uint64_t points = agents * (steps + 1); points > kMostPlotPoints) {
      throw TooMuchToPlot(
          fmt::format("{} agents at {} steps make {} points", agents, steps + 1, points));
    }
  }

  void OnTaken() override { ReadSteps(); }

  void ReadSteps() {
    ContinueRerun(std::bind_front(&PlotCall::ReadStep, this), [this](bool arrived) {
      if (arrived) rerun().reset();
      InBulk([this, arrived] {
        for (const Readback& readback : std::exchange(readbacks_, {})) Note(readback);
        if (!arrived) return OnGpuThread([this] { ReadSteps(); });
        Acknowledge();
        SendPiece(Plot(std::exchange(steps_, {})));
      });
    });
  }

  void ReadStep(const engine::Simulation& simulation, gpu::CommandList& commands) {
    Readback readback{engine::Painter().Aim(simulation, view_, commands), simulation.sizes().world};
    for (const model::AgentSet* set : pens_->kinds()) {
      readback.kinds.push_back(simulation.ReadAgents(set->name, commands));
    }
    readbacks_.push_back(std::move(readback));
  }

  void Note(const Readback& readback) {
    stream::Sightings sightings{readback.aim.lens(), readback.world};
    for (const engine::AgentSnapshot& agents : readback.kinds) {
      if ((points_ += agents.size()) > kMostPlotPoints) {
        throw TooMuchToPlot(
            fmt::format("the agents make {} points in {} steps", points_, steps_.size() + 1));
      }
      pens_->AddAgents(agents, sightings);
    }
    sightings.agents.shrink_to_fit();
    steps_.push_back(std::move(sightings));
  }

  std::string Plot(const std::vector<stream::Sightings>& steps) const {
    stream::SvgFile file(PageFor(steps.back()));
    std::uint64_t points = 0;
    stream::TracePaths(steps, [&](std::size_t pen, const stream::Polyline& line) {
      if (ended()) throw Error(Error::Code::kAborted, "the call was cancelled");
      if ((points += file.Add(pen, line)) > kMostPlotPoints) {
        throw TooMuchToPlot("the copies of the world that fill the page make too many points");
      }
    });
    return std::move(file).Finish();
  }

  stream::SvgFile::Page PageFor(const stream::Sightings& last) const {
    const double units =
        1e-3 * darkroom_->line_width * std::min(last.world.size[0], last.world.size[1]);
    const double widest = kWidestPen * std::min(view_.width(), view_.height());
    stream::SvgFile::Page page{
        .width = view_.width(),
        .height = view_.height(),
        .dpi = request().dpi(),
        .line_width = std::max(std::min(units / last.lens.units_per_pixel, widest), 1.0),
        .pens = pens_->all()};
    if (!request().transparent()) page.ground = stream::Packed(darkroom_->ground());
    return page;
  }

  // The pens point into it.
  std::shared_ptr<const engine::Program> program_;
  std::optional<stream::Pens> pens_;
  std::optional<engine::Darkroom> darkroom_;
  // Every step is seen through the camera of the last, as in an exposure.
  v1::View view_;
  std::vector<Readback> readbacks_;
  std::vector<stream::Sightings> steps_;
  std::uint64_t points_ = 0;
};

}  // namespace

Writer<v1::RenderImageResponse>* ServePlot(Backend& backend, const v1::RenderImageRequest& request,
                                           Rights rights) {
  const auto call = WriteOutbox<v1::RenderImageResponse>::Open<PlotCall>(backend, request, rights);
  call->Start();
  return call.get();
}

}  // namespace throng::rpc
