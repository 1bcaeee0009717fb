#include <fcntl.h>
#include <fmt/format.h>
#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "server/doctor/findings.h"

namespace throng::doctor {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPciDevices = "/sys/bus/pci/devices";
constexpr const char* kPassNvidia =
    "Install the NVIDIA Container Toolkit on the host, and run with --gpus all. In Kubernetes, "
    "request nvidia.com/gpu, and name the nvidia runtime class if it is not the default.";

// Others make display chips too, but only for consoles.
std::string MakerOf(const Machine& machine, const fs::path& device) {
  static const std::map<std::string, std::string> kVendors = {
      {"0x10de", "NVIDIA"}, {"0x1002", "AMD"}, {"0x8086", "Intel"}};
  const auto vendor = kVendors.find(machine.Read(device / "vendor").substr(0, 6));
  const bool is_display_class = machine.Read(device / "class").starts_with("0x03");
  return is_display_class && vendor != kVendors.end() ? vendor->second : "";
}

Finding ExamineKernelDriver(const std::string& maker, const fs::path& slot,
                            const std::string& driver) {
  const std::string gpu = fmt::format("the {} GPU at {}", maker, slot.string());
  if (driver.empty()) {
    return {gpu + " has no kernel driver",
            maker == "NVIDIA"
                ? "Install NVIDIA's driver and this kernel's headers, then reboot. If it is "
                  "installed, `modprobe nvidia` says why it does not load; Secure Boot refuses an "
                  "unsigned module."
                : "Install the GPU's firmware, and a full kernel in place of a cloud one; then "
                  "reboot."};
  }
  const std::string fact = fmt::format("{} has the kernel driver {}", gpu, driver);
  if (driver == "nouveau") return {fact, "Install NVIDIA's own driver, then reboot."};
  if (driver == "vfio-pci") {
    return {fact, "That keeps it for a virtual machine. Run Throng inside that one, or unbind it."};
  }
  return {fact};
}

Makers ExamineBus(const Machine& machine, Findings& findings) {
  // A sandbox may hide the bus, and still pass the device through.
  Makers makers{.nvidia = machine.Has("/dev/nvidiactl")};
  for (const fs::path& device : machine.List(kPciDevices)) {
    const std::string maker = MakerOf(machine, device);
    if (maker.empty()) continue;
    (maker == "NVIDIA" ? makers.nvidia : makers.mesa) = true;
    findings.push_back(
        ExamineKernelDriver(maker, device.filename(), machine.LinkTarget(device / "driver")));
  }
  if (makers.nvidia || makers.mesa) return makers;

  if (machine.Has("/dev/dxg")) {
    findings.push_back({"this is WSL, which passes the GPU on through Direct3D",
                        "The makers' Vulkan drivers do not work there. Run the server on Linux."});
  } else if (machine.List("/dev/dri", "renderD*").empty()) {
    findings.push_back({"no NVIDIA, AMD or Intel GPU is on the PCI bus",
                        "Use a machine or an instance type that has one. Without one, "
                        "--device cpu runs the same simulations, slowly."});
  }
  return makers;
}

void ExamineAccess(const Machine& machine, const fs::path& node, Findings& findings) {
  // Only opening it shows what a container's or a unit's device policy allows.
  const int file = open(machine.At(node).c_str(), O_RDWR | O_CLOEXEC);
  if (file >= 0) {
    close(file);
    findings.push_back({node.string() + " opens"});
    return;
  }
  const int error = errno;
  Finding& finding = findings.emplace_back(
      Finding{fmt::format("{} does not open: {}", node.string(), std::strerror(error)),
              "The kernel driver could not start the GPU; `dmesg` says why."});
  struct stat status{};
  if (error == EPERM) {
    finding.fix =
        "A device policy forbids it. Give the container the device, or the unit a DeviceAllow "
        "line.";
  } else if (error == EACCES && stat(machine.At(node).c_str(), &status) == 0) {
    const group* const owners = getgrgid(status.st_gid);
    if ((status.st_mode & S_IWGRP) == 0 || status.st_gid == 0) {
      finding.fix = "Give it to the group render or video with mode 660, by a udev rule.";
    } else if (machine.InContainer() || owners == nullptr) {
      finding.fix =
          fmt::format("Run with --group-add {0}, or with {0} among the pod's supplementalGroups.",
                      status.st_gid);
    } else {
      finding.fix =
          fmt::format("Run `sudo usermod -aG {} $USER`, then log in again.", owners->gr_name);
    }
  }
}

void ExamineNvidiaNodes(const Machine& machine, Findings& findings) {
  std::vector<fs::path> nodes = machine.List("/dev", "nvidia[0-9]*");
  if (nodes.empty() || !machine.Has("/dev/nvidiactl")) {
    findings.push_back({"/dev/nvidiactl or /dev/nvidia0 is missing",
                        machine.InContainer()
                            ? kPassNvidia
                            : "With the driver loaded, run `sudo nvidia-smi` once, which makes "
                              "them. nvidia-persistenced does so at each boot."});
    return;
  }
  nodes.insert(nodes.begin(), "/dev/nvidiactl");
  for (const fs::path& node : nodes) ExamineAccess(machine, node, findings);
}

void ExamineMig(const Machine& machine, Findings& findings) {
  for (const fs::path& gpu : machine.List("/proc/driver/nvidia/capabilities", "gpu*")) {
    if (machine.List(gpu / "mig", "gi*").empty()) continue;
    findings.push_back(
        {fmt::format("{} is split by MIG, whose slices have no Vulkan", gpu.filename().string()),
         "Rent or request a whole GPU. If it is yours alone, delete its instances "
         "and run `sudo nvidia-smi -mig 0`."});
  }
}

}  // namespace

Makers ExamineHardware(const Machine& machine, Findings& findings) {
  const Makers makers = ExamineBus(machine, findings);
  if (makers.nvidia) {
    ExamineNvidiaNodes(machine, findings);
    ExamineMig(machine, findings);
    // NVIDIA's Vulkan driver does not need a render node.
    if (!makers.mesa) return makers;
  }
  const std::vector<fs::path> nodes = machine.List("/dev/dri", "renderD*");
  if (nodes.empty() && makers.mesa) {
    findings.push_back({"/dev/dri has no render node",
                        machine.InContainer() ? "Run with --device /dev/dri."
                                              : "Its kernel driver makes one; see `dmesg`."});
  }
  for (const fs::path& node : nodes) ExamineAccess(machine, node, findings);
  return makers;
}

}  // namespace throng::doctor
