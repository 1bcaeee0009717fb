#include "server/codecs/planes.h"

#include <webp/encode.h>

#include <algorithm>
#include <cmath>
#include <new>

namespace throng::stream {

Planes PlanesOf(const engine::Picture& picture) {
  std::uint8_t* const bytes = picture.pixels.contents<std::uint8_t>().data();
  return {.width = picture.view.width(),
          .height = picture.view.height(),
          .stride = picture.luma_stride(),
          .y = bytes,
          .u = bytes + picture.luma_bytes(),
          .v = bytes + picture.luma_bytes() * 5 / 4,
          .owner = std::make_shared<gpu::Buffer>(picture.pixels)};
}

WebPPicture BlankPicture(std::uint32_t width, std::uint32_t height) {
  WebPPicture picture;
  WebPPictureInit(&picture);
  picture.width = static_cast<int>(width);
  picture.height = static_cast<int>(height);
  return picture;
}

WebPPicture RowsOf(const Planes& planes, std::uint32_t first, std::uint32_t rows) {
  WebPPicture picture = BlankPicture(planes.width, rows);
  picture.y_stride = static_cast<int>(planes.stride);
  picture.uv_stride = picture.y_stride / 2;
  picture.y = planes.y + std::size_t{first} * picture.y_stride;
  picture.u = planes.u + std::size_t{first} / 2 * picture.uv_stride;
  picture.v = planes.v + std::size_t{first} / 2 * picture.uv_stride;
  return picture;
}

std::uint32_t ScaledSide(std::uint32_t side, double scale) {
  if (scale == 1) return side;
  return std::max<std::uint32_t>(2, 2 * std::lround(std::floor(side * scale / 2)));
}

Planes Shrunk(const Planes& planes, double scale) {
  if (scale == 1) return planes;
  const std::uint32_t width = ScaledSide(planes.width, scale);
  const std::uint32_t height = ScaledSide(planes.height, scale);
  const std::shared_ptr<WebPPicture> picture(new WebPPicture(RowsOf(planes, 0, planes.height)),
                                             [](WebPPicture* owned) {
                                               WebPPictureFree(owned);
                                               delete owned;
                                             });
  if (!WebPPictureRescale(picture.get(), static_cast<int>(width), static_cast<int>(height))) {
    throw std::bad_alloc();
  }
  return {width, height, width, picture->y, picture->u, picture->v, picture};
}

}  // namespace throng::stream
