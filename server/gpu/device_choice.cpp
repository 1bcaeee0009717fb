#include "server/gpu/device_choice.h"

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "server/base/error.h"
#include "server/base/name_lookup.h"
#include "server/base/strings.h"

namespace throng::gpu {
namespace {

// nvidia-smi prints a UUID with "GPU-" in front.
std::string BareUuid(std::string_view text) {
  if (text.starts_with("GPU-")) text.remove_prefix(4);
  std::string bare = Lowered(text);
  std::erase(bare, '-');
  return bare;
}

bool Matches(const DeviceInfo& info, std::size_t index, std::string_view choice) {
  if (choice == "auto") return true;
  if (choice == "gpu" || choice == "cpu") return info.software == (choice == "cpu");
  return choice == std::to_string(index) || BareUuid(choice) == BareUuid(info.uuid);
}

auto Merit(const Candidate& candidate) {
  const DeviceInfo& info = candidate.info;
  // A conda environment's lavapipe often has an older one beside it, which cuts long loops off.
  const std::uint32_t newness = info.software ? candidate.vulkan_version : 0;
  return std::tuple(!info.software, candidate.discrete, newness, info.memory_bytes);
}

}  // namespace

std::size_t ChooseDevice(std::span<const Candidate> candidates, std::string_view choice) {
  std::optional<std::size_t> best;
  std::vector<std::string> offer;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const Candidate& candidate = candidates[i];
    offer.push_back(fmt::format("{} = {} ({}{})", i, candidate.info.name,
                                candidate.info.software ? "software" : "GPU",
                                candidate.usable ? "" : ", lacks Vulkan 1.2 compute"));
    if (!candidate.usable || !Matches(candidate.info, i, choice)) continue;
    if (!best || Merit(candidate) > Merit(candidates[*best])) best = i;
  }
  if (best) return *best;
  if (choice == "gpu") {
    throw Error(Error::Code::kPrecondition,
                "--device gpu found no GPU; install its Vulkan driver. Devices: {}", Listed(offer));
  }
  if (choice == "auto") {
    throw Error(Error::Code::kPrecondition,
                "no device has Vulkan 1.2 compute; install a newer driver. Devices: {}",
                Listed(offer));
  }
  throw Invalid("--device {} matches no usable device; give auto, gpu, cpu, a UUID or an index: {}",
                Quoted(choice), Listed(offer));
}

}  // namespace throng::gpu
