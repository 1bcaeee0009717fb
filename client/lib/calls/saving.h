#pragma once

// Writes a simulation into files. Each function fills a file that is already open, so that a bad
// path shows before any long work, and leaves it to the caller to commit it. All throw CallError,
// and std::runtime_error when the disk is full.

#include <cstdint>
#include <string>

#include "client/lib/files/output_file.h"
#include "client/lib/remote.h"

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

// By the path's extension. Throws InputError unless that is .png or .webp.
v1::ImageFormat PictureFormatOf(const std::string& path);
// Throws what drawing the picture would, without the work.
void CheckPicture(const Remote& remote, const std::string& simulation, const v1::View& view,
                  v1::ImageFormat format);
// In the format of the file's name. A view without a camera takes the scene's.
PictureFacts WritePicture(const Remote& remote, const std::string& simulation, const v1::View& view,
                          OutputFile& file);

}  // namespace throng::client
