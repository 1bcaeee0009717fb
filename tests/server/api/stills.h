#pragma once

#include <optional>
#include <string>

#include "tests/server/api/api.h"

namespace throng::test {

// For tests of RenderImage.
class Stills : public Api {
 protected:
  static v1::RenderImageRequest Request(v1::ImageFormat format,
                                        std::optional<std::uint32_t> shutter = {}, int width = 96,
                                        int height = 64) {
    v1::RenderImageRequest request;
    request.set_format(format);
    if (shutter) request.set_shutter(*shutter);
    request.mutable_view()->set_width(width);
    request.mutable_view()->set_height(height);
    return request;
  }

  std::string Render(const std::string& name, const v1::RenderImageRequest& request) {
    std::string file = Download(&Stub::RenderImage, name, request);
    EXPECT_TRUE(status_.ok()) << status_.error_message();
    return file;
  }

  void ExpectRefused(const std::string& name, const v1::RenderImageRequest& request,
                     grpc::StatusCode code, const std::string& cause) {
    Download(&Stub::RenderImage, name, request);
    EXPECT_EQ(status_.error_code(), code) << cause;
    EXPECT_THAT(status_.error_message(), HasSubstr(cause));
  }
};

}  // namespace throng::test
