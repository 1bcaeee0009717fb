#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "server/doctor/findings.h"

namespace throng::doctor {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kSlot = "sys/bus/pci/devices/0000:00:1e.0";
constexpr const char* kNvidiaManifest = "usr/share/vulkan/icd.d/nvidia_icd.json";

auto Says(const auto&... words) { return AllOf(HasSubstr(words)...); }

// A folder laid out like a machine with a working NVIDIA GPU, which each test breaks in one way.
class Doctor : public testing::Test {
 protected:
  Doctor() {
    std::string name = testing::TempDir() + "machine-XXXXXX";
    root_ = mkdtemp(name.data());
    fs::permissions(root_, fs::perms::all);
    SetGpu("0x10de", "nvidia");
    Write("sys/module/nvidia/version", "550.54.15\n");
    Write("dev/nvidiactl");
    Write("dev/nvidia0");
    Write("proc/driver/nvidia/capabilities/gpu0/mig/.keep");
    WriteManifest(kNvidiaManifest, "libGLX_nvidia.so.0");
    for (const char* library : {"libvulkan.so.1", "libEGL.so.1", "libXext.so.6", "libcuda.so.1",
                                "libGLX_nvidia.so.550.54.15"}) {
      Install(library);
    }
    fs::create_symlink("libGLX_nvidia.so.550.54.15", root_ / "usr/lib/libGLX_nvidia.so.0");
  }
  ~Doctor() override { fs::remove_all(root_); }

  void Write(const fs::path& path, const std::string& text = "") const {
    fs::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text;
    fs::permissions(root_ / path, fs::perms(0666));
  }
  void WriteManifest(const fs::path& path, const std::string& library) const {
    Write(path, R"({"file_format_version": "1.0.0", "ICD": {"library_path": ")" + library + "\"}}");
  }
  void Install(const std::string& library) const {
    fs::create_directories(root_ / "usr/lib");
    fs::copy_file(STAND_IN_DRIVER, root_ / "usr/lib" / library);
  }
  void Remove(const fs::path& path) const { ASSERT_GT(fs::remove_all(root_ / path), 0); }

  void SetGpu(const std::string& vendor, const std::string& driver) const {
    fs::remove_all(root_ / kSlot);
    Write(fs::path(kSlot) / "vendor", vendor + "\n");
    Write(fs::path(kSlot) / "class", "0x030200\n");
    if (!driver.empty()) fs::create_symlink("../../drivers/" + driver, root_ / kSlot / "driver");
  }
  void MakeItAmd() const {
    SetGpu("0x1002", "amdgpu");
    Remove("dev");
    Remove(kNvidiaManifest);
    Write("dev/dri/renderD128");
    Install("libvulkan_radeon.so");
    WriteManifest("etc/vulkan/icd.d/radeon_icd.json", "/usr/lib/libvulkan_radeon.so");
  }

  std::vector<std::string> Problems(const Machine::Variables& variables = {}) const {
    const Machine machine(root_, variables);
    Findings findings;
    ExamineDrivers(machine, ExamineHardware(machine, findings), findings);
    std::vector<std::string> problems;
    for (const auto& [fact, fix] : findings) {
      if (!fix.empty()) problems.push_back(fact + ": " + fix);
    }
    return problems;
  }

  fs::path root_;
};

TEST_F(Doctor, FindsNothingWrongWithSoundMachines) {
  EXPECT_THAT(Problems(), IsEmpty());
  MakeItAmd();
  EXPECT_THAT(Problems(), IsEmpty());
}

TEST_F(Doctor, AConsoleChipIsNoGpu) {
  SetGpu("0x1a03", "ast");
  Remove("dev");
  EXPECT_THAT(Problems(), ElementsAre(Says("no NVIDIA, AMD or Intel GPU", "--device cpu")));
  Write("dev/dxg");
  EXPECT_THAT(Problems(), ElementsAre(HasSubstr("WSL")));
}

TEST_F(Doctor, TheKernelDriver) {
  SetGpu("0x10de", "");
  EXPECT_THAT(Problems(), ElementsAre(Says("0000:00:1e.0 has no kernel driver", "modprobe")));
  SetGpu("0x10de", "nouveau");
  EXPECT_THAT(Problems(), ElementsAre(Says("nouveau", "NVIDIA's own")));
  SetGpu("0x10de", "vfio-pci");
  EXPECT_THAT(Problems(), ElementsAre(HasSubstr("virtual machine")));
}

TEST_F(Doctor, MissingDeviceFilesOnAHostAndInAContainer) {
  Remove("dev/nvidia0");
  EXPECT_THAT(Problems(), ElementsAre(Says("/dev/nvidia0", "nvidia-smi")));
  Write(".dockerenv");
  EXPECT_THAT(Problems(), ElementsAre(HasSubstr("--gpus all")));
  MakeItAmd();
  Remove("dev/dri");
  EXPECT_THAT(Problems(), ElementsAre(HasSubstr("--device /dev/dri")));
}

TEST_F(Doctor, ADeviceFileThatThisUserMayNotOpen) {
  constexpr uid_t kNobody = 65534;
  MakeItAmd();
  const fs::path node = root_ / "dev/dri/renderD128";
  fs::permissions(node, fs::perms(0060));
  // Root may open anything, so it looks as someone else, at a file of the group daemon.
  const bool is_root = geteuid() == 0;
  ASSERT_TRUE(!is_root || (chown(node.c_str(), 0, 1) == 0 && seteuid(kNobody) == 0));
  const auto on_host = Problems();
  const auto in_pod = Problems({{"KUBERNETES_SERVICE_HOST", "x"}});
  ASSERT_TRUE(!is_root || seteuid(0) == 0);
  EXPECT_THAT(on_host, Contains(Says("renderD128", "Permission denied", "usermod -aG")));
  EXPECT_THAT(in_pod, Contains(Says("renderD128", "supplementalGroups")));
}

TEST_F(Doctor, Mig) {
  Write("proc/driver/nvidia/capabilities/gpu0/mig/gi1/access");
  EXPECT_THAT(Problems(), ElementsAre(Says("gpu0", "MIG", "whole GPU")));
}

TEST_F(Doctor, NoLoader) {
  Remove("usr/lib/libvulkan.so.1");
  EXPECT_THAT(Problems(), ElementsAre(Says("loader", "Install libvulkan1")));
}

TEST_F(Doctor, AComputeOnlyDriver) {
  Remove(kNvidiaManifest);
  EXPECT_THAT(Problems(), ElementsAre(Says("compute-only", "nvidia-vulkan-icd")));
}

TEST_F(Doctor, NoDriverForTheMaker) {
  Remove("usr/lib/libcuda.so.1");
  Remove(kNvidiaManifest);
  EXPECT_THAT(Problems(), ElementsAre(HasSubstr("NVIDIA's Vulkan driver is not installed")));
  SetGpu("0x8086", "i915");
  Remove("dev");
  Write("dev/dri/renderD128");
  EXPECT_THAT(Problems(), ElementsAre(HasSubstr("mesa-vulkan-drivers")));
}

TEST_F(Doctor, AContainerWithoutTheGraphicsCapability) {
  Write("run/.containerenv");
  Remove(kNvidiaManifest);
  EXPECT_THAT(Problems({{"NVIDIA_DRIVER_CAPABILITIES", "compute,utility"}}),
              ElementsAre(HasSubstr("NVIDIA_DRIVER_CAPABILITIES=graphics")));
  EXPECT_THAT(Problems({{"NVIDIA_DRIVER_CAPABILITIES", "all"}}),
              ElementsAre(Says("compute-only", "On the host")));
}

TEST_F(Doctor, ADriverLibraryThatIsMissingOrDamaged) {
  Remove("usr/lib/libGLX_nvidia.so.550.54.15");
  EXPECT_THAT(Problems(), ElementsAre(Says("nvidia_icd.json", "libGLX_nvidia.so.0", "No such")));
  Write("usr/lib/libGLX_nvidia.so.550.54.15", "cut short");
  EXPECT_THAT(Problems(), ElementsAre(Says("does not load", "too short")));
}

TEST_F(Doctor, ALibraryThatNvidiasDriverOpensItself) {
  Remove("usr/lib/libEGL.so.1");
  EXPECT_THAT(Problems(), ElementsAre(HasSubstr("Install libegl1")));
}

TEST_F(Doctor, AnUpgradeWithoutAReboot) {
  Write("sys/module/nvidia/version", "535.161.08\n");
  EXPECT_THAT(Problems(), ElementsAre(Says("550.54.15", "535.161.08", "Reboot")));
}

TEST_F(Doctor, DamagedManifests) {
  for (const char* text : {"", "{", "[]", R"({"ICD": 3})", R"({"ICD": {"library_path": 3}})"}) {
    Write(kNvidiaManifest, text);
    EXPECT_THAT(Problems(), ElementsAre(Says("nvidia_icd.json", "names no library"))) << text;
  }
}

TEST_F(Doctor, ALibraryPathCanStartFromItsManifest) {
  WriteManifest(kNvidiaManifest, "../../../lib/libGLX_nvidia.so.0");
  EXPECT_THAT(Problems(), IsEmpty());
}

TEST_F(Doctor, AVariableThatHidesTheDriver) {
  Install("libvulkan_lvp.so");
  WriteManifest("opt/lvp.json", "libvulkan_lvp.so");
  EXPECT_THAT(Problems({{"VK_ICD_FILENAMES", "/opt/lvp.json"}}),
              ElementsAre(Says("VK_ICD_FILENAMES", "Unset")));
}

}  // namespace
}  // namespace throng::doctor
