#include "server/gpu/device.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "server/base/error.h"
#include "server/base/log.h"
#include "server/gpu/device_choice.h"
#include "server/gpu/vulkan_context.h"

namespace throng::gpu {
namespace {

std::atomic<int> validation_messages = 0;

// Generic, because the parameters are C's types in older Vulkan headers and C++'s in newer ones.
constexpr auto kOnValidationMessage = [](auto, auto, const auto* data, void*) -> VkBool32 {
  ++validation_messages;
  log::Error("Vulkan validation: {}", data->pMessage);
  return VK_FALSE;
};

Error NoDriver() {
  return {Error::Code::kPrecondition,
          "no Vulkan driver found; install your GPU's, or mesa-vulkan-drivers to run on the CPU"};
}

void CreateInstance(Context& context, bool validate) {
  const vk::ApplicationInfo application{.pApplicationName = "Throng",
                                        .apiVersion = VK_API_VERSION_1_2};
  vk::InstanceCreateInfo create{.pApplicationInfo = &application};

  const char* const layer = "VK_LAYER_KHRONOS_validation";
  const std::array extensions = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                 VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
  const auto synchronization = vk::ValidationFeatureEnableEXT::eSynchronizationValidation;
  const vk::ValidationFeaturesEXT features{.enabledValidationFeatureCount = 1,
                                           .pEnabledValidationFeatures = &synchronization};
  if (validate) {
    create.pNext = &features;
    create.enabledLayerCount = 1;
    create.ppEnabledLayerNames = &layer;
    create.enabledExtensionCount = extensions.size();
    create.ppEnabledExtensionNames = extensions.data();
  }
  try {
    context.instance = vk::raii::Instance(context.loader, create);
  } catch (const vk::IncompatibleDriverError&) {
    throw NoDriver();
  } catch (const vk::LayerNotPresentError&) {
    throw Error(Error::Code::kPrecondition, "validation needs vulkan-validationlayers installed");
  }
  if (!validate) return;
  using Severity = vk::DebugUtilsMessageSeverityFlagBitsEXT;
  using Type = vk::DebugUtilsMessageTypeFlagBitsEXT;
  context.messenger = context.instance.createDebugUtilsMessengerEXT(
      {.messageSeverity = Severity::eWarning | Severity::eError,
       .messageType = Type::eValidation | Type::ePerformance,
       .pfnUserCallback = kOnValidationMessage});
}

// The first family that can do this, and none of that.
std::optional<std::uint32_t> FindFamily(const vk::raii::PhysicalDevice& device,
                                        vk::QueueFlags wanted, vk::QueueFlags unwanted = {}) {
  const auto families = device.getQueueFamilyProperties();
  for (std::uint32_t i = 0; i < families.size(); ++i) {
    if ((families[i].queueFlags & (wanted | unwanted)) == wanted) return i;
  }
  return std::nullopt;
}

std::optional<std::uint32_t> ComputeFamily(const vk::raii::PhysicalDevice& device) {
  return FindFamily(device, vk::QueueFlagBits::eCompute);
}

std::optional<std::uint32_t> TransferFamily(const vk::raii::PhysicalDevice& device) {
  using Flag = vk::QueueFlagBits;
  // Video engines can copy too. Older headers have no names for their two bits.
  constexpr vk::QueueFlags kVideo(0x60);
  return FindFamily(device, Flag::eTransfer, Flag::eCompute | Flag::eGraphics | kVideo);
}

bool HasExtension(const vk::raii::PhysicalDevice& device, std::string_view name) {
  return std::ranges::any_of(device.enumerateDeviceExtensionProperties(),
                             [&](const auto& it) { return it.extensionName.data() == name; });
}

Candidate Describe(const vk::raii::PhysicalDevice& device) {
  const vk::PhysicalDeviceProperties basics = device.getProperties();
  Candidate candidate{.discrete = basics.deviceType == vk::PhysicalDeviceType::eDiscreteGpu,
                      .usable = basics.apiVersion >= VK_API_VERSION_1_2 && ComputeFamily(device),
                      .vulkan_version = basics.apiVersion};
  DeviceInfo& info = candidate.info;
  info.name = basics.deviceName.data();
  info.software = basics.deviceType == vk::PhysicalDeviceType::eCpu;
  if (!candidate.usable) return candidate;

  const auto chain =
      device.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceVulkan11Properties,
                            vk::PhysicalDeviceVulkan12Properties>();
  const auto& v11 = chain.get<vk::PhysicalDeviceVulkan11Properties>();
  const auto& v12 = chain.get<vk::PhysicalDeviceVulkan12Properties>();
  info.driver = fmt::format("{} {}", v12.driverName.data(), v12.driverInfo.data());
  for (std::size_t i = 0; i < VK_UUID_SIZE; ++i) {
    const bool dash = i == 4 || i == 6 || i == 8 || i == 10;
    info.uuid += fmt::format("{}{:02x}", dash ? "-" : "", v11.deviceUUID[i]);
  }
  const vk::PhysicalDeviceMemoryProperties memory = device.getMemoryProperties();
  // A software device reports a made-up heap, and really draws on main memory.
  info.memory_bytes = info.software ? sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)
                                    : memory.memoryHeaps[MainHeap(memory)].size;
  info.max_allocation_bytes = v11.maxMemoryAllocationSize;
  info.max_buffer_bytes =
      std::min<std::uint64_t>(basics.limits.maxStorageBufferRange, info.max_allocation_bytes);
  info.max_image_side = basics.limits.maxImageDimension2D;
  info.max_image_layers = basics.limits.maxImageArrayLayers;
  // Vulkan 1.3 requires it, and few drivers of 1.2 lack it.
  info.robust_images = HasExtension(device, VK_EXT_IMAGE_ROBUSTNESS_EXTENSION_NAME);
  using Robustness = vk::PhysicalDeviceRobustness2FeaturesEXT;
  info.discards_strays = HasExtension(device, VK_EXT_ROBUSTNESS_2_EXTENSION_NAME) &&
                         device.getFeatures2<vk::PhysicalDeviceFeatures2, Robustness>()
                             .get<Robustness>()
                             .robustBufferAccess2;
  info.has_transfer_queue = TransferFamily(device).has_value();
  info.busy_groups = info.software ? std::max(std::thread::hardware_concurrency(), 1U) : 1024;
  info.quirks.slow_wide_groups = info.software;
  if (v12.driverID == vk::DriverId::eMesaLlvmpipe) info.quirks = kLavapipeQuirks;
  return candidate;
}

vk::raii::Device CreateDevice(const Context& context, const vk::raii::PhysicalDevice& physical,
                              bool with_budget) {
  const float priority = 1;
  std::vector<vk::DeviceQueueCreateInfo> queues;
  queues.reserve(context.queue_families.size());
  for (const std::uint32_t family : context.queue_families) {
    queues.push_back({.queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &priority});
  }
  // A model's stray index must not reach another simulation's memory.
  const vk::PhysicalDeviceFeatures features{.robustBufferAccess = VK_TRUE};
  vk::DeviceCreateInfo create{.queueCreateInfoCount = static_cast<std::uint32_t>(queues.size()),
                              .pQueueCreateInfos = queues.data(),
                              .pEnabledFeatures = &features};
  std::vector<const char*> extensions;
  const auto enable = [&](const char* extension, auto& its_features) {
    extensions.push_back(extension);
    its_features.pNext = const_cast<void*>(std::exchange(create.pNext, &its_features));
  };
  vk::PhysicalDeviceImageRobustnessFeaturesEXT images{.robustImageAccess = VK_TRUE};
  if (context.info.robust_images) enable(VK_EXT_IMAGE_ROBUSTNESS_EXTENSION_NAME, images);
  // Nor another world's slot of a stack.
  vk::PhysicalDeviceRobustness2FeaturesEXT buffers{.robustBufferAccess2 = VK_TRUE};
  if (context.info.discards_strays) enable(VK_EXT_ROBUSTNESS_2_EXTENSION_NAME, buffers);
  vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR reports{.pipelineExecutableInfo =
                                                                        VK_TRUE};
  if (context.reports_kernels)
    enable(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME, reports);
  if (with_budget) extensions.push_back(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
  create.enabledExtensionCount = extensions.size();
  create.ppEnabledExtensionNames = extensions.data();
  return physical.createDevice(create);
}

void OpenDevice(Context& context, const vk::raii::PhysicalDevice& physical) {
  const std::uint32_t compute = *ComputeFamily(physical);
  const std::optional<std::uint32_t> transfer = TransferFamily(physical);
  context.queue_families = {compute};
  if (transfer) context.queue_families.push_back(*transfer);
  const bool has_budget = HasExtension(physical, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
  context.device = CreateDevice(context, physical, has_budget);
  context.queue = context.device.getQueue(compute, 0);
  if (transfer) context.transfer_queue = std::make_unique<TransferQueue>(context.device, *transfer);
  context.allocator = std::make_unique<Allocator>(physical, context.device, has_budget);
  context.limits = physical.getProperties().limits;
  const std::uint32_t clock_bits = physical.getQueueFamilyProperties()[compute].timestampValidBits;
  if (clock_bits > 0) {
    context.tick_mask = ~std::uint64_t{0} >> (64 - clock_bits);
    context.milliseconds_per_tick = context.limits.timestampPeriod * 1e-6;
  }
}

}  // namespace

Device::Device(const DeviceOptions& options) {
  try {
    context_ = std::make_unique<Context>();
  } catch (const std::runtime_error&) {
    throw Error(Error::Code::kPrecondition, "no Vulkan loader found; install libvulkan1");
  }
  CreateInstance(*context_, options.validate);

  std::vector<vk::raii::PhysicalDevice> devices;
  try {
    devices = context_->instance.enumeratePhysicalDevices();
  } catch (const vk::InitializationFailedError&) {
    throw NoDriver();
  }
  if (devices.empty()) throw NoDriver();
  std::vector<Candidate> candidates(devices.size());
  std::ranges::transform(devices, candidates.begin(), Describe);

  const std::size_t chosen = ChooseDevice(candidates, options.choice);
  context_->info = candidates[chosen].info;
  context_->reports_kernels = options.report_kernels;
  if (options.quirks) context_->info.quirks = *options.quirks;
  Translating("be opened", [&] { OpenDevice(*context_, devices[chosen]); });
}

Device::~Device() = default;

const DeviceInfo& Device::info() const { return context_->info; }

std::uint64_t Device::used_bytes() const { return context_->allocator->used_bytes(); }

std::uint64_t Device::free_bytes() const {
  // A device that only compiles has no memory, and allocates none.
  if (context_->reports_kernels) return std::numeric_limits<std::uint64_t>::max();
  const std::uint64_t unused = info().memory_bytes - std::min(info().memory_bytes, used_bytes());
  return std::min(unused, context_->allocator->allowed_bytes());
}

int ValidationMessageCount() { return validation_messages; }

}  // namespace throng::gpu
