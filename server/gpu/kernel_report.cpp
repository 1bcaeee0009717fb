#include "server/gpu/kernel_report.h"

#include <mutex>

#include "server/gpu/vulkan_context.h"

namespace throng::gpu {
namespace {

// Vulkan-Hpp's wrapper asks for the listings' sizes, but not for their text.
std::map<std::string, std::string> ListingsOf(const vk::raii::Device& device,
                                              const vk::PipelineExecutableInfoKHR& executable) {
  auto listings = device.getPipelineExecutableInternalRepresentationsKHR(executable);
  std::map<std::string, std::string> texts;
  for (auto& listing : listings) {
    listing.pData = (texts[listing.name.data()] = std::string(listing.dataSize, 0)).data();
  }
  auto count = static_cast<std::uint32_t>(listings.size());
  std::ignore = (*device).getPipelineExecutableInternalRepresentationsKHR(
      &executable, &count, listings.data(), *device.getDispatcher());
  for (auto& [name, text] : texts) std::erase(text, '\0');
  return texts;
}

}  // namespace

std::vector<KernelReport> ReportKernels(const Device& device) {
  Context& context = device.context();
  const std::scoped_lock lock(context.kernels_mutex);
  std::vector<KernelReport> reports;
  for (const auto& [key, known] : context.kernels) {
    const std::shared_ptr<KernelState> kernel = known.lock();
    if (!kernel) continue;
    const vk::PipelineExecutableInfoKHR executable{.pipeline = *kernel->pipeline};
    KernelReport& report = reports.emplace_back(
        KernelReport{.name = kernel->name, .listings = ListingsOf(context.device, executable)});
    for (const auto& figure : context.device.getPipelineExecutableStatisticsKHR(executable)) {
      if (figure.format != vk::PipelineExecutableStatisticFormatKHR::eUint64) continue;
      report.counts[figure.name.data()] = figure.value.u64;
    }
  }
  return reports;
}

}  // namespace throng::gpu
