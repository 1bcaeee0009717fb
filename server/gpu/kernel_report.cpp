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

KernelReport ReportOn(const vk::raii::Device& device, const KernelState& kernel) {
  const vk::PipelineExecutableInfoKHR executable{.pipeline = *kernel.pipeline};
  KernelReport report{.name = kernel.name, .listings = ListingsOf(device, executable)};
  for (const auto& figure : device.getPipelineExecutableStatisticsKHR(executable)) {
    if (figure.format != vk::PipelineExecutableStatisticFormatKHR::eUint64) continue;
    report.counts[figure.name.data()] = figure.value.u64;
  }
  return report;
}

}  // namespace

KernelReport ReportKernel(const Device& device, const Kernel& kernel) {
  return ReportOn(device.context().device, *kernel.state());
}

std::vector<KernelReport> ReportKernels(const Device& device) {
  Context& context = device.context();
  const std::scoped_lock lock(context.kernels_mutex);
  std::vector<KernelReport> reports;
  for (const auto& [key, known] : context.kernels) {
    if (const auto kernel = known.lock()) reports.push_back(ReportOn(context.device, *kernel));
  }
  return reports;
}

}  // namespace throng::gpu
