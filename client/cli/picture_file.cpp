#include "client/cli/picture_file.h"

#include <fmt/core.h>
#include <strings.h>

#include <filesystem>

#include "client/lib/input_error.h"

namespace throng::cli {
namespace {

v1::ImageFormat FormatOf(const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension();
  if (strcasecmp(extension.c_str(), ".png") == 0) return v1::IMAGE_FORMAT_PNG;
  if (strcasecmp(extension.c_str(), ".webp") == 0) return v1::IMAGE_FORMAT_WEBP;
  throw client::InputError(fmt::format("'{}' does not end in .png or .webp", path));
}

v1::RenderImageRequest MakeRequest(const std::string& path, const PictureOptions& options) {
  v1::RenderImageRequest request;
  request.set_format(FormatOf(path));
  v1::View& view = *request.mutable_view();
  view.set_width(options.size.width);
  view.set_height(options.size.height);
  v1::Camera& camera = *view.mutable_camera();
  camera.mutable_centre()->Assign(options.centre.begin(), options.centre.end());
  camera.set_zoom(options.zoom);
  camera.set_yaw(options.yaw);
  camera.set_pitch(options.pitch);
  camera.set_follow(options.follow);
  return request;
}

}  // namespace

PictureFile::PictureFile(const std::string& path, const PictureOptions& options)
    : request_(MakeRequest(path, options)), file_(path) {}

// Only the server knows what is valid for a model, so it is asked for a single pixel.
void PictureFile::CheckCamera(const Remote& remote, const std::string& simulation) const {
  v1::RenderImageRequest request = request_;
  request.set_name(simulation);
  request.mutable_view()->set_width(1);
  request.mutable_view()->set_height(1);
  client::ResponseStream(remote, &Stub::RenderImage, request).Next();
}

PictureFile::Taken PictureFile::Save(const Remote& remote, const std::string& simulation) {
  request_.set_name(simulation);
  Taken taken;
  client::ResponseStream stream(remote, &Stub::RenderImage, request_);
  while (const auto piece = stream.Next()) {
    file_.Write(piece->data());
    taken = {.step = piece->step(), .size = {piece->width(), piece->height()}};
  }
  file_.Commit();
  return taken;
}

}  // namespace throng::cli
