#include "client/lib/os/process.h"

#include <fmt/format.h>
#include <windows.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <span>
#include <system_error>
#include <utility>

#include "client/lib/os/programs.h"
#include "client/lib/os/windows/handle.h"

namespace throng::client::os {
namespace {

constexpr DWORD kExitGraceMilliseconds = 10'000;
constexpr DWORD kPipeBytes = 1 << 20;
// What a program that Ctrl-C ends exits with.
constexpr DWORD kKilled = STATUS_CONTROL_C_EXIT;

// Always an .exe: for a batch file, cmd.exe would interpret the arguments.
std::filesystem::path Locate(std::filesystem::path program) {
  if (lstrcmpiW(program.extension().c_str(), L".exe") != 0) program += ".exe";
  if (program.has_parent_path()) return program;
  if (auto found = FindOnPath(program.stem().string())) return *found;
  throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory));
}

// A program gets one line, which its C library splits. There, backslashes are escapes only before a
// quotation mark.
std::wstring CommandLine(const std::vector<std::string>& command) {
  std::string line;
  for (const std::string& word : command) {
    line += line.empty() ? "\"" : " \"";
    std::size_t backslashes = 0;
    for (const char c : word) {
      if (c == '"') line.append(backslashes + 1, '\\');
      line += c;
      backslashes = c == '\\' ? backslashes + 1 : 0;
    }
    line.append(backslashes, '\\') += '"';
  }
  return std::filesystem::path(line).native();
}

struct Pipe {
  Pipe() {
    HANDLE read_end = nullptr;
    HANDLE write_end = nullptr;
    RequireSuccess(CreatePipe(&read_end, &write_end, nullptr, kPipeBytes));
    reader.reset(read_end);
    writer.reset(write_end);
  }

  Handle reader;
  Handle writer;
};

// Its processes and theirs end when its handle closes, as it does when this process dies.
Handle MakeJob() {
  Handle job(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  RequireSuccess(job && SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation,
                                                &limits, sizeof limits));
  return job;
}

class StartAttributes {
 public:
  explicit StartAttributes(DWORD count) {
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, count, 0, &size);
    memory_.resize(size);
    RequireSuccess(InitializeProcThreadAttributeList(get(), count, 0, &size));
  }
  ~StartAttributes() { DeleteProcThreadAttributeList(get()); }
  StartAttributes(const StartAttributes&) = delete;
  StartAttributes& operator=(const StartAttributes&) = delete;

  LPPROC_THREAD_ATTRIBUTE_LIST get() {
    return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(memory_.data());
  }

  // The handles must stay where they are until the process has started.
  void Set(DWORD_PTR attribute, std::span<HANDLE> handles) {
    RequireSuccess(UpdateProcThreadAttribute(get(), 0, attribute, handles.data(),
                                             handles.size_bytes(), nullptr, nullptr));
  }

 private:
  std::vector<std::byte> memory_;
};

// The streams are its input, output and error, and it inherits no other handle.
Handle Spawn(const std::vector<std::string>& command, std::array<HANDLE, 3> streams, HANDLE job,
             Process::Kind kind) {
  const std::filesystem::path program = Locate(command.front());
  std::wstring line = CommandLine(command);
  for (const HANDLE stream : streams) {
    RequireSuccess(SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT));
  }
  StartAttributes attributes(2);
  // It refuses a list that has a handle twice.
  attributes.Set(PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                 std::span(streams).first(streams[1] == streams[2] ? 2 : 3));
  attributes.Set(PROC_THREAD_ATTRIBUTE_JOB_LIST, {&job, 1});

  STARTUPINFOEXW startup{};
  startup.StartupInfo.cb = sizeof startup;
  startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  startup.StartupInfo.hStdInput = streams[0];
  startup.StartupInfo.hStdOutput = streams[1];
  startup.StartupInfo.hStdError = streams[2];
  startup.lpAttributeList = attributes.get();
  // In a group of its own it misses Ctrl-C. Without our console, it misses that one's closing too.
  const DWORD flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_NEW_PROCESS_GROUP |
                      (kind == Process::Kind::kFilter ? CREATE_NO_WINDOW : 0);
  PROCESS_INFORMATION started{};
  RequireSuccess(CreateProcessW(program.c_str(), line.data(), nullptr, nullptr,
                                /*bInheritHandles=*/TRUE, flags, nullptr, nullptr,
                                &startup.StartupInfo, &started));
  CloseHandle(started.hThread);
  return Handle(started.hProcess);
}

DWORD PieceOf(std::size_t size) {
  return static_cast<DWORD>(std::min<std::size_t>(size, kPipeBytes));
}

std::size_t ReadSome(const Handle& pipe, std::span<char> into) {
  DWORD count = 0;
  // A write of no bytes arrives as such, and is not the end.
  while (ReadFile(pipe.get(), into.data(), PieceOf(into.size()), &count, nullptr) && count == 0) {
  }
  return count;
}

bool EndsWithin(const Handle& process, DWORD milliseconds) {
  return WaitForSingleObject(process.get(), milliseconds) == WAIT_OBJECT_0;
}

}  // namespace

struct Process::Child {
  Kind kind;
  Handle job = MakeJob();
  Handle process;
  Handle input;
  Handle lines;
  Handle data;
};

Process::Process(std::vector<std::string> command, Kind kind) : child_(new Child{.kind = kind}) {
  Pipe input;
  Pipe lines;
  Pipe data;
  const Handle& output = kind == Kind::kRelay ? data.writer : lines.writer;
  child_->process = Spawn(command, {input.reader.get(), output.get(), lines.writer.get()},
                          child_->job.get(), kind);
  if (kind == Kind::kFilter || kind == Kind::kRelay) child_->input = std::move(input.writer);
  child_->lines = std::move(lines.reader);
  child_->data = std::move(data.reader);
}

Process::~Process() { Wait(); }

bool Process::Write(std::string_view bytes) const {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    if (!WriteFile(child_->input.get(), bytes.data(), PieceOf(bytes.size()), &count, nullptr)) {
      return false;
    }
  }
  return true;
}

void Process::CloseInput() { child_->input.reset(); }

std::size_t Process::Read(std::span<char> into) const { return ReadSome(child_->data, into); }

std::optional<char> Process::ReadCharacter() const {
  char next = 0;
  return ReadSome(child_->lines, {&next, 1}) == 1 ? std::optional(next) : std::nullopt;
}

void Process::Kill() const { TerminateJobObject(child_->job.get(), kKilled); }

std::optional<std::string> Process::Wait() {
  CloseInput();
  const Handle& process = child_->process;
  if (!EndsWithin(process, 0)) {
    // Ctrl-Break is the only way to ask, and it needs a console. ssh has nothing to save.
    const bool will_end = child_->kind == Kind::kFilter ||
                          (child_->kind == Kind::kInteractive &&
                           GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, GetProcessId(process.get())));
    if (!will_end || !EndsWithin(process, kExitGraceMilliseconds)) Kill();
    EndsWithin(process, INFINITE);
  }
  DWORD status = 0;
  GetExitCodeProcess(process.get(), &status);
  if (status == 0) return std::nullopt;
  if (status == kKilled) return "Killed";
  // The system's own codes, as for a crash or a missing library, are known in hexadecimal.
  return status > 0xFFFF ? fmt::format("exit status 0x{:X}", status)
                         : fmt::format("exit status {}", status);
}

}  // namespace throng::client::os
