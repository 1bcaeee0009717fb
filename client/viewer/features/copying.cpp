// Puts what is on the screen on the clipboard: as a command, as Python, or as a picture.
#include <QClipboard>
#include <QGuiApplication>

#include "client/viewer/features/feature.h"
#include "client/viewer/logic/script_writer.h"

namespace throng::viewer {
namespace {

void CopyScript(const Workbench& bench, QString (*write)(const Recipe&), const QString& what) {
  const ShownSimulation& shown = bench.shown;
  const v1::View view = bench.canvas.viewport().View(bench.canvas.devicePixelRatioF(), false);
  Recipe recipe = RecipeFor(shown.model(), shown.simulation(), shown.origin());
  recipe.server = bench.connection.server().destination;
  recipe.size = QSize(view.width(), view.height());
  if (view.has_camera()) recipe.camera = view.camera();
  QGuiApplication::clipboard()->setText(write(recipe));
  bench.notice.Confirm(
      "Copied " + what + " that runs these parameters to this step" +
      (recipe.server.token.empty() ? "" : ".\nIt takes the token from THRONG_TOKEN."));
}

void CopyPicture(const Workbench& bench) {
  if (!bench.canvas.picture()) return;
  QGuiApplication::clipboard()->setImage(ImageOf(*bench.canvas.picture()).copy());
  bench.notice.Confirm("Copied the picture");
}

}  // namespace

void AddCopying(const Workbench& bench) {
  bench.menus.Add({Menu::kEdit, "Copy the Picture", {QKeySequence("Ctrl+C")}, Need::kPicture, true},
                  [bench] { CopyPicture(bench); });
  bench.menus.Add({Menu::kEdit, "Copy as Command", {QKeySequence("Ctrl+Shift+C")}, Need::kPicture},
                  [bench] { CopyScript(bench, AsCommand, "a command"); });
  bench.menus.Add({Menu::kEdit, "Copy as Python", {QKeySequence("Ctrl+Shift+P")}, Need::kPicture},
                  [bench] { CopyScript(bench, AsPython, "a program"); });
}

}  // namespace throng::viewer
