#include "server/codecs/h264_encoder.h"

#include <fmt/format.h>
#include <wels/codec_api.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>

#include "server/codecs/quantiser.h"

namespace throng::stream {
namespace {

constexpr std::uint32_t kMacroblock = 16;
// Level 5.2, which is 4096 x 2304.
constexpr std::uint32_t kMostMacroblocks = 36'864;
// How much coarser to try after an overflow.
constexpr int kRetreat = 4;

int Even(std::uint32_t side) { return static_cast<int>(side + side % 2); }

void Require(int result, const char* action) {
  if (result != 0) {
    throw std::runtime_error(fmt::format("OpenH264 failed to {}, with code {}", action, result));
  }
}

void Configure(SEncParamExt& parameters, int width, int height) {
  parameters.iUsageType = CAMERA_VIDEO_REAL_TIME;
  parameters.iPicWidth = width;
  parameters.iPicHeight = height;
  // The quality selector sets the quantiser, and no frame is ever lost, so one key frame is enough.
  parameters.iRCMode = RC_OFF_MODE;
  parameters.bEnableFrameSkip = false;
  parameters.bEnableAdaptiveQuant = false;
  parameters.bEnableBackgroundDetection = false;
  parameters.bEnableSceneChangeDetect = false;
  parameters.uiIntraPeriod = 0;
  // With threads of its own, version 2.3 crashes on frames that overflow its buffer.
  parameters.iMultipleThreadIdc = 1;
  // These two save about 8 % of the bytes. CABAC would save as much again, but OpenH264's decoder
  // then holds each picture back until the next.
  parameters.iComplexityMode = HIGH_COMPLEXITY;
  parameters.iLoopFilterAlphaC0Offset = parameters.iLoopFilterBetaOffset = 2;

  SSpatialLayerConfig& layer = parameters.sSpatialLayers[0];
  layer.iVideoWidth = width;
  layer.iVideoHeight = height;
  layer.fFrameRate = parameters.fMaxFrameRate = 30;
  // Other decoders would take a large picture for BT.709.
  layer.bVideoSignalTypePresent = true;
  layer.uiVideoFormat = VF_UNDEF;
  layer.bFullRange = false;
  layer.bColorDescriptionPresent = true;
  layer.uiColorPrimaries = CP_BT709;
  layer.uiTransferCharacteristics = TRC_IEC61966_2_1;
  layer.uiColorMatrix = CM_SMPTE170M;
}

}  // namespace

// The encoder for one size.
class H264Encoder::Session {
 public:
  Session(const Planes& planes, int quantiser) {
    ISVCEncoder* encoder = nullptr;
    Require(WelsCreateSVCEncoder(&encoder), "make an encoder");
    encoder_.reset(encoder);
    int log_level = WELS_LOG_QUIET;
    encoder_->SetOption(ENCODER_OPTION_TRACE_LEVEL, &log_level);
    encoder_->GetDefaultParams(&parameters_);
    Configure(parameters_, Even(planes.width), Even(planes.height));
    parameters_.sSpatialLayers[0].iDLayerQp = quantiser;
    Require(encoder_->InitializeExt(&parameters_), "start");
    // Only the parameters as it has completed them can be set again without a restart.
    Require(encoder_->GetOption(ENCODER_OPTION_SVC_ENCODE_PARAM_EXT, &parameters_), "start");
  }

  bool Fits(const Planes& planes) const {
    return parameters_.iPicWidth == Even(planes.width) &&
           parameters_.iPicHeight == Even(planes.height);
  }

  // Nothing if the frame overflows OpenH264's buffer, which ends the session.
  std::optional<AccessUnit> Encode(const Planes& planes, int quantiser) {
    if (std::exchange(parameters_.sSpatialLayers[0].iDLayerQp, quantiser) != quantiser) {
      Require(encoder_->SetOption(ENCODER_OPTION_SVC_ENCODE_PARAM_EXT, &parameters_),
              "change its quantiser");
    }
    const int stride = static_cast<int>(planes.stride);
    const SSourcePicture source{.iColorFormat = videoFormatI420,
                                .iStride = {stride, stride / 2, stride / 2},
                                .pData = {planes.y, planes.u, planes.v},
                                .iPicWidth = Even(planes.width),
                                .iPicHeight = Even(planes.height)};
    SFrameBSInfo output{};
    const int result = encoder_->EncodeFrame(&source, &output);
    if (result == cmMallocMemeError && quantiser < kCoarsestQuantiser) return std::nullopt;
    Require(result, "encode a frame");

    AccessUnit unit{.key = output.eFrameType == videoFrameTypeIDR};
    for (const SLayerBSInfo& layer : std::span(output.sLayerInfo, output.iLayerNum)) {
      unit.bytes.append(
          reinterpret_cast<const char*>(layer.pBsBuf),
          std::reduce(layer.pNalLengthInByte, layer.pNalLengthInByte + layer.iNalCount));
    }
    return unit;
  }

 private:
  std::unique_ptr<ISVCEncoder, void (*)(ISVCEncoder*)> encoder_{nullptr, WelsDestroySVCEncoder};
  SEncParamExt parameters_{};
};

bool H264Encoder::Takes(std::uint32_t width, std::uint32_t height) {
  return std::min(width, height) >= kMacroblock &&
         gpu::DivideUp(width, kMacroblock) * gpu::DivideUp(height, kMacroblock) <= kMostMacroblocks;
}

H264Encoder::H264Encoder() = default;
H264Encoder::~H264Encoder() = default;

H264Encoder::AccessUnit H264Encoder::Encode(const Planes& planes, std::uint32_t quality) {
  if (session_ && !session_->Fits(planes)) {
    session_.reset();
    finest_ = 0;
  }
  while (true) {
    const int quantiser = std::max(QuantiserFor(quality), finest_);
    if (!session_) session_ = std::make_unique<Session>(planes, quantiser);
    if (std::optional<AccessUnit> unit = session_->Encode(planes, quantiser))
      return std::move(*unit);
    session_.reset();
    finest_ = quantiser + kRetreat;
  }
}

}  // namespace throng::stream
