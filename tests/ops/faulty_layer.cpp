// A Vulkan layer that makes the driver misbehave as real ones can. The environment says how:
//
//   FAULT          "memory" or "loss" fails one call of each function, and "hang" never returns
//   FAULT_CALLS    the functions, with any separator; all of them if it is not set
//   FAULT_SKIP     how many calls of each succeed first
//   FAULT_TRIGGER  a file; until it exists, calls neither fail nor count
//   CLOCK_BITS     how many bits of a timestamp are valid
//   HIDE_EXTENSION a device extension that the driver is to lack
//   BUDGET_FILE    a file with the MiB of device memory that other programs have left to this one
//   MOST_BLOCKS    how many allocations of memory there can be at a time
//   COPY_ENGINE    if set, there is a second queue that only copies: the real one in disguise
//
// It serves one instance and one device, and names on standard error each call that it fails, and
// each copy on the transfer queue.

#include <unistd.h>
#include <vulkan/vk_layer.h>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

namespace {

PFN_vkGetInstanceProcAddr next_instance_function;
PFN_vkGetDeviceProcAddr next_device_function;

std::string Variable(const char* name) {
  const char* const value = std::getenv(name);
  return value ? value : "";
}

VkResult FaultOf(const char* function, std::atomic<int>& calls) {
  const std::string fault = Variable("FAULT");
  const std::string chosen = Variable("FAULT_CALLS");
  const std::string trigger = Variable("FAULT_TRIGGER");
  if (fault.empty() || (!chosen.empty() && chosen.find(function) == std::string::npos) ||
      (!trigger.empty() && access(trigger.c_str(), F_OK) != 0) ||
      calls++ != std::stoi("0" + Variable("FAULT_SKIP"))) {
    return VK_SUCCESS;
  }
  std::fprintf(stderr, "{\"message\": \"injected %s\"}\n", function);
  if (fault == "hang") {
    while (true) pause();
  }
  return fault == "loss" ? VK_ERROR_DEVICE_LOST : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

// Stands in for one function. `Number` tells those of one signature apart.
template <typename Function, int Number>
struct Failing;

template <typename... Arguments, int Number>
struct Failing<VkResult (*)(Arguments...), Number> {
  static inline VkResult (*next)(Arguments...);
  static inline const char* name;
  static inline std::atomic<int> calls;

  static VkResult Call(Arguments... arguments) {
    const VkResult fault = FaultOf(name, calls);
    return fault == VK_SUCCESS ? next(arguments...) : fault;
  }

  static PFN_vkVoidFunction Wrap(const char* function, PFN_vkVoidFunction real) {
    name = function;
    next = reinterpret_cast<decltype(next)>(real);
    return reinterpret_cast<PFN_vkVoidFunction>(Call);
  }
};

// Once an instance is complete, the loader answers with the first layer's functions.
std::map<std::string, PFN_vkVoidFunction> next_instance_functions;

template <typename Function>
Function Next(const char* name) {
  return reinterpret_cast<Function>(next_instance_functions.at(name));
}

PFN_vkGetQueryPoolResults next_query_results;

VkResult GetQueryPoolResults(VkDevice device, VkQueryPool pool, std::uint32_t first,
                             std::uint32_t count, std::size_t size, void* data, VkDeviceSize stride,
                             VkQueryResultFlags flags) {
  const VkResult result = next_query_results(device, pool, first, count, size, data, stride, flags);
  if (const std::string bits = Variable("CLOCK_BITS"); !bits.empty()) {
    for (auto& ticks : std::span(static_cast<std::uint64_t*>(data), count)) {
      ticks %= std::uint64_t{1} << std::stoi(bits);
    }
  }
  return result;
}

void GetQueueFamilies(VkPhysicalDevice device, std::uint32_t* count,
                      VkQueueFamilyProperties* families) {
  Next<PFN_vkGetPhysicalDeviceQueueFamilyProperties>("vkGetPhysicalDeviceQueueFamilyProperties")(
      device, count, families);
  if (const std::string bits = Variable("CLOCK_BITS"); families && !bits.empty()) {
    for (auto& family : std::span(families, *count)) family.timestampValidBits = std::stoi(bits);
  }
  if (Variable("COPY_ENGINE").empty()) return;
  if (families) families[*count] = {.queueFlags = VK_QUEUE_TRANSFER_BIT, .queueCount = 1};
  ++*count;
}

VkResult ListExtensions(VkPhysicalDevice device, const char* layer, std::uint32_t* count,
                        VkExtensionProperties* extensions) {
  const VkResult result = Next<PFN_vkEnumerateDeviceExtensionProperties>(
      "vkEnumerateDeviceExtensionProperties")(device, layer, count, extensions);
  for (auto& extension : std::span(extensions, extensions ? *count : 0)) {
    if (extension.extensionName == Variable("HIDE_EXTENSION")) extension.extensionName[0] = '_';
  }
  if (Variable("BUDGET_FILE").empty()) return result;
  if (extensions) extensions[*count] = {VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, 1};
  ++*count;
  return result;
}

template <typename Function>
Function Next(VkDevice device, const char* name) {
  return reinterpret_cast<Function>(next_device_function(device, name));
}

std::mutex blocks_mutex;
std::map<VkDeviceMemory, VkDeviceSize> block_sizes;

VkResult AllocateMemory(VkDevice device, const VkMemoryAllocateInfo* request,
                        const VkAllocationCallbacks* allocator, VkDeviceMemory* made) {
  const std::scoped_lock lock(blocks_mutex);
  if (std::to_string(block_sizes.size()) == Variable("MOST_BLOCKS"))
    return VK_ERROR_TOO_MANY_OBJECTS;
  const VkResult result =
      Next<PFN_vkAllocateMemory>(device, "vkAllocateMemory")(device, request, allocator, made);
  if (result == VK_SUCCESS) block_sizes[*made] = request->allocationSize;
  return result;
}

void FreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
  const std::scoped_lock lock(blocks_mutex);
  block_sizes.erase(memory);
  Next<PFN_vkFreeMemory>(device, "vkFreeMemory")(device, memory, allocator);
}

void GetMemoryProperties(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties2* properties) {
  Next<PFN_vkGetPhysicalDeviceMemoryProperties2>("vkGetPhysicalDeviceMemoryProperties2")(
      device, properties);
  auto* budget = static_cast<VkPhysicalDeviceMemoryBudgetPropertiesEXT*>(properties->pNext);
  VkDeviceSize mebibytes = 0;
  if (!budget || !(std::ifstream(Variable("BUDGET_FILE")) >> mebibytes)) return;
  budget->heapBudget[0] = mebibytes << 20;
  budget->heapUsage[0] = 0;
  const std::scoped_lock lock(blocks_mutex);
  for (const auto& [memory, size] : block_sizes) budget->heapUsage[0] += size;
}

// The loader keeps its table in the first word of a queue.
struct {
  void* loader_table;
  VkQueue real;
} copy_engine;
PFN_vkQueueSubmit next_submit;

void GetQueue(VkDevice device, std::uint32_t family, std::uint32_t index, VkQueue* queue) {
  Next<PFN_vkGetDeviceQueue>(device, "vkGetDeviceQueue")(device, 0, index, queue);
  if (family == 0) return;
  copy_engine = {*reinterpret_cast<void**>(*queue), *queue};
  *queue = reinterpret_cast<VkQueue>(&copy_engine);
}

VkResult Submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* submits, VkFence fence) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (queue == reinterpret_cast<VkQueue>(&copy_engine)) {
    std::fputs("{\"message\": \"copied aside\"}\n", stderr);
    queue = copy_engine.real;
  }
  return next_submit(queue, count, submits, fence);
}

VkResult CreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo* create,
                           const VkAllocationCallbacks* allocator, VkCommandPool* made) {
  VkCommandPoolCreateInfo real = *create;
  real.queueFamilyIndex = 0;
  return Next<PFN_vkCreateCommandPool>(device, "vkCreateCommandPool")(device, &real, allocator,
                                                                      made);
}

// Takes this layer off the loader's list, and returns the entry of the next one.
template <typename Info>
auto* TakeLink(const void* chain, VkStructureType type) {
  auto* info = static_cast<Info*>(const_cast<void*>(chain));
  while (info->sType != type || info->function != VK_LAYER_LINK_INFO) {
    info = static_cast<Info*>(const_cast<void*>(info->pNext));
  }
  auto* link = info->u.pLayerInfo;
  info->u.pLayerInfo = link->pNext;
  return link;
}

VkResult CreateInstance(const VkInstanceCreateInfo* create, const VkAllocationCallbacks* allocator,
                        VkInstance* made) {
  next_instance_function = TakeLink<VkLayerInstanceCreateInfo>(
                               create->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                               ->pfnNextGetInstanceProcAddr;
  const auto next =
      reinterpret_cast<PFN_vkCreateInstance>(next_instance_function(nullptr, "vkCreateInstance"));
  const VkResult result = next(create, allocator, made);
  for (const char* name :
       {"vkCreateDevice", "vkEnumerateDeviceExtensionProperties",
        "vkGetPhysicalDeviceMemoryProperties2", "vkGetPhysicalDeviceQueueFamilyProperties"}) {
    if (result == VK_SUCCESS) next_instance_functions[name] = next_instance_function(*made, name);
  }
  return result;
}

VkResult CreateDevice(VkPhysicalDevice device, const VkDeviceCreateInfo* create,
                      const VkAllocationCallbacks* allocator, VkDevice* made) {
  static std::atomic<int> calls;
  if (Variable("FAULT_CALLS") == "vkCreateDevice") return FaultOf("vkCreateDevice", calls);
  next_device_function =
      TakeLink<VkLayerDeviceCreateInfo>(create->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
          ->pfnNextGetDeviceProcAddr;
  VkDeviceCreateInfo real = *create;
  real.queueCreateInfoCount = 1;
  return Next<PFN_vkCreateDevice>("vkCreateDevice")(device, &real, allocator, made);
}

using Wrapper = PFN_vkVoidFunction (*)(const char*, PFN_vkVoidFunction);

#define FAILING(function) {#function, Failing<PFN_##function, __LINE__>::Wrap}

// Every function that the server calls on a device, and that can fail.
const std::map<std::string, Wrapper, std::less<>>& Wrappers() {
  static const std::map<std::string, Wrapper, std::less<>> wrappers = {
      FAILING(vkAllocateCommandBuffers),
      FAILING(vkAllocateDescriptorSets),
      FAILING(vkAllocateMemory),
      FAILING(vkBeginCommandBuffer),
      FAILING(vkBindBufferMemory),
      FAILING(vkBindImageMemory),
      FAILING(vkCreateBuffer),
      FAILING(vkCreateBufferView),
      FAILING(vkCreateCommandPool),
      FAILING(vkCreateComputePipelines),
      FAILING(vkCreateDescriptorPool),
      FAILING(vkCreateDescriptorSetLayout),
      FAILING(vkCreateFence),
      FAILING(vkCreateImage),
      FAILING(vkCreateImageView),
      FAILING(vkCreatePipelineLayout),
      FAILING(vkCreateQueryPool),
      FAILING(vkCreateShaderModule),
      FAILING(vkEndCommandBuffer),
      FAILING(vkGetQueryPoolResults),
      FAILING(vkMapMemory),
      FAILING(vkQueueSubmit),
      FAILING(vkResetCommandPool),
      FAILING(vkResetFences),
      FAILING(vkWaitForFences),
  };
  return wrappers;
}

template <typename Function>
PFN_vkVoidFunction Erased(Function function) {
  return reinterpret_cast<PFN_vkVoidFunction>(function);
}

}  // namespace

extern "C" PFN_vkVoidFunction FaultyDeviceFunction(VkDevice device, const char* wanted) {
  const std::string_view name = wanted;
  if (name == "vkGetDeviceProcAddr") return Erased(FaultyDeviceFunction);
  PFN_vkVoidFunction function = next_device_function(device, wanted);
  if (name == "vkGetQueryPoolResults") {
    next_query_results = reinterpret_cast<PFN_vkGetQueryPoolResults>(function);
    function = Erased(GetQueryPoolResults);
  }
  if (name == "vkQueueSubmit") {
    next_submit = reinterpret_cast<PFN_vkQueueSubmit>(function);
    function = Erased(Submit);
  }
  if (name == "vkAllocateMemory") function = Erased(AllocateMemory);
  if (name == "vkFreeMemory") function = Erased(FreeMemory);
  if (name == "vkGetDeviceQueue") function = Erased(GetQueue);
  if (name == "vkCreateCommandPool") function = Erased(CreateCommandPool);
  const auto wrapper = Wrappers().find(name);
  return wrapper == Wrappers().end() ? function : wrapper->second(wrapper->first.c_str(), function);
}

extern "C" PFN_vkVoidFunction FaultyInstanceFunction(VkInstance owner, const char* wanted) {
  const std::string_view name = wanted;
  if (name == "vkGetInstanceProcAddr") return Erased(FaultyInstanceFunction);
  if (name == "vkGetDeviceProcAddr") return Erased(FaultyDeviceFunction);
  if (name == "vkCreateInstance") return Erased(CreateInstance);
  if (name == "vkCreateDevice") return Erased(CreateDevice);
  if (name == "vkGetPhysicalDeviceQueueFamilyProperties") return Erased(GetQueueFamilies);
  if (name == "vkEnumerateDeviceExtensionProperties") return Erased(ListExtensions);
  if (name == "vkGetPhysicalDeviceMemoryProperties2") return Erased(GetMemoryProperties);
  return next_instance_function ? next_instance_function(owner, wanted) : nullptr;
}
