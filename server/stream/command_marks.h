#pragma once

#include <cstdint>
#include <deque>

namespace throng::stream {

// Knows which of a client's requests each version of the picture shows.
class CommandMarks {
 public:
  // The request shows from this version on.
  void Add(std::uint64_t id, std::uint64_t version);
  // It shows only after the next step.
  void AddForNextStep(std::uint64_t id) { Add(id, kAfterStep); }
  // That step has come, or will not come soon.
  void Stepped(std::uint64_t version);
  // Versions are counted afresh, and this one has all that the old ones had.
  void Renumber(std::uint64_t version);

  // The newest id that the version shows. Versions must not go back.
  std::uint64_t ShownBy(std::uint64_t version);

 private:
  static constexpr std::uint64_t kAfterStep = UINT64_MAX;

  struct Mark {
    std::uint64_t id;
    std::uint64_t version;
  };

  std::deque<Mark> waiting_;
  std::uint64_t shown_ = 0;
};

}  // namespace throng::stream
