// Lists every key, from the menus themselves, and what the mouse does.
#include <QDialog>
#include <QGridLayout>
#include <QLabel>
#include <QMenuBar>
#include <utility>

#include "client/viewer/features/feature.h"
#include "client/viewer/look/common_widgets.h"
#include "client/viewer/look/labels.h"

namespace throng::viewer {
namespace {

constexpr std::pair<const char*, const char*> kGestures[] = {
    {"Zoom", "Wheel"},    {"Use a tool, pan or orbit", "Drag"}, {"Pan", "Shift+Drag"},
    {"Roll", "Alt+Drag"}, {"Inspect an agent", "Shift+Click"},  {"Leave full screen", "Esc"}};

class Section {
 public:
  Section(QBoxLayout& column, const QString& title) : grid_(new QGridLayout) {
    grid_->setVerticalSpacing(4);
    grid_->setHorizontalSpacing(18);
    grid_->addWidget(PlainLabel(title.toUpper(), "heading"), 0, 0);
    column.addLayout(grid_);
    column.addSpacing(12);
  }

  void Add(const QString& what, const QString& key) {
    const int row = grid_->rowCount();
    grid_->addWidget(PlainLabel(what), row, 0);
    grid_->addWidget(PlainLabel(key, "key"), row, 1, Qt::AlignRight);
  }

 private:
  QGridLayout* grid_;
};

void AddKeys(QBoxLayout& column, const QMenu& menu) {
  Section section(column, menu.title().remove('&'));
  for (const QAction* action : menu.actions()) {
    if (action->shortcut().isEmpty()) continue;
    section.Add(action->objectName(), action->shortcut().toString(QKeySequence::NativeText));
  }
}

void ShowHelp(const Workbench& bench) {
  QDialog* dialog = MakeDialog(bench.window, "Keys and Mouse");
  auto* page = new QVBoxLayout(dialog);
  page->setContentsMargins(20, 18, 20, 14);
  auto* columns = new QHBoxLayout;
  columns->setSpacing(36);
  page->addLayout(columns);

  // Two sections to a column.
  const QList<QAction*> menus = bench.menus.bar()->actions();
  for (qsizetype first = 0; first <= menus.size(); first += 2) {
    auto* column = new QVBoxLayout;
    column->setSpacing(6);
    columns->addLayout(column);
    for (const qsizetype index : {first, first + 1}) {
      if (index < menus.size()) AddKeys(*column, *menus[index]->menu());
      if (index != menus.size()) continue;
      Section mouse(*column, "In the picture");
      for (const auto& [what, gesture] : kGestures) mouse.Add(what, gesture);
    }
    column->addStretch();
  }
  page->addWidget(
      PlainLabel("Throng " THRONG_VERSION ". Hover over any control for its help.", "dim"));
  dialog->open();
}

}  // namespace

void AddHelp(const Workbench& bench) {
  bench.menus.Add({Menu::kHelp, "Keys and Mouse…", {Qt::Key_F1, Qt::Key_Question}},
                  [bench] { ShowHelp(bench); });
}

}  // namespace throng::viewer
