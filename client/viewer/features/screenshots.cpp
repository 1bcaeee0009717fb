// Has the server draw the present view at any size, and saves that.
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QSpinBox>
#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "client/viewer/controls/file_dialogs.h"
#include "client/viewer/features/feature.h"
#include "client/viewer/link/calls.h"
#include "client/viewer/look/common_widgets.h"
#include "client/viewer/look/labels.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

constexpr int kLargestSide = 16'384;
constexpr int kMostDpi = 100'000;
constexpr double kCentimetresPerInch = 2.54;

struct PictureKind {
  const char* title;
  const char* filter;
  uint32_t bits = 8;
  bool has_dpi = true;
};

constexpr auto kPictureKinds = std::to_array<PictureKind>({
    {.title = "PNG", .filter = "PNG, with its scene (*.png)"},
    {.title = "PNG, 16 bits", .filter = "PNG, with its scene (*.png)", .bits = 16},
    {.title = "WebP", .filter = "WebP (*.webp)", .has_dpi = false},
    {.title = "SVG of the paths", .filter = "SVG (*.svg)"},
});

// What the dialog asks.
struct Shot {
  QSize size;
  int kind = 0;
  bool transparent = false;
  // 0 for none.
  int dpi = 0;
};

QSpinBox* WholeBox(const QString& name, int least, int most, int value) {
  auto* box = new QSpinBox;
  box->setObjectName(name);
  box->setAccessibleName(name);
  box->setButtonSymbols(QAbstractSpinBox::NoButtons);
  box->setRange(least, most);
  box->setValue(value);
  return box;
}

class ShotForm : public QFormLayout {
 public:
  ShotForm(const Shot& shot, QSize shown)
      : width_(WholeBox("Width", 1, kLargestSide, shot.size.width())),
        height_(WholeBox("Height", 1, kLargestSide, shot.size.height())),
        dpi_(WholeBox("DPI", 0, kMostDpi, shot.dpi)) {
    const auto shown_times = [shown](int factor) {
      const QSize size = shown * factor;
      return size.scaled(size.boundedTo({kLargestSide, kLargestSide}), Qt::KeepAspectRatio);
    };
    sizes_ = {{"As shown", shown_times(1)},
              {"Twice as large", shown_times(2)},
              {"Four times as large", shown_times(4)},
              {"Full HD", {1920, 1080}},
              {"4K", {3840, 2160}},
              {"8K", {7680, 4320}},
              {"16K", {15'360, 8640}}};
    size_->setPlaceholderText("Custom");
    for (const auto& [title, size] : sizes_) size_->Add(title, title);
    for (const PictureKind& kind : kPictureKinds) kind_->Add(kind.title, kind.title);
    kind_->setCurrentIndex(shot.kind);
    ground_->Add("opaque", "Opaque");
    ground_->Add("transparent", "Transparent");
    ground_->Select(shot.transparent ? "transparent" : "opaque");
    dpi_->setSpecialValueText("None");
    dpi_->setToolTip("Pixels per inch, which give the picture its size on paper");
    paper_->setObjectName("On paper");

    setSpacing(6);
    for (QWidget* field :
         std::initializer_list<QWidget*>{size_, width_, height_, kind_, ground_, dpi_, paper_}) {
      addRow(field->objectName(), field);
    }
    for (QSpinBox* box : {width_, height_, dpi_}) {
      connect(box, &QSpinBox::valueChanged, this, [this] { Refresh(); });
    }
    connect(kind_, &QComboBox::activated, this, [this] { Refresh(); });
    connect(size_, &QComboBox::activated, this, [this](int index) {
      width_->setValue(sizes_[index].second.width());
      height_->setValue(sizes_[index].second.height());
    });
    Refresh();
  }

  Shot Read() const {
    return {.size = {width_->value(), height_->value()},
            .kind = kind_->currentIndex(),
            .transparent = ground_->selected() == "transparent",
            .dpi = kPictureKinds[kind_->currentIndex()].has_dpi ? dpi_->value() : 0};
  }

 private:
  using NamedSize = std::pair<const char*, QSize>;

  void Refresh() {
    const Shot shot = Read();
    const auto match = std::ranges::find(sizes_, shot.size, &NamedSize::second);
    size_->Select(match == sizes_.end() ? "" : match->first);
    dpi_->setEnabled(kPictureKinds[shot.kind].has_dpi);
    const auto centimetres = [&](int pixels) {
      return FormatNumber(kCentimetresPerInch * pixels / shot.dpi, 3);
    };
    paper_->setText(shot.dpi == 0 ? "No fixed size"
                                  : centimetres(shot.size.width()) + " × " +
                                        centimetres(shot.size.height()) + " cm");
  }

  std::vector<NamedSize> sizes_;
  theme::Picker* size_ = new theme::Picker("Size");
  QSpinBox* width_;
  QSpinBox* height_;
  theme::Picker* kind_ = new theme::Picker("Format");
  theme::Picker* ground_ = new theme::Picker("Ground");
  QSpinBox* dpi_;
  QLabel* paper_ = PlainLabel("", "dim");
};

class Screenshots : public Feature {
 public:
  explicit Screenshots(const Workbench& bench) : Feature(bench) {
    bench.menus.Add(
        {Menu::kFile, "Save Screenshot…", {QKeySequence("Ctrl+P")}, Need::kPicture, true},
        [this] { AskHow(); });
  }

 private:
  void AskHow() {
    Shot initial = shot_;
    if (!initial.size.isValid()) initial.size = bench_.canvas.pixel_size();
    QDialog* dialog = MakeDialog(bench_.window, "Screenshot");
    auto* column = new QVBoxLayout(dialog);
    column->setSpacing(12);
    auto* form = new ShotForm(initial, bench_.canvas.pixel_size());
    column->addLayout(form);
    column->addWidget(PlainLabel(
        "The server draws it afresh, up to 16,384 pixels a side.\nA long shutter takes a while.",
        "dim"));
    AddDialogButtons(*dialog, *column, "Save…", [=, this] {
      shot_ = form->Read();
      dialog->accept();
      AskPath();
    });
    dialog->open();
  }

  void AskPath() {
    const Viewport& viewport = bench_.canvas.viewport();
    v1::View view;
    view.set_width(shot_.size.width());
    view.set_height(shot_.size.height());
    if (!viewport.uses_scene_camera()) *view.mutable_camera() = viewport.camera();
    const PictureKind& kind = kPictureKinds[shot_.kind];
    client::PictureOptions options{.transparent = shot_.transparent, .bits = kind.bits};
    if (shot_.dpi > 0) options.dpi = shot_.dpi;
    const v1::Simulation& simulation = bench_.shown.simulation();
    AskFileToSave(bench_.window, "Save Screenshot", {kind.filter},
                  QString::fromStdString(simulation.name()) + QString("-%1").arg(simulation.step()),
                  [this, view, options, name = simulation.name()](const QString& chosen) {
                    const std::string path = chosen.toStdString();
                    bench_.connection.Save(path, [=](const client::Remote& remote) {
                      calls::SavePicture(remote, name, view, options, path);
                    });
                  });
  }

  // The last that was asked for.
  Shot shot_;
};

}  // namespace

void AddScreenshots(const Workbench& bench) { new Screenshots(bench); }

}  // namespace throng::viewer
