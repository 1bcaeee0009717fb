#include "server/ops/metrics.h"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <chrono>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <utility>
#include <vector>

#include "server/base/counters.h"

namespace throng::ops {
namespace {

using prometheus::MetricFamily;

const Seconds kStartTime = std::chrono::system_clock::now().time_since_epoch();

MetricFamily Counter(std::string name, std::string help, double value) {
  prometheus::ClientMetric metric;
  metric.counter.value = value;
  return {std::move(name), std::move(help), prometheus::MetricType::Counter, {metric}};
}

MetricFamily Gauge(std::string name, std::string help, double value,
                   std::vector<prometheus::ClientMetric::Label> labels = {}) {
  prometheus::ClientMetric metric;
  metric.gauge.value = value;
  metric.label = std::move(labels);
  return {std::move(name), std::move(help), prometheus::MetricType::Gauge, {metric}};
}

double EntriesIn(const char* folder) {
  std::error_code error;
  return std::distance(std::filesystem::directory_iterator(folder, error), {});
}

double ResidentBytes() {
  double all_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

}  // namespace

std::string MetricsPage(const gpu::Device& device, const Health& health) {
  const gpu::DeviceInfo& info = device.info();
  return prometheus::TextSerializer().Serialize({
      Gauge("throng_info", "Always 1; the labels name the build and the device.", 1,
            {{"version", THRONG_VERSION},
             {"device", info.name},
             {"driver", info.driver},
             {"software", info.software ? "true" : "false"}}),
      Gauge("throng_healthy", "1 while /healthz answers ok.", health.state == Health::State::kOk),
      Gauge("throng_stall_seconds", "How long the engine has had work without finishing any.",
            health.stall_seconds),
      Gauge("throng_simulations", "Simulations held.", counters.simulations),
      Gauge("throng_views", "Open picture and stats streams.", counters.views),
      Gauge("throng_device_memory_bytes", "Memory that the device has.", info.memory_bytes),
      Gauge("throng_device_memory_used_bytes", "Device memory that this server holds.",
            device.used_bytes()),

      Counter("throng_steps_total", "Steps of all simulations.", counters.steps),
      Counter("throng_steps_redone_total", "Steps done again on copies, for exposures.",
              counters.steps_redone),
      Counter("throng_batches_total", "Batches of work given to the device.", counters.batches),
      Counter("throng_device_seconds_total", "Time that the device spent on them.",
              counters.device_microseconds * 1e-6),
      Counter("throng_frames_drawn_total", "Pictures drawn.", counters.frames_drawn),
      Counter("throng_frames_encoded_total", "Pictures encoded.", counters.frames_encoded),
      Counter("throng_frames_sent_total", "Frames sent to viewers.", counters.frames_sent),
      Counter("throng_frame_bytes_sent_total", "Bytes of those frames.", counters.frame_bytes_sent),
      Counter("throng_calls_denied_total", "Calls refused for their token.", counters.calls_denied),
      Counter("throng_checkpoints_saved_total", "Checkpoints written to the data directory.",
              counters.checkpoints_saved),
      Counter("throng_checkpoints_failed_total", "Checkpoints that could not be written.",
              counters.checkpoints_failed),

      Counter("process_cpu_seconds_total", "User and system CPU time.",
              static_cast<double>(std::clock()) / CLOCKS_PER_SEC),
      Gauge("process_resident_memory_bytes", "Resident memory.", ResidentBytes()),
      Gauge("process_open_fds", "Open file descriptors.", EntriesIn("/proc/self/fd")),
      Gauge("process_max_fds", "The limit on file descriptors.", sysconf(_SC_OPEN_MAX)),
      Gauge("process_threads", "Threads.", EntriesIn("/proc/self/task")),
      Gauge("process_start_time_seconds", "When the process started, in Unix time.",
            kStartTime.count()),
  });
}

}  // namespace throng::ops
