#pragma once

#include <cstdint>
#include <string>

#include "client/cli/connect.h"
#include "client/cli/options.h"
#include "client/lib/output_file.h"

namespace throng::cli {

// A picture that is yet to be taken.
class PictureFile {
 public:
  struct Taken {
    std::uint64_t step = 0;
    Size size;
  };

  // Throws client::InputError unless the path is writable and ends in .png or .webp.
  PictureFile(const std::string& path, const PictureOptions& options);

  // Throws now what Save would throw later about the camera.
  void CheckCamera(const Remote& remote, const std::string& simulation) const;
  Taken Save(const Remote& remote, const std::string& simulation);

 private:
  v1::RenderImageRequest request_;
  client::OutputFile file_;
};

}  // namespace throng::cli
