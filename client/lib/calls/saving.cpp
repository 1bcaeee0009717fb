#include "client/lib/calls/saving.h"

#include <fmt/format.h>

#include <memory>
#include <utility>

#include "client/lib/files/input_error.h"
#include "client/lib/files/paths.h"

namespace throng::client {
namespace {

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

v1::ImageFormat PictureFormatOf(const std::string& path) {
  const std::string extension = ExtensionOf(path);
  if (extension == ".png") return v1::IMAGE_FORMAT_PNG;
  if (extension == ".webp") return v1::IMAGE_FORMAT_WEBP;
  throw InputError(fmt::format("'{}' does not end in .png or .webp", path));
}

void CheckPicture(const Remote& remote, const std::string& simulation, const v1::View& view,
                  v1::ImageFormat format) {
  auto request = Named<v1::RenderImageRequest>(simulation);
  *request.mutable_view() = view;
  request.set_format(format);
  request.set_check_only(true);
  ResponseStream(remote, &Stub::RenderImage, request).Next();
}

PictureFacts WritePicture(const Remote& remote, const std::string& simulation, const v1::View& view,
                          OutputFile& file) {
  auto request = Named<v1::RenderImageRequest>(simulation);
  *request.mutable_view() = view;
  request.set_format(PictureFormatOf(file.path()));
  request.set_folder(file.Folder());
  const v1::RenderImageResponse last = Download(remote, &Stub::RenderImage, request, file);
  return {.step = last.step(), .width = last.width(), .height = last.height()};
}

}  // namespace throng::client
