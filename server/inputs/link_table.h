#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "server/inputs/link_list.h"

// Links on their way out of a simulation or into it.
namespace throng::engine {

// A copy of every link of a set. Read it once its command list has run.
class LinkSnapshot {
 public:
  LinkSnapshot(std::shared_ptr<const Program> program, const model::LinkSet& set,
               const PassContext& context);

  std::size_t size() const { return tally_.contents<std::uint32_t>()[0]; }
  std::size_t column_count() const { return places_.size(); }
  Columns Slice(std::size_t first, std::size_t count) const {
    return SliceOf(places_, fields_, first, count);
  }

 private:
  // The places point into it.
  std::shared_ptr<const Program> program_;
  std::vector<ColumnPlace> places_;
  gpu::Buffer tally_;
  std::map<std::string, gpu::Buffer> fields_;
};

// Links that have been copied where the device can reach them.
class StagedLinks {
 public:
  StagedLinks(const Program& program, const model::LinkSet& set, const LinkList& links,
              const gpu::CommandList& commands);

  std::uint32_t size() const { return size_; }
  // Makes them the set's links, with all values 0. Throws Error if it has no room for them.
  void WriteEnds(const PassContext& context) const;
  // Only the columns that were given.
  void WriteValues(const PassContext& context) const;

 private:
  const model::LinkSet* set_;
  std::uint32_t size_;
  gpu::Kernel write_column_;
  // By resource.
  std::map<std::string, gpu::Buffer> ends_;
  std::vector<std::pair<ColumnPlace, gpu::Buffer>> values_;
  gpu::Buffer on_device_;
};

}  // namespace throng::engine
