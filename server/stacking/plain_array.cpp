#include "server/stacking/plain_array.h"

namespace throng::stacking {
namespace {

Id QuadType(model::Rewriter& code) { return code.Type(spv::OpTypeVector, {code.uint_type(), 4}); }

}  // namespace

Id BlockOf(model::Rewriter& code, Id member) {
  const Id block = code.NewType(spv::OpTypeStruct, {member});
  code.Decorate({block, spv::DecorationBlock});
  code.Decorate({block, 0, spv::DecorationOffset, 0}, spv::OpMemberDecorate);
  return block;
}

PlainArray::PlainArray(model::Rewriter& code, Id variable, const std::string& name,
                       std::uint32_t words, bool texels)
    : code_(&code), variable_(variable), element_(words == 1 ? code.uint_type() : QuadType(code)) {
  if (texels) {
    constexpr Id kNoSampler = 2;
    const Id format = words == 1 ? spv::ImageFormatR32ui : spv::ImageFormatRgba32ui;
    image_ = code.Type(spv::OpTypeImage,
                       {code.uint_type(), spv::DimBuffer, 0, 0, 0, kNoSampler, format});
    code.DeclareVariable(variable, spv::StorageClassUniformConstant, image_, name);
  } else {
    const Id array = code.NewType(spv::OpTypeRuntimeArray, {element_});
    code.Decorate({array, spv::DecorationArrayStride, 4 * words});
    code.DeclareVariable(variable, spv::StorageClassStorageBuffer, BlockOf(code, array), name);
  }
}

Id PlainArray::Load(Id index) const {
  if (!image_) return code_->Compute(spv::OpLoad, {PointerTo(index)}, element_);
  const Id image = code_->Compute(spv::OpLoad, {variable_}, image_);
  const Id texel = code_->Compute(spv::OpImageRead, {image, index}, QuadType(*code_));
  return element_ == code_->uint_type() ? code_->Compute(spv::OpCompositeExtract, {texel, 0})
                                        : texel;
}

void PlainArray::Store(Id index, Id value) const {
  if (!image_) return code_->Add({spv::OpStore, {PointerTo(index), value}});
  const Id image = code_->Compute(spv::OpLoad, {variable_}, image_);
  const Id texel =
      code_->Compute(spv::OpCompositeConstruct, {value, value, value, value}, QuadType(*code_));
  code_->Add({spv::OpImageWrite, {image, index, texel}});
}

Id PlainArray::PointerTo(Id index) const {
  const Id zero = code_->Constant(0);
  if (image_) {
    return code_->Compute(spv::OpImageTexelPointer, {variable_, index, zero},
                          code_->Type(spv::OpTypePointer, {spv::StorageClassImage, element_}));
  }
  return code_->Compute(
      spv::OpAccessChain, {variable_, zero, index},
      code_->Type(spv::OpTypePointer, {spv::StorageClassStorageBuffer, element_}));
}

}  // namespace throng::stacking
