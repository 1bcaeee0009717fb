// RenderImage for pixels. A row of tiles is drawn, encoded and sent before the next is begun, so a
// poster needs no more memory than that row, however slowly the client reads.

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "server/codecs/image_file.h"
#include "server/formats/scene_file.h"
#include "server/render/exposure.h"
#include "server/rpc/handlers.h"
#include "server/rpc/image_call.h"
#include "server/rpc/taken_scene.h"

namespace throng::rpc {
namespace {

class ExposureCall : public ImageCall {
 public:
  using ImageCall::ImageCall;

 private:
  v1::View Plan(engine::Runner& runner) override {
    engine::Exposure::Options options{
        .format = sixteen_bits() ? engine::PixelFormat::kRgba16 : engine::PixelFormat::kRgba,
        .transparent = request().transparent(),
        .tile_samples = request().tile_samples()};
    if (request().has_shutter()) options.shutter = request().shutter();
    exposure_.emplace(runner.simulation(), request().view(), options);
    runner.ExpectReruns(exposure_->steps_back());
    return exposure_->view();
  }

  void Take(const engine::Runner& runner, gpu::CommandList& commands) override {
    if (is_png()) TakeScene(runner, commands);
    if (exposure_->steps_back() > 0 || tiles().size() > 1) {
      return PrepareRerun(runner, exposure_->steps_back(), tiles().size(), commands);
    }
    exposure_->Begin(tiles().front());
    Expose(runner.simulation(), commands);
    tiles_begun_ = 1;
  }

  void TakeScene(const engine::Runner& runner, gpu::CommandList& commands) {
    const v1::View& view = request().view();
    scene_.emplace(runner, /*history=*/true, view.has_camera() ? &view.camera() : nullptr,
                   commands);
    const engine::Program& program = *runner.simulation().program();
    if (!request().has_shutter() || !program.definition.engine_parameters.contains("shutter")) {
      return;
    }
    model::Values look;
    look["shutter"].set_number_value(request().shutter());
    scene_->FixLooks(look, program.description());
  }

  void OnTaken() override { rerun() ? BeginTile() : EndBand(); }

  void BeginTile() {
    exposure_->Begin(tiles()[tiles_begun_++]);
    ContinueTile();
  }

  void ContinueTile() {
    ContinueRerun(std::bind_front(&ExposureCall::Expose, this), [this](bool developed) {
      if (!developed) return ContinueTile();
      const bool band_is_whole = all_begun() || tiles()[tiles_begun_].left == 0;
      band_is_whole ? EndBand() : BeginTile();
    });
  }

  void Expose(const engine::Simulation& simulation, gpu::CommandList& commands) {
    exposure_->Gather(simulation, commands);
    if (simulation.step() < header().step()) return;
    band_.push_back(exposure_->Develop(simulation, commands));
  }

  void EndBand() {
    // No sooner, or the frames of a film would each hold a copy of the simulation at once.
    if (!file_) Acknowledge();
    if (all_begun()) {
      // The device has done its part, and others may need its memory.
      exposure_.reset();
      rerun().reset();
    }
    InBulk([this] {
      for (const engine::Picture& tile : band_) tile.fault.Raise();
      if (!file_) file_.emplace(request().format(), FileHeader());
      std::string piece = file_->Add(band_, [this] { return ended(); });
      band_.clear();
      SendPiece(std::move(piece));
    });
  }

  void OnSent() override {
    if (!exposure_) return End(grpc::Status::OK);
    OnGpuThread([this] { BeginTile(); });
  }

  stream::ImageHeader FileHeader() const {
    stream::ImageHeader file{.width = header().width(),
                             .height = header().height(),
                             .sixteen_bits = sixteen_bits(),
                             .transparent = request().transparent(),
                             .quality = request().view().quality(),
                             .dpi = request().dpi()};
    if (scene_) {
      file.texts = formats::PngTextsOf(scene_->Format(request().folder()), header().step());
    }
    return file;
  }

  bool is_png() const {
    const v1::ImageFormat format = request().format();
    return format == v1::IMAGE_FORMAT_UNSPECIFIED || format == v1::IMAGE_FORMAT_PNG ||
           format == v1::IMAGE_FORMAT_PNG_16;
  }
  bool sixteen_bits() const {
    const v1::ImageFormat format = request().format();
    return format == v1::IMAGE_FORMAT_PNG_16 || format == v1::IMAGE_FORMAT_RGBA_16;
  }
  const std::vector<engine::Tile>& tiles() const { return exposure_->tiles(); }
  bool all_begun() const { return tiles_begun_ == tiles().size(); }

  std::optional<TakenScene> scene_;
  // Until the last tile has been drawn.
  std::optional<engine::Exposure> exposure_;
  std::size_t tiles_begun_ = 0;
  std::vector<engine::Picture> band_;
  std::optional<stream::ImageFile> file_;
};

}  // namespace

Writer<v1::RenderImageResponse>* ServeExposure(Backend& backend,
                                               const v1::RenderImageRequest& request,
                                               Rights rights) {
  const auto call =
      WriteOutbox<v1::RenderImageResponse>::Open<ExposureCall>(backend, request, rights);
  call->Start();
  return call.get();
}

}  // namespace throng::rpc
