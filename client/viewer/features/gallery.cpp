// The server's models and their presets, as pictures to pick from.
#include <QBoxLayout>
#include <QDialog>
#include <QLabel>
#include <QListWidget>
#include <QPainter>
#include <QToolButton>
#include <algorithm>
#include <deque>
#include <functional>
#include <vector>

#include "client/viewer/features/feature.h"
#include "client/viewer/link/thumbnails.h"
#include "client/viewer/logic/presets.h"
#include "client/viewer/look/common_widgets.h"
#include "client/viewer/look/labels.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

constexpr QSize kModelIcon(80, 45);
constexpr QSize kPresetIcon(208, 117);
constexpr QSize kDialogSize(1160, 660);
constexpr int kModelListWidth = 210;

// With rounded corners. A null image gives a frame with three dots.
QIcon Tile(const QImage& image, QSize size, double pixel_ratio) {
  QPixmap tile(size * pixel_ratio);
  tile.fill(Qt::transparent);
  QPainter painter(&tile);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(image.isNull() ? QBrush(theme::kField)
                                  : QBrush(image.scaled(tile.size(), Qt::IgnoreAspectRatio,
                                                        Qt::SmoothTransformation)));
  const double radius = theme::kCornerRadius * pixel_ratio;
  painter.drawRoundedRect(tile.rect(), radius, radius);
  if (image.isNull()) {
    painter.setBrush(theme::kFaint);
    for (const double offset : {-8, 0, 8}) {
      painter.drawEllipse(QRectF(tile.rect()).center() + QPointF(offset * pixel_ratio, 0),
                          1.5 * pixel_ratio, 1.5 * pixel_ratio);
    }
  }
  painter.end();
  tile.setDevicePixelRatio(pixel_ratio);
  QIcon icon(tile);
  icon.addPixmap(tile, QIcon::Selected);  // Or else Qt would tint it.
  return icon;
}

class Gallery : public QDialog {
 public:
  explicit Gallery(const Workbench& bench)
      : QDialog(&bench.window),
        shown_(bench.shown),
        server_(bench.connection.server()),
        thumbnails_(new Thumbnails(bench.connection, std::bind_front(&Gallery::ShowThumbnail, this),
                                   this)) {
    setObjectName("Gallery");
    setWindowTitle("Gallery");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(kDialogSize.boundedTo(bench.window.size() - QSize(40, 40)));
    LayOut();

    int present = 0;
    for (const v1::Model& model : server_.models) {
      if (model.name() == shown_.simulation().model()) present = models_->count();
      new QListWidgetItem(Tile({}, kModelIcon, devicePixelRatioF()),
                          QString::fromStdString(model.title()), models_);
    }
    connect(models_, &QListWidget::currentRowChanged, this, [this] { ShowModel(); });
    connect(presets_, &QListWidget::currentRowChanged, this, [this] { ShowHelp(); });
    connect(presets_, &QListWidget::itemDoubleClicked, this, [this] { Start(); });
    version_->OnPick([this](const std::string& /*version*/) { NamePresets(); });
    models_->setCurrentRow(present);
    presets_->setFocus();
  }

 private:
  void LayOut() {
    models_->setObjectName("Models");
    models_->setIconSize(kModelIcon);
    models_->setFixedWidth(kModelListWidth);
    models_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    models_->setWordWrap(true);
    presets_->setObjectName("Presets");
    presets_->setViewMode(QListView::IconMode);
    presets_->setMovement(QListView::Static);
    presets_->setResizeMode(QListView::Adjust);
    presets_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    presets_->setIconSize(kPresetIcon);
    version_->Add("full", "Full versions", "For a server with a GPU");
    version_->Add("light", "Light versions", "Smaller, for a server with no GPU");
    version_->Select(software() ? "light" : "full");

    auto* page = new QVBoxLayout;
    page->setSpacing(6);
    auto* heading = new QHBoxLayout;
    heading->addWidget(title_, 1);
    heading->addWidget(version_);
    page->addLayout(heading);
    page->addWidget(summary_);
    page->addWidget(presets_, 1);
    page->addWidget(theme::Rule());
    auto* footer = new QHBoxLayout;
    footer->addWidget(help_, 1);
    page->addLayout(footer);
    AddDialogButtons(*this, *footer, "Start", [this] { Start(); });

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 12, 14, 12);
    row->setSpacing(14);
    row->addWidget(models_);
    row->addLayout(page, 1);
  }

  const v1::Model& model() const { return server_.models[std::max(models_->currentRow(), 0)]; }

  bool software() const { return server_.info.device().software(); }

  // The preset that stands for a model.
  std::string CoverOf(const v1::Model& model) const { return StartingPreset(model, software()); }

  void ShowModel() {
    title_->setText(QString::fromStdString(model().title()));
    summary_->setText(QString::fromStdString(model().summary() + ' ' + model().credit()));
    version_->setVisible(HasLightVersions(model()));
    presets_->clear();
    pictured_ = PresetsAs(model(), software());
    int cover_row = 0;
    for (const v1::Preset& preset : pictured_) {
      if (preset.name() == CoverOf(model())) cover_row = presets_->count();
      new QListWidgetItem(Tile({}, kPresetIcon, devicePixelRatioF()), "", presets_);
    }
    NamePresets();
    presets_->setCurrentRow(cover_row);

    // Both lists fill at once, from the top.
    std::deque<Thumbnails::Subject> wanted = {{model().name(), CoverOf(model())}};
    for (int row = 0; row < std::max(presets_->count(), models_->count()); ++row) {
      if (row < models_->count())
        wanted.push_back({server_.models[row].name(), CoverOf(server_.models[row])});
      if (row < presets_->count()) wanted.push_back({model().name(), pictured_[row].name()});
    }
    thumbnails_->Want(wanted);
  }

  void NamePresets() {
    offered_ = PresetsAs(model(), version_->selected() == "light");
    for (int row = 0; row < presets_->count(); ++row) {
      presets_->item(row)->setText(Humanise(offered_[row].name()));
      presets_->item(row)->setToolTip(PlainTooltip(HelpOf(row)));
    }
  }

  // It is the full version's help that says what a preset is like.
  QString HelpOf(int row) const {
    return QString::fromStdString(PresetsAs(model(), /*light=*/false)[row].help());
  }

  void ShowHelp() {
    const int row = presets_->currentRow();
    help_->setText(row >= 0 ? HelpOf(row) : "");
  }

  void ShowThumbnail(const Thumbnails::Subject& subject, const QImage& image) {
    for (int row = 0; row < models_->count(); ++row) {
      const v1::Model& listed = server_.models[row];
      if (subject != Thumbnails::Subject{listed.name(), CoverOf(listed)}) continue;
      models_->item(row)->setIcon(Tile(image, kModelIcon, devicePixelRatioF()));
    }
    for (int row = 0; row < presets_->count(); ++row) {
      if (subject != Thumbnails::Subject{model().name(), pictured_[row].name()}) continue;
      presets_->item(row)->setIcon(Tile(image, kPresetIcon, devicePixelRatioF()));
    }
  }

  void Start() {
    if (presets_->currentRow() < 0) return;
    shown_.StartPreset(model().name(), offered_[presets_->currentRow()].name());
    accept();
  }

  ShownSimulation& shown_;
  const Server server_;
  Thumbnails* thumbnails_;
  QListWidget* models_ = new QListWidget;
  QListWidget* presets_ = new QListWidget;
  // Both have one for each row. A thumbnail is of the version that suits the device, to be quick.
  std::vector<v1::Preset> offered_;
  std::vector<v1::Preset> pictured_;
  theme::Picker* version_ = new theme::Picker("Versions");
  QLabel* title_ = PlainLabel("", "title");
  QLabel* summary_ = Paragraph("", "dim");
  QLabel* help_ = Paragraph("", "");
};

}  // namespace

void AddGallery(const Workbench& bench) {
  QAction* open =
      bench.menus.Add({Menu::kSimulation, "Gallery…", {Qt::Key_G}, Need::kControl, true},
                      [bench] { (new Gallery(bench))->open(); });
  QToolButton* button = AddButton(bench.top_bar, theme::Symbol::kGallery, "Gallery",
                                  "Browse the models and their presets", open);
  button->setText(" Gallery");
  button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
}

}  // namespace throng::viewer
