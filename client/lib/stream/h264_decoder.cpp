#include "client/lib/stream/h264_decoder.h"

#include <wels/codec_api.h>

#include <array>
#include <stdexcept>

namespace throng::client {

H264Decoder::H264Decoder() {
  if (WelsCreateDecoder(&decoder_) != 0) throw std::runtime_error("OpenH264 has no decoder");
  int log_level = WELS_LOG_QUIET;
  decoder_->SetOption(DECODER_OPTION_TRACE_LEVEL, &log_level);
  SDecodingParam parameters{};
  parameters.eEcActiveIdc = ERROR_CON_DISABLE;
  parameters.sVideoProperty.eVideoBsType = VIDEO_BITSTREAM_AVC;
  if (decoder_->Initialize(&parameters) != 0) {
    WelsDestroyDecoder(decoder_);
    throw std::runtime_error("OpenH264's decoder did not start");
  }
}

H264Decoder::~H264Decoder() { WelsDestroyDecoder(decoder_); }

std::optional<YuvPlanes> H264Decoder::Decode(const std::string& access_unit) {
  std::array<uint8_t*, 3> planes{};
  SBufferInfo info{};
  const DECODING_STATE state =
      decoder_->DecodeFrameNoDelay(reinterpret_cast<const uint8_t*>(access_unit.data()),
                                   static_cast<int>(access_unit.size()), planes.data(), &info);
  if (state != dsErrorFree || info.iBufferStatus != 1) return std::nullopt;
  const SSysMEMBuffer& layout = info.UsrData.sSystemBuffer;
  return YuvPlanes{.y = planes[0],
                   .u = planes[1],
                   .v = planes[2],
                   .luma_stride = static_cast<size_t>(layout.iStride[0]),
                   .chroma_stride = static_cast<size_t>(layout.iStride[1]),
                   .width = static_cast<uint32_t>(layout.iWidth),
                   .height = static_cast<uint32_t>(layout.iHeight)};
}

}  // namespace throng::client
