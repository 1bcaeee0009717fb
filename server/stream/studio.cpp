#include "server/stream/studio.h"

namespace throng::stream {

std::shared_ptr<Stage> Studio::StageFor(engine::Runner& runner, const v1::View& view,
                                        const std::shared_ptr<Stage>& present) {
  for (const auto& stage : stages_.Live()) {
    if (!stage->Shows(runner, view)) continue;
    stage->Check(view);
    return stage;
  }
  if (present && present->audience().Live().size() == 1) {
    present->Check(view);
    present->Aim(view);
    return present;
  }
  auto stage = std::make_shared<Stage>(runner, view);
  stage->Check(view);
  runner.Attach(stage);
  stages_.Add(stage);
  return stage;
}

std::shared_ptr<StatsBoard> Studio::BoardFor(engine::Runner& runner) {
  for (const auto& board : boards_.Live()) {
    if (board->Shows(runner)) return board;
  }
  auto board = std::make_shared<StatsBoard>(runner);
  boards_.Add(board);
  return board;
}

}  // namespace throng::stream
