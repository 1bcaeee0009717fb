// Has the server draw the present view at any size, and saves that.
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QSpinBox>
#include <algorithm>
#include <utility>
#include <vector>

#include "client/viewer/controls/file_dialogs.h"
#include "client/viewer/features/feature.h"
#include "client/viewer/link/calls.h"
#include "client/viewer/look/common_widgets.h"
#include "client/viewer/look/labels.h"

namespace throng::viewer {
namespace {

constexpr int kLargestSide = 8192;

QSpinBox* SideBox(const QString& name, int value) {
  auto* box = new QSpinBox;
  box->setObjectName(name);
  box->setAccessibleName(name);
  box->setButtonSymbols(QAbstractSpinBox::NoButtons);
  box->setRange(1, kLargestSide);
  box->setValue(value);
  return box;
}

class Screenshots : public Feature {
 public:
  explicit Screenshots(const Workbench& bench) : Feature(bench) {
    bench.menus.Add(
        {Menu::kFile, "Save Screenshot…", {QKeySequence("Ctrl+P")}, Need::kPicture, true},
        [this] { AskSize(); });
  }

 private:
  void AskSize() {
    const auto window_times = [&](int factor) {
      const QSize size = bench_.canvas.pixel_size() * factor;
      return size.scaled(size.boundedTo({kLargestSide, kLargestSide}), Qt::KeepAspectRatio);
    };
    const std::vector<std::pair<const char*, QSize>> sizes = {
        {"As shown", window_times(1)},
        {"Twice as large", window_times(2)},
        {"Four times as large", window_times(4)},
        {"Full HD", {1920, 1080}},
        {"4K", {3840, 2160}},
        {"8K", {7680, 4320}}};
    const QSize initial = last_size_.isValid() ? last_size_ : window_times(1);
    QSpinBox* width = SideBox("Width", initial.width());
    QSpinBox* height = SideBox("Height", initial.height());
    auto* picker = new theme::Picker("Size");
    picker->setPlaceholderText("Custom");
    for (const auto& [title, size] : sizes) picker->Add(title, title);

    const auto name_size = [=] {
      const auto match = std::ranges::find(sizes, QSize(width->value(), height->value()),
                                           &std::pair<const char*, QSize>::second);
      picker->Select(match == sizes.end() ? "" : match->first);
    };
    name_size();
    for (QSpinBox* side : {width, height})
      connect(side, &QSpinBox::valueChanged, picker, name_size);
    connect(picker, &QComboBox::activated, picker, [=](int index) {
      width->setValue(sizes[index].second.width());
      height->setValue(sizes[index].second.height());
    });

    QDialog* dialog = MakeDialog(bench_.window, "Screenshot");
    auto* column = new QVBoxLayout(dialog);
    column->setSpacing(12);
    auto* form = new QFormLayout;
    column->addLayout(form);
    form->setSpacing(6);
    form->addRow("Size", picker);
    form->addRow("Width", width);
    form->addRow("Height", height);
    column->addWidget(PlainLabel("The server draws it afresh, up to 8192 pixels a side.", "dim"));
    AddDialogButtons(*dialog, *column, "Save…", [=, this] {
      last_size_ = {width->value(), height->value()};
      dialog->accept();
      AskPath();
    });
    dialog->open();
  }

  void AskPath() {
    const Viewport& viewport = bench_.canvas.viewport();
    v1::View view;
    view.set_width(last_size_.width());
    view.set_height(last_size_.height());
    if (!viewport.uses_scene_camera()) *view.mutable_camera() = viewport.camera();
    const v1::Simulation& simulation = bench_.shown.simulation();
    AskFileToSave(bench_.window, "Save Screenshot",
                  {"PNG, with its scene (*.png)", "WebP (*.webp)"},
                  QString::fromStdString(simulation.name()) + QString("-%1").arg(simulation.step()),
                  [this, view, name = simulation.name()](const QString& chosen) {
                    const std::string path = chosen.toStdString();
                    bench_.connection.Save(path, [=](const client::Remote& remote) {
                      calls::SavePicture(remote, name, view, path);
                    });
                  });
  }

  QSize last_size_;
};

}  // namespace

void AddScreenshots(const Workbench& bench) { new Screenshots(bench); }

}  // namespace throng::viewer
