#pragma once

#include <cstdint>
#include <memory>

#include "server/render/painter.h"
#include "server/runtime/runner.h"
#include "server/runtime/weak.h"
#include "server/stream/shared_picture.h"

namespace throng::stream {

// Draws one simulation at one size from one camera, for all the views that want just that. Use it
// on the GPU thread, and only while the simulation exists.
class SharedView : public engine::Observer, public std::enable_shared_from_this<SharedView> {
 public:
  SharedView(engine::Runner& runner, const v1::View& view);

  // They hear of the simulation's events once this has taken them in.
  engine::WeakList<Observer>& observers() { return observers_; }
  bool Shows(const engine::Runner& runner, const v1::View& view) const;
  // Throws Error if the view could not be drawn in place of the present one.
  void Check(const v1::View& view) const;
  // Changes the size or camera, and keeps the working images that still fit.
  void Aim(const v1::View& view);

  // It grows from 1 whenever the picture may have changed.
  std::uint64_t version() const { return version_; }
  // Whether more steps are to come.
  bool running() const { return running_; }

  // A picture after this version that is as good as a new one: it is the present one, or not
  // yet finished, or younger than the age. Null if there is none.
  std::shared_ptr<SharedPicture> Recent(std::uint64_t version, Seconds age) const;
  // On a busy device, steps get as long after each picture as the picture took.
  Clock::time_point NextTurn() const;
  // These throw Error if the picture cannot be drawn.
  std::shared_ptr<SharedPicture> Draw(double frame_rate);
  // The present picture in PixelFormat::kRgba. While paused, it has the exposure of a still.
  std::shared_ptr<SharedPicture> DrawExact();

 private:
  void OnEvent(Event event) override;
  void OnStep(const engine::Simulation& simulation, engine::Batch& batch) override;

  std::shared_ptr<SharedPicture> NewPicture() const;
  // `previous` is compared with the new one, if it is given.
  std::shared_ptr<SharedPicture> Submit(engine::PixelFormat format,
                                        std::shared_ptr<SharedPicture> previous);
  // Once the device has drawn it. The shared view may be gone by then.
  static void Finish(SharedView* shared_view, SharedPicture& picture, const SharedPicture* previous,
                     Seconds busy);

  std::weak_ptr<engine::Runner> runner_;
  // Only the size and camera.
  v1::View view_;
  engine::Painter painter_;
  engine::WeakList<Observer> observers_;

  std::uint64_t version_ = 1;
  bool running_;
  std::shared_ptr<SharedPicture> latest_;
  // It is large, so it goes when the last view has sent it.
  std::weak_ptr<SharedPicture> exact_;
  Clock::time_point steps_turn_end_;
  // Whether the batch that is being recorded will report its time.
  bool timing_steps_ = false;
  Seconds steps_time_{};
};

}  // namespace throng::stream
