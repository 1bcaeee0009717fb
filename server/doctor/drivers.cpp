#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/doctor/findings.h"

namespace throng::doctor {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLoader = "libvulkan.so.1";

// A manifest, or ICD file, and the library that it names.
struct Driver {
  fs::path manifest;
  // Empty if the manifest cannot be read.
  std::string library;

  bool Mentions(std::string_view word) const {
    return (manifest.filename().string() + library).find(word) != std::string::npos;
  }
};

std::vector<std::string> Split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) {
    if (!part.empty()) parts.push_back(part);
  }
  return parts;
}

// Where the loader looks when nothing overrides it.
std::vector<std::string> UsualPlaces(const Machine& machine) {
  const std::string home = machine.Variable("HOME").value_or("");
  std::vector<std::string> places =
      Split(fmt::format("{}:{}:/etc:{}:{}",
                        machine.Variable("XDG_CONFIG_HOME").value_or(home + "/.config"),
                        machine.Variable("XDG_CONFIG_DIRS").value_or("/etc/xdg"),
                        machine.Variable("XDG_DATA_HOME").value_or(home + "/.local/share"),
                        machine.Variable("XDG_DATA_DIRS").value_or("/usr/local/share:/usr/share")),
            ':');
  // A loader in a conda environment also looks in that environment.
  const fs::path prefix = machine.Load(kLoader).file.parent_path().parent_path();
  if (machine.Has(prefix / "conda-meta")) places.push_back(prefix / "etc");
  for (std::string& place : places) place += "/vulkan/icd.d";
  for (const std::string& added :
       Split(machine.Variable("VK_ADD_DRIVER_FILES").value_or(""), ':')) {
    places.push_back(added);
  }
  return places;
}

Driver ReadManifest(const Machine& machine, const fs::path& path) {
  const nlohmann::json manifest = nlohmann::json::parse(machine.Read(path), nullptr, false);
  const nlohmann::json::json_pointer key("/ICD/library_path");
  if (!manifest.contains(key) || !manifest[key].is_string()) return {path};
  const fs::path library = manifest[key].get<std::string>();
  return {path, library.has_parent_path() ? fs::absolute(path).parent_path() / library : library};
}

// Each place is a manifest, or a folder of them.
std::vector<Driver> DriversIn(const Machine& machine, const std::vector<std::string>& places) {
  std::vector<Driver> drivers;
  for (const std::string& place : places) {
    if (place.ends_with(".json")) drivers.push_back(ReadManifest(machine, place));
    for (const fs::path& path : machine.List(place, "*.json")) {
      drivers.push_back(ReadManifest(machine, path));
    }
  }
  return drivers;
}

// The drivers that the loader will try.
std::vector<Driver> FindDrivers(const Machine& machine, Findings& findings) {
  for (const char* name : {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"}) {
    const auto chosen = machine.Variable(name);
    if (!chosen) continue;
    findings.push_back({fmt::format("{} hides every driver but {}", name, *chosen),
                        "Unset it, unless that is the driver you want."});
    return DriversIn(machine, Split(*chosen, ':'));
  }
  return DriversIn(machine, UsualPlaces(machine));
}

bool HasGraphicsCapability(const Machine& machine) {
  const auto given = Split(machine.Variable("NVIDIA_DRIVER_CAPABILITIES").value_or(""), ',');
  return std::ranges::any_of(given, [](const auto& it) { return it == "graphics" || it == "all"; });
}

Finding NoNvidiaDriver(const Machine& machine) {
  const std::string install =
      "the driver's graphics part, in the kernel module's version: nvidia-vulkan-icd on Debian, "
      "libnvidia-gl-VERSION on Ubuntu.";
  if (machine.InContainer() && !HasGraphicsCapability(machine)) {
    return {"NVIDIA_DRIVER_CAPABILITIES lacks graphics, so the container got no Vulkan driver",
            "Start the container with NVIDIA_DRIVER_CAPABILITIES=graphics,compute,utility."};
  }
  const bool compute_only = machine.Load("libcuda.so.1").error.empty();
  return {compute_only ? "NVIDIA's driver is compute-only: CUDA and nvidia-smi work, but not Vulkan"
                       : "NVIDIA's Vulkan driver is not installed",
          (machine.InContainer() ? "On the host, install " : "Install ") + install};
}

void ExamineNvidiaLibrary(const Machine& machine, const Machine::Library& library,
                          Findings& findings) {
  // The driver opens these itself, and without them reports no device and no reason.
  for (const auto& [name, package] :
       {std::pair{"libEGL.so.1", "libegl1"}, std::pair{"libXext.so.6", "libxext6"}}) {
    if (machine.Load(name).error.empty()) continue;
    findings.push_back({fmt::format("NVIDIA's driver needs {}, which does not load", name),
                        fmt::format("Install {}.", package)});
  }
  const std::vector<std::string> module = Split(machine.Read("/sys/module/nvidia/version"), '\n');
  const std::string file_name = library.file.filename();
  const std::size_t suffix = file_name.find(".so.");
  if (module.empty() || suffix == std::string::npos) return;
  const std::string version = file_name.substr(suffix + 4);
  if (version.find('.') != std::string::npos && version != module.front()) {
    findings.push_back(
        {fmt::format("NVIDIA's library is version {}, but its kernel module is {}", version,
                     module.front()),
         "Reboot if the driver was just upgraded. Otherwise install both in one version."});
  }
}

void ExamineDriver(const Machine& machine, const Driver& driver, Findings& findings) {
  const std::string manifest = driver.manifest.string();
  if (driver.library.empty()) {
    findings.push_back(
        {manifest + (machine.Has(driver.manifest) ? " is unreadable, or names no library"
                                                  : " does not exist"),
         "Reinstall the driver that it belongs to."});
    return;
  }
  const Machine::Library library = machine.Load(driver.library);
  // Manifests for 32-bit programs lie in the same folder.
  if (library.error.find("wrong ELF class") != std::string::npos) return;
  if (!library.error.empty()) {
    findings.push_back({fmt::format("the driver in {} does not load: {}", manifest, library.error),
                        "Install the package that has that library, or reinstall the driver. "
                        "Until then Vulkan skips this driver without a word."});
    return;
  }
  findings.push_back({fmt::format("the {}driver in {} loads",
                                  driver.Mentions("lvp") ? "software " : "", manifest)});
  if (driver.Mentions("nvidia")) ExamineNvidiaLibrary(machine, library, findings);
}

}  // namespace

void ExamineDrivers(const Machine& machine, Makers makers, Findings& findings) {
  const std::string loader_error = machine.Load(kLoader).error;
  findings.push_back(
      loader_error.empty()
          ? Finding{"the Vulkan loader loads"}
          : Finding{"the Vulkan loader does not load: " + loader_error, "Install libvulkan1."});

  const std::vector<Driver> drivers = FindDrivers(machine, findings);
  for (const Driver& driver : drivers) ExamineDriver(machine, driver, findings);

  // One that a variable hides is still installed.
  const std::vector<Driver> usual = DriversIn(machine, UsualPlaces(machine));
  const auto installed = [&](std::string_view word) {
    const auto matches = [&](const Driver& driver) { return driver.Mentions(word); };
    return std::ranges::any_of(drivers, matches) || std::ranges::any_of(usual, matches);
  };
  if (makers.nvidia && !installed("nvidia")) findings.push_back(NoNvidiaDriver(machine));
  if (makers.mesa && !installed("radeon") && !installed("amd") && !installed("intel")) {
    findings.push_back(
        {"no Vulkan driver for AMD or Intel is installed", "Install mesa-vulkan-drivers."});
  }
  if (drivers.empty() && !makers.nvidia && !makers.mesa) {
    findings.push_back({"no Vulkan driver is installed",
                        "Install your GPU's, or mesa-vulkan-drivers, which also runs on the CPU."});
  }
}

}  // namespace throng::doctor
