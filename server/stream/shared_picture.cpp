#include "server/stream/shared_picture.h"

namespace throng::stream {

v1::Frame SharedPicture::Header() const {
  const engine::Lens lens = image.lens();
  v1::Frame header;
  header.set_step(image.step);
  header.set_width(image.view.width());
  header.set_height(image.view.height());
  *header.mutable_camera() = image.view.camera();
  header.set_units_per_pixel(lens.units_per_pixel);
  header.mutable_right()->Assign(lens.right.begin(), lens.right.end());
  header.mutable_down()->Assign(lens.down.begin(), lens.down.end());
  header.mutable_repeats()->Assign(image.repeats.begin(), image.repeats.end());
  if (const auto scale = image.legend.Scale()) *header.mutable_colour_scale() = *scale;
  *header.mutable_timing() = timing;
  return header;
}

std::shared_ptr<Encoding> SharedPicture::Webp(const FrameEncoder& encoder,
                                              const v1::StreamSettings& settings) {
  std::shared_ptr<Encoding>& encoding = webp_[{settings.quality(), settings.scale()}];
  if (!encoding) encoding = encoder.Webp(image, settings);
  ++encoding->takers;
  return encoding;
}

std::shared_ptr<Encoding> SharedPicture::Lossless(const FrameEncoder& encoder,
                                                  const v1::Strip& strip) {
  std::shared_ptr<Encoding>& encoding = lossless_[strip.top()];
  if (!encoding) encoding = encoder.Lossless(image, strip);
  return encoding;
}

}  // namespace throng::stream
