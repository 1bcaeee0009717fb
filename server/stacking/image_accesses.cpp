#include "server/stacking/image_accesses.h"

#include <vector>

#include "server/stacking/row.h"

namespace throng::stacking {
namespace {

// Among the operands of OpTypeImage that follow its id.
constexpr std::size_t kDimension = 1;
constexpr std::size_t kArrayed = 3;
constexpr std::size_t kFormat = 6;

std::uint32_t ShiftFor(std::uint32_t format) {
  if (format == spv::ImageFormatRgba32f) return 2;
  return format == spv::ImageFormatRg32f ? 1 : 0;
}

}  // namespace

ImageAccesses::ImageAccesses(model::Rewriter& code, RowReader& row,
                             std::span<const gpu::Binding> bindings)
    : code_(code), row_(row) {
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    const Id variable = bindings[i].variable;
    const Id type = code.module().variable_types.at(variable);
    const model::Instruction& declared = code.module().types.at(type);
    if (declared.op != spv::OpTypeImage) continue;
    std::vector<Id> traits(declared.operands.begin() + 1, declared.operands.end());
    if (traits[kDimension] == spv::DimBuffer) {
      images_[variable] = {Image::Kind::kBuffer, i, type, ShiftFor(traits[kFormat])};
    } else if (traits[kArrayed] == 1) {
      images_[variable] = {Image::Kind::kLayered, i, type};
    } else {
      traits[kArrayed] = 1;
      const Id layered = code.Type(spv::OpTypeImage, traits);
      code.DeclareVariable(variable, spv::StorageClassUniformConstant, layered, bindings[i].name);
      images_[variable] = {Image::Kind::kPlain, i, layered};
    }
  }
}

void ImageAccesses::Visit(model::Instruction& instruction) {
  auto& [op, operands] = instruction;
  switch (op) {
    case spv::OpLoad:
      if (!Has(operands[2])) break;
      operands[0] = (images_[operands[1]] = images_.at(operands[2])).stacked_type;
      break;
    case spv::OpImageRead:
    case spv::OpImageTexelPointer:
      operands[3] = Moved(images_.at(operands[2]), operands[3]);
      break;
    case spv::OpImageWrite:
      operands[1] = Moved(images_.at(operands[0]), operands[1]);
      break;
    case spv::OpImageQuerySize:
      instruction = {spv::OpCopyObject,
                     {operands[0], operands[1], SizeOf(images_.at(operands[2]), operands[2])}};
      break;
    default:
      break;
  }
}

Id ImageAccesses::Integers(std::uint32_t count) {
  const Id integer = code_.Type(spv::OpTypeInt, {32, 1});
  return count == 1 ? integer : code_.Type(spv::OpTypeVector, {integer, count});
}

Id ImageAccesses::Moved(const Image& image, Id coordinates) {
  const auto as_int = [&](Id value) { return code_.Compute(spv::OpBitcast, {value}, Integers(1)); };
  if (image.kind == Image::Kind::kBuffer) {
    return as_int(row_.InStack(image.binding, coordinates, image.shift));
  }
  if (image.kind == Image::Kind::kPlain) {
    const Id layer = as_int(row_.Word(Row::Start(image.binding)));
    return code_.Compute(spv::OpCompositeConstruct, {coordinates, layer}, Integers(3));
  }
  const Id own = code_.Compute(spv::OpCompositeExtract, {coordinates, 2}, Integers(1));
  const Id layer = as_int(row_.InStack(image.binding, own, 0));
  return code_.Compute(spv::OpCompositeInsert, {layer, coordinates, 2}, Integers(3));
}

Id ImageAccesses::SizeOf(const Image& image, Id value) {
  const auto length = [&] {
    const Id word = row_.Word(Row::Length(image.binding), image.shift);
    return code_.Compute(spv::OpBitcast, {word}, Integers(1));
  };
  if (image.kind == Image::Kind::kBuffer) return length();
  const Id whole = code_.Compute(spv::OpImageQuerySize, {value}, Integers(3));
  return image.kind == Image::Kind::kPlain
             ? code_.Compute(spv::OpVectorShuffle, {whole, whole, 0, 1}, Integers(2))
             : code_.Compute(spv::OpCompositeInsert, {length(), whole, 2}, Integers(3));
}

}  // namespace throng::stacking
