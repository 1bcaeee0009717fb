#include "server/stream/shared_picture.h"

namespace throng::stream {

v1::Frame SharedPicture::Header() const {
  const engine::Lens& lens = picture.lens();
  v1::Frame header;
  header.set_step(picture.step);
  header.set_width(picture.view.width());
  header.set_height(picture.view.height());
  *header.mutable_camera() = picture.view.camera();
  header.set_units_per_pixel(lens.units_per_pixel);
  header.mutable_right()->Assign(lens.right.begin(), lens.right.end());
  header.mutable_down()->Assign(lens.down.begin(), lens.down.end());
  *header.mutable_timing() = timing;
  return header;
}

std::shared_ptr<Encoding> SharedPicture::Webp(const Coder& coder,
                                              const v1::StreamSettings& settings) {
  std::shared_ptr<Encoding>& encoding = webp_[{settings.quality(), settings.scale()}];
  if (!encoding) encoding = coder.Webp(picture, settings);
  ++encoding->takers;
  return encoding;
}

std::shared_ptr<Encoding> SharedPicture::Lossless(const Coder& coder, const v1::Strip& strip) {
  std::shared_ptr<Encoding>& encoding = lossless_[strip.top()];
  if (!encoding) encoding = coder.Lossless(picture, strip);
  return encoding;
}

}  // namespace throng::stream
