#include "server/inputs/link_table.h"

#include <algorithm>

#include "server/base/name_lookup.h"

namespace throng::engine {

LinkSnapshot::LinkSnapshot(std::shared_ptr<const Program> program, const model::LinkSet& set,
                           const PassContext& context)
    : program_(std::move(program)),
      places_(ColumnsOf(set)),
      tally_(context.commands.Read(context.state.buffer(set.tally.resource))) {
  for (const ColumnPlace& place : places_) {
    if (place.component > 0) continue;
    fields_[place.field->name] = context.commands.Read(context.state.buffer(place.field->resource));
  }
}

StagedLinks::StagedLinks(const Program& program, const model::LinkSet& set, const LinkList& links,
                         const gpu::CommandList& commands)
    : set_(&set),
      size_(static_cast<std::uint32_t>(links.size())),
      write_column_(program.write_column) {
  if (size_ == 0) return;
  const auto stage = [&](std::span<const std::uint32_t> words) {
    const gpu::Buffer staging(program.device, words.size_bytes(), gpu::Memory::kUpload);
    std::ranges::copy(words, staging.contents<std::uint32_t>().begin());
    return staging;
  };
  ends_ = {{set.fields[0].resource, stage(links.column(0))},
           {set.fields[1].resource, stage(links.column(1))},
           {set.by_target.resource, stage(links.by_target())}};
  const std::vector<ColumnPlace> places = ColumnsOf(set);
  for (std::size_t i = 2; i < links.names().size(); ++i) {
    values_.emplace_back(GetNamed(places, links.names()[i], "column"), stage(links.column(i)));
  }
  if (!values_.empty()) on_device_ = commands.NewBuffer(4 * links.size());
}

void StagedLinks::WriteEnds(const PassContext& context) const {
  if (size_ > context.sizes.capacity(*set_)) {
    throw Invalid(
        "the {} {} that were given would be more than their capacity of {}, which is '{}'", size_,
        set_->name, context.sizes.capacity(*set_), set_->capacity);
  }
  context.commands.Update(context.state.buffer(set_->tally.resource), gpu::BytesOf(size_));
  for (const auto& [resource, words] : ends_) {
    context.commands.Copy(words, context.state.buffer(resource));
  }
  for (const model::StateArray& field : set_->values()) {
    context.state.Clear(field.resource, context.commands);
  }
}

void StagedLinks::WriteValues(const PassContext& context) const {
  for (const auto& [place, words] : values_) {
    context.commands.Copy(words, on_device_);
    context.Dispatch(
        write_column_, write_column_.Cover(size_), {place.stride(), place.component, size_},
        {{"column", on_device_}, {"field", context.state.buffer(place.field->resource)}});
  }
}

}  // namespace throng::engine
