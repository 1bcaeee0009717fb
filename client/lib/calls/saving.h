#pragma once

// Writes a simulation into files. Each function fills a file that is already open, so that a bad
// path shows before any long work, and leaves it to the caller to commit it. All throw CallError,
// and std::runtime_error when the disk is full.

#include <cstdint>
#include <string>

#include "client/lib/files/output_file.h"
#include "client/lib/remote.h"
#include "client/lib/video/picture_options.h"

namespace throng::client {

// Both write a .throng file, and return the step at which it was saved.
std::uint64_t WriteCheckpoint(const Remote& remote, const std::string& simulation,
                              OutputFile& file);
std::uint64_t WriteRecording(const Remote& remote, const std::string& simulation, OutputFile& file);

// Whether a path to save to asks for a scene, by ending in .toml.
bool NamesScene(const std::string& path);
// The request's folder is taken from the file.
void WriteScene(const Remote& remote, v1::SaveSceneRequest request, OutputFile& file);

struct PictureFacts {
  std::uint64_t step = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

// By the path's extension. Throws InputError unless that is .png, .webp or .svg, and suits the
// options.
v1::ImageFormat PictureFormatOf(const std::string& path, const PictureOptions& options);
// A view without a camera takes the scene's.
v1::RenderImageRequest PictureRequest(const std::string& simulation, const v1::View& view,
                                      const PictureOptions& options, v1::ImageFormat format);
// Throws what drawing the picture would, without the work.
void CheckPicture(const Remote& remote, v1::RenderImageRequest request);
// In the format of the file's name. Only a piece of it is in memory at a time.
PictureFacts WritePicture(const Remote& remote, const std::string& simulation, const v1::View& view,
                          const PictureOptions& options, OutputFile& file);

}  // namespace throng::client
