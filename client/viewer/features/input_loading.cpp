#include "client/viewer/features/input_loading.h"

#include <QFileInfo>
#include <QStringList>
#include <vector>

#include "client/lib/calls/model_parts.h"
#include "client/lib/calls/upload.h"
#include "client/viewer/controls/choice_dialog.h"
#include "client/viewer/controls/reading_dialog.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

void Send(const Workbench& bench, const v1::WriteInputRequest& request, const QString& path);

void Ask(const Workbench& bench, const v1::WriteInputRequest& request, const QString& path,
         const v1::ReadingAdvice& advice) {
  AskHowToRead(bench.window, "Read " + Humanise(request.input()), advice,
               [&bench, request, path](const v1::Reading& more) {
                 v1::WriteInputRequest again = request;
                 if (more.has_moment()) again.mutable_reading()->clear_moment();
                 again.mutable_reading()->MergeFrom(more);
                 Send(bench, again, path);
               });
}

void Report(const Workbench& bench, const v1::WriteInputResponse& response, const QString& what) {
  QStringList warnings;
  for (const std::string& line : response.warnings()) warnings << QString::fromStdString(line);
  warnings.empty() ? bench.notice.Confirm("Read " + what) : bench.notice.Warn(warnings.join('\n'));
}

void Send(const Workbench& bench, const v1::WriteInputRequest& request, const QString& path) {
  const QString title = QFileInfo(path).fileName();
  const auto load = [=, &bench](const client::Remote& remote) -> Then {
    client::InputFile file(path.toStdString());
    try {
      return [=, &bench, response = client::WriteInput(remote, request, file)] {
        Report(bench, response, title + " as " + QString::fromStdString(request.input()));
        if (response.has_advice()) Ask(bench, request, path, response.advice());
      };
    } catch (const client::Misread& misread) {
      return [=, &bench, advice = misread.advice()] { Ask(bench, request, path, advice); };
    }
  };
  bench.connection.RunAs("Reading " + title.toStdString(), load);
}

}  // namespace

void LoadInput(const Workbench& bench, const std::string& input, const QString& path) {
  auto request = client::Named<v1::WriteInputRequest>(bench.shown.simulation().name());
  request.set_input(input);
  request.set_file_name(QFileInfo(path).fileName().toStdString());
  Send(bench, request, path);
}

void LoadTable(const Workbench& bench, const QString& path) {
  const v1::Model& model = bench.shown.model();
  const QString file = QFileInfo(path).fileName();
  std::vector<Choice> choices;
  const auto add_replaced = [&](const auto& sets) {
    for (const auto& set : sets)
      choices.push_back({set.name(), "Replaces all " + set.name() + '.'});
  };
  const auto add_inputs = [&](v1::Input::Type type) {
    for (const v1::Input& input : model.inputs()) {
      if (input.type() == type) choices.push_back({input.name(), input.help()});
    }
  };

  const bool is_array = file.endsWith(".npy", Qt::CaseInsensitive);
  if (!is_array) {
    add_replaced(client::KindsOf(model));
    add_replaced(model.links());
  }
  add_inputs(v1::Input::TYPE_NUMBERS);
  // Points for a mask are too rare to be worth a question of their own.
  if (!is_array && choices.size() > 1) add_inputs(v1::Input::TYPE_MASK);
  if (choices.empty()) {
    return bench.notice.Warn(QString::fromStdString(model.title()) +
                             " takes no arrays of numbers.");
  }
  AskWhich(bench.window, "Read a File", "What does " + file + " hold?", choices,
           [&bench, path](const std::string& input) { LoadInput(bench, input, path); });
}

}  // namespace throng::viewer
