#include <stdexcept>

#include "client/cli/commands.h"

namespace throng::cli {

void Web(const Context& /*context*/, const WebOptions& /*options*/) {
  throw std::runtime_error(
      "this throng was built without the page; build it again with -DTHRONG_BUILD_WEB=ON");
}

}  // namespace throng::cli
