// The files that RenderImage writes, read back by the formats' own libraries.

#include <png.h>
#include <webp/decode.h>

#include <cstring>
#include <set>
#include <string_view>

#include "tests/server/api/stills.h"

namespace throng::test {
namespace {

using testing::ElementsAre;

std::vector<std::string> ChunkTypes(std::string_view png) {
  std::vector<std::string> types;
  for (png.remove_prefix(8); !png.empty();) {
    const std::string type(png.substr(4, 4));
    if (types.empty() || type != "IDAT" || types.back() != type) types.push_back(type);
    png.remove_prefix(12 + png_get_uint_32(reinterpret_cast<png_const_bytep>(png.data())));
  }
  return types;
}

// As libpng reads it. A warning fails the test.
struct ReadPng {
  explicit ReadPng(std::string_view file) {
    const auto complain = [](png_structp, png_const_charp message) { ADD_FAILURE() << message; };
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, complain, complain);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &file, [](png_structp from, png_bytep data, std::size_t size) {
      auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(from));
      rest.remove_prefix(rest.copy(reinterpret_cast<char*>(data), size));
    });
    png_read_info(png, info);
    bits = png_get_bit_depth(png, info);
    channels = png_get_channels(png, info);
    pixels_per_metre = png_get_pixels_per_meter(png, info);
    png_set_swap(png);
    png_set_filler(png, 0xffff, PNG_FILLER_AFTER);
    png_read_update_info(png, info);
    std::string row(png_get_rowbytes(png, info), '\0');
    for (std::uint32_t y = 0; y < png_get_image_height(png, info); ++y) {
      png_read_row(png, reinterpret_cast<png_bytep>(row.data()), nullptr);
      rgba += row;
    }
    png_read_end(png, nullptr);
    png_destroy_read_struct(&png, &info, nullptr);
  }

  int bits;
  int channels;
  std::uint32_t pixels_per_metre;
  // 16-bit values are little-endian.
  std::string rgba;
};

class ImageFiles : public Stills {
 protected:
  void SetUp() override {
    Create("a", "agents=700 width=61 height=47 draw_as=points line_width=0");
    Step("a", 6);
  }
};

TEST_F(ImageFiles, APngHasThePixelsAndSaysHowToShowAndPrintThem) {
  for (const bool deep : {false, true}) {
    for (const bool transparent : {false, true}) {
      auto request = Request(deep ? v1::IMAGE_FORMAT_RGBA_16 : v1::IMAGE_FORMAT_RGBA);
      request.set_transparent(transparent);
      const std::string pixels = Render("a", request);
      request.set_format(deep ? v1::IMAGE_FORMAT_PNG_16 : v1::IMAGE_FORMAT_PNG);
      request.set_dpi(254);
      request.set_tile_samples(2000);
      const std::string file = Render("a", request);
      EXPECT_THAT(ChunkTypes(file), ElementsAre("IHDR", "iTXt", "iTXt", "sRGB", "gAMA", "cHRM",
                                                "pHYs", "IDAT", "IEND"));
      const ReadPng png(file);
      EXPECT_EQ(png.bits, deep ? 16 : 8);
      EXPECT_EQ(png.channels, transparent ? 4 : 3);
      EXPECT_EQ(png.pixels_per_metre, 10'000);
      EXPECT_TRUE(png.rgba == pixels) << deep << transparent;
    }
  }
  EXPECT_EQ(ReadPng(Render("a", Request(v1::IMAGE_FORMAT_PNG))).pixels_per_metre, 0);

  // Sixteen bits are the eight-bit values, made finer.
  const std::string coarse = Render("a", Request(v1::IMAGE_FORMAT_RGBA));
  const std::string bytes = ReadPng(Render("a", Request(v1::IMAGE_FORMAT_PNG_16))).rgba;
  std::vector<std::uint16_t> fine(coarse.size());
  ASSERT_EQ(bytes.size(), 2 * fine.size());
  std::memcpy(fine.data(), bytes.data(), bytes.size());
  for (std::size_t i = 0; i < fine.size(); ++i) {
    ASSERT_NEAR(fine[i] / 257.0, static_cast<std::uint8_t>(coarse[i]), 1.01) << i;
  }
  EXPECT_GT(std::set(fine.begin(), fine.end()).size(), 256);
}

TEST_F(ImageFiles, ALosslessWebpHasThePixelsThatShow) {
  auto request = Request(v1::IMAGE_FORMAT_RGBA);
  request.set_transparent(true);
  const std::string pixels = Render("a", request);
  request.set_format(v1::IMAGE_FORMAT_WEBP);
  request.set_tile_samples(2000);
  const std::string file = Render("a", request);
  std::string decoded(pixels.size(), '\0');
  ASSERT_TRUE(WebPDecodeRGBAInto(reinterpret_cast<const std::uint8_t*>(file.data()), file.size(),
                                 reinterpret_cast<std::uint8_t*>(decoded.data()), decoded.size(),
                                 4 * 96));
  std::set<char> opacities;
  for (std::size_t i = 0; i < pixels.size(); i += 4) {
    const std::size_t hidden = pixels[i + 3] == 0 ? 3 : 0;
    ASSERT_EQ(decoded.substr(i + hidden, 4 - hidden), pixels.substr(i + hidden, 4 - hidden)) << i;
    opacities.insert(pixels[i + 3]);
  }
  EXPECT_GT(opacities.size(), 2);
}

TEST_F(ImageFiles, APngsSceneCarriesTheShutterThatWasAskedFor) {
  Set("a", "shutter=2 speed=2");
  Step("a", 4);
  const std::string first = Render("a", Request(v1::IMAGE_FORMAT_PNG, 7));
  EXPECT_EQ(Get("a").params().at("shutter").number_value(), 2);
  Create("again", Parse(first));
  Step("again", 10);
  EXPECT_TRUE(ReadPng(Render("again", Request(v1::IMAGE_FORMAT_PNG))).rgba == ReadPng(first).rgba);
}

}  // namespace
}  // namespace throng::test
