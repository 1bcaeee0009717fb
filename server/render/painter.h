#pragma once

#include <cstdint>
#include <string>

#include "server/core/lens.h"
#include "server/simulation/simulation.h"
#include "throng/v1/view.pb.h"

namespace throng::engine {

enum class PixelFormat { kRgba, kYuv420 };

// A drawn picture. Read its pixels once its command list has run.
struct Picture {
  // kYuv420 has the planes Y, U and V in a row, with Y padded to blocks of 8 x 2 pixels.
  std::uint32_t luma_stride() const { return 8 * gpu::DivideUp(view.width(), 8); }
  std::size_t luma_bytes() const { return luma_stride() * 2 * gpu::DivideUp(view.height(), 2); }

  const Lens& lens() const { return lens_bytes.contents<Lens>()[0]; }

  gpu::Buffer pixels;
  // Read back too, because only the device knows where a followed target is.
  gpu::Buffer lens_bytes;
  Legend legend;
  KernelFault fault;
  // As asked for, with the defaults filled in.
  v1::View view;
  std::uint64_t step = 0;
};

// Draws pictures of simulations, and keeps its working images from one to the next.
class Painter {
 public:
  // Throws Error for a view that is not valid or too large.
  Picture Draw(const Simulation& simulation, const v1::View& view, PixelFormat format,
               gpu::CommandList& commands);
  // Only the lens of the picture that Draw would make.
  Picture Aim(const Simulation& simulation, const v1::View& view, gpu::CommandList& commands);
  // Throws what Draw would, without drawing.
  void Check(const Simulation& simulation, const v1::View& view, PixelFormat format) const;

 private:
  // Readies `storage` and the lens, and returns what the draw passes need.
  PassContext Prepare(const Simulation& simulation, Picture& picture, PixelFormat format,
                      Storage& storage, gpu::CommandList& commands);
  FollowCamera::Choice TargetOf(const Simulation& simulation, const v1::View& view) const;

  Storage storage_;
  // What the latest picture followed.
  std::string followed_;
};

}  // namespace throng::engine
