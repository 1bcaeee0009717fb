// Offers both codecs to the server, and lets the user pin each setting that it would choose.
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QPointer>
#include <QPushButton>
#include <functional>
#include <vector>

#include "client/viewer/features/feature.h"
#include "client/viewer/look/common_widgets.h"
#include "client/viewer/look/labels.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

using Pins = v1::StreamSettings;

// A value of 0 leaves it to the server.
struct Setting {
  const char* name;
  const char* help;
  std::vector<double> offered;
  QString (*title)(double);
  double (*get)(const Pins&);
  void (*set)(Pins&, double);
};

std::vector<Setting> Settings() {
  const auto plain = [](double value) { return FormatNumber(value); };
  return {{"Codec",
           "H.264 takes fewer bytes. WebP frames can be shared with other viewers.",
           {v1::CODEC_WEBP, v1::CODEC_H264},
           [](double value) { return QString(value == double{v1::CODEC_H264} ? "H.264" : "WebP"); },
           [](const Pins& pins) -> double { return pins.codec(); },
           [](Pins& pins, double value) {
             pins.set_codec(static_cast<v1::Codec>(static_cast<int>(value)));
           }},
          {"Quality",
           "From 1 to 100. A still picture is always sent exactly.",
           {10, 25, 40, 60, 80, 90, 100},
           plain,
           [](const Pins& pins) -> double { return pins.quality(); },
           [](Pins& pins, double value) { pins.set_quality(static_cast<uint32_t>(value)); }},
          {"Resolution",
           "The sides of the frames that are sent, as a share of the picture's",
           {0.25, 0.5, 0.75, 1},
           [](double value) { return FormatNumber(value * 100) + " %"; },
           [](const Pins& pins) { return pins.scale(); },
           [](Pins& pins, double value) { pins.set_scale(value); }},
          {"Frame rate",
           "The most frames per second",
           {1, 5, 10, 15, 24, 30, 60, 120, 240},
           plain,
           [](const Pins& pins) { return pins.frame_rate(); },
           [](Pins& pins, double value) { pins.set_frame_rate(value); }},
          {"Window",
           "The most frames that may be on their way. A long link needs more.",
           {1, 2, 3, 4, 6, 8, 16, 32, 64},
           plain,
           [](const Pins& pins) -> double { return pins.window(); },
           [](Pins& pins, double value) { pins.set_window(static_cast<uint32_t>(value)); }}};
}

class StreamSettings : public Feature {
 public:
  explicit StreamSettings(const Workbench& bench)
      : Feature(bench), badge_(bench.status.AddBadge("pinned", "warning")) {
    badge_->setText("Stream pinned");
    badge_->setToolTip("Some of View ▸ Stream Settings are not left to the server.");
    bench.menus.Add({Menu::kView, "Stream Settings…", {QKeySequence("Shift+L")}},
                    [this] { ShowDialog(); });
    bench.canvas.AddViewFilter([this](v1::View& view) {
      view.add_codecs(v1::CODEC_WEBP);
      view.add_codecs(v1::CODEC_H264);
      *view.mutable_pins() = pins_;
    });
  }

 private:
  // It is not modal, so that the effect can be tried out beside it.
  void ShowDialog() {
    if (dialog_) {
      dialog_->activateWindow();
      return;
    }
    dialog_ = MakeDialog(bench_.window, "Stream Settings");
    auto* form = new QFormLayout(dialog_);
    form->setSpacing(8);
    form->addRow(PlainLabel("The server fits whatever is automatic to the link.", "dim"));
    auto* release = new QPushButton("All Automatic");
    release->setObjectName(release->text());
    release->setAutoDefault(false);
    connect(release, &QPushButton::clicked, this, [this] {
      pins_.Clear();
      Apply();
    });
    for (const Setting& setting : Settings()) {
      theme::Picker* picker = MakePicker(setting);
      connect(release, &QPushButton::clicked, picker, [picker] { picker->setCurrentIndex(0); });
      form->addRow(setting.name, picker);
    }
    form->addRow("", release);
    dialog_->show();
  }

  theme::Picker* MakePicker(const Setting& setting) {
    const auto name = [](double value) { return QString::number(value).toStdString(); };
    auto* picker = new theme::Picker(setting.name);
    picker->setToolTip(setting.help);
    picker->Add(name(0), "Automatic");
    for (const double value : setting.offered) picker->Add(name(value), setting.title(value));
    picker->Select(name(setting.get(pins_)));
    picker->OnPick([this, set = setting.set](const std::string& picked) {
      set(pins_, QString::fromStdString(picked).toDouble());
      Apply();
    });
    return picker;
  }

  void Apply() {
    badge_->setVisible(pins_.ByteSizeLong() > 0);
    bench_.canvas.RequestView();
  }

  Pins pins_;
  QLabel* badge_;
  QPointer<QDialog> dialog_;
};

}  // namespace

void AddStreamSettings(const Workbench& bench) { new StreamSettings(bench); }

}  // namespace throng::viewer
