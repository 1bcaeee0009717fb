#include "client/lib/calls/saving.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "client/lib/files/input_error.h"
#include "client/lib/files/paths.h"
#include "client/lib/video/video_writer.h"

namespace throng::client {
namespace {

constexpr auto kPictureFormats = std::to_array<FormatAbilities>({
    {.extension = ".png", .alpha = true, .sixteen_bits = true, .dpi = true},
    {.extension = ".webp", .alpha = true},
    {.extension = ".svg", .alpha = true, .dpi = true},
});

// Writes the data of every piece of an answer, and returns the last piece.
template <typename Request, typename Response>
Response Download(const Remote& remote,
                  std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(
                      grpc::ClientContext*, const Request&),
                  const Request& request, OutputFile& file) {
  // An earlier attempt may have broken off.
  file.CutBack();
  Response last;
  ResponseStream<Response> stream(remote, method, request);
  while (auto piece = stream.Next()) {
    file.Write(piece->data());
    last = *std::move(piece);
  }
  file.MarkWhole();
  return last;
}

std::uint64_t WriteArchive(const Remote& remote, const std::string& simulation, bool recording,
                           OutputFile& file) {
  auto request = Named<v1::SaveSimulationRequest>(simulation);
  request.set_recording(recording);
  request.set_folder(file.Folder());
  return Download(remote, &Stub::SaveSimulation, request, file).step();
}

}  // namespace

std::uint64_t WriteCheckpoint(const Remote& remote, const std::string& simulation,
                              OutputFile& file) {
  return WriteArchive(remote, simulation, /*recording=*/false, file);
}

std::uint64_t WriteRecording(const Remote& remote, const std::string& simulation,
                             OutputFile& file) {
  return WriteArchive(remote, simulation, /*recording=*/true, file);
}

bool NamesScene(const std::string& path) { return ExtensionOf(path) == ".toml"; }

void WriteScene(const Remote& remote, v1::SaveSceneRequest request, OutputFile& file) {
  request.set_folder(file.Folder());
  Download(remote, &Stub::SaveScene, request, file);
}

v1::ImageFormat PictureFormatOf(const std::string& path, const PictureOptions& options) {
  const std::string extension = ExtensionOf(path);
  if (std::ranges::count(kPictureFormats, extension, &FormatAbilities::extension) == 0) {
    throw InputError(fmt::format("'{}' does not end in .svg, .png or .webp", path));
  }
  RefuseUnfitOptions(path, options, kPictureFormats);
  if (extension == ".webp") return v1::IMAGE_FORMAT_WEBP;
  if (extension == ".svg") return v1::IMAGE_FORMAT_SVG;
  return options.bits == 16U ? v1::IMAGE_FORMAT_PNG_16 : v1::IMAGE_FORMAT_PNG;
}

v1::RenderImageRequest PictureRequest(const std::string& simulation, const v1::View& view,
                                      const PictureOptions& options, v1::ImageFormat format) {
  auto request = Named<v1::RenderImageRequest>(simulation);
  *request.mutable_view() = view;
  request.set_format(format);
  if (options.shutter) request.set_shutter(*options.shutter);
  request.set_transparent(options.transparent);
  if (options.dpi && !IsRaw(format)) request.set_dpi(*options.dpi);
  return request;
}

void CheckPicture(const Remote& remote, v1::RenderImageRequest request) {
  request.set_check_only(true);
  ResponseStream(remote, &Stub::RenderImage, request).Next();
}

PictureFacts WritePicture(const Remote& remote, const std::string& simulation, const v1::View& view,
                          const PictureOptions& options, OutputFile& file) {
  auto request = PictureRequest(simulation, view, options, PictureFormatOf(file.path(), options));
  request.set_folder(file.Folder());
  const v1::RenderImageResponse last = Download(remote, &Stub::RenderImage, request, file);
  return {.step = last.step(), .width = last.width(), .height = last.height()};
}

}  // namespace throng::client
