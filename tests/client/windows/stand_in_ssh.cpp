// Does what `ssh -W` would, with a server that echoes. It notes its arguments in the file ssh.txt.
// With --call TARGET, it is instead some other program that tries a tunnel's entrance.
#include <io.h>

#include <array>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include "client/lib/os/terminal.h"
#include "tests/client/windows/call_port.h"

int main(int argc, char** argv) {
  using namespace throng::client;
  os::PrepareStandardStreams();
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.front() == "--call") {
    std::printf("answer: %s\n", Exchange(*CallPort(words.back()), "hello").c_str());
    return 0;
  }
  for (std::ofstream notes("ssh.txt"); const std::string& word : words) notes << word << ' ';
  if (words.back().starts_with("stranger@")) {
    std::fputs("Permission denied (publickey).\r\n", stderr);
    return 255;
  }
  std::fputs("Authenticated to box ([127.0.0.1]:22) using \"publickey\".\r\n", stderr);
  if (words.back() == "idle") {
    std::fputs("channel 0: open failed: connect failed: Connection refused\r\n", stderr);
    std::fputs("stdio forwarding failed\r\n", stderr);
    return 255;
  }
  std::fflush(stderr);
  std::array<char, 4096> buffer{};
  for (int count = 0; (count = _read(0, buffer.data(), buffer.size())) > 0;) {
    _write(1, buffer.data(), count);
  }
}
