#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "server/gpu/commands.h"

namespace throng::gpu {

struct Recorder;

// Pieces of a command list on their way through the device. The list must outlive it.
//
// Making one, Wait and CopyAside throw DeviceLost, or else Error when memory runs out, and then
// they may be tried again.
class Submission {
 public:
  // Hands the pieces to the device.
  Submission(CommandList& list, std::span<const Piece> pieces);
  // Call Wait first.
  ~Submission();
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;

  // Does all that the CPU would for these pieces, short of handing them to the device.
  static void Rehearse(CommandList& list, std::span<const Piece> pieces);

  // From any thread. Blocks until the device has run them, and adds to the list's timings.
  void Wait();
  // After Wait, from any thread. Makes the copies that were left to the transfer queue, and blocks
  // until they are done. The device can run other submissions meanwhile.
  void CopyAside();
  bool copies_aside() const { return !asides_.empty(); }

  // After Wait: what CountGroups found.
  Groups counted_groups() const { return counted_.contents<Groups>()[0]; }

 private:
  explicit Submission(CommandList& list);

  void Encode(std::span<const Piece> pieces);
  void Encode(const Piece& piece);
  void WriteTimestamp(std::optional<std::size_t> timing);
  std::vector<std::uint64_t> ReadTimestamps() const;

  CommandList& list_;
  std::shared_ptr<Recorder> recorder_;
  Buffer counted_;
  // What the transfer queue copies once the rest has run.
  std::vector<const Command*> asides_;
  // For each timestamp, what the time up to the next counts towards.
  std::vector<std::optional<std::size_t>> stamps_;
};

}  // namespace throng::gpu
