// Lays the graph of the network that joins the food over the picture, with its measures.
#include <QAction>
#include <QPainter>
#include <QPainterPath>
#include <QPolygonF>
#include <QTimer>
#include <chrono>
#include <string>

#include "client/lib/calls/measure_network.h"
#include "client/lib/files/format_check.h"
#include "client/lib/files/output_file.h"
#include "client/lib/files/paths.h"
#include "client/viewer/controls/card.h"
#include "client/viewer/controls/file_dialogs.h"
#include "client/viewer/features/feature.h"
#include "client/viewer/look/text.h"
#include "client/viewer/look/theme.h"

namespace throng::viewer {
namespace {

// Each answer costs the server a copy of the field and a search over it.
constexpr std::chrono::milliseconds kMeasureRest(400);
constexpr QColor kLoopColour(0x56, 0xb4, 0xe9);
constexpr QColor kBridgeColour(0xff, 0xff, 0xff);
constexpr QColor kTreeColour(0xa0, 0xa4, 0xb0);
constexpr QColor kApartColour(0xff, 0x40, 0x38);
constexpr double kMarkRadius = 9;

QPolygonF CourseOf(const v1::NetworkLink& link) {
  QPolygonF course;
  for (int i = 0; i + 1 < link.course_size(); i += 2)
    course << QPointF(link.course(i), link.course(i + 1));
  return course;
}

void WriteNetwork(const client::Remote& remote, const std::string& name, const std::string& path) {
  client::RefuseOtherFormats(path, "a network", {".svg", ".graphml", ".xml"});
  client::OutputFile file(path);
  auto request = client::Named<v1::MeasureNetworkRequest>(name);
  request.set_svg(client::ExtensionOf(path) == ".svg");
  request.set_graphml(!request.svg());
  const v1::MeasureNetworkResponse answer = client::MeasureNetwork(remote, request);
  file.Write(request.svg() ? answer.svg() : answer.graphml());
  file.Commit();
}

class NetworkOverlay : public Feature, private SimulationListener {
 public:
  explicit NetworkOverlay(const Workbench& bench)
      : Feature(bench),
        card_(new Card("network", [this] { toggle_->trigger(); })),
        toggle_(bench.menus.AddToggle({Menu::kView, "Network", {Qt::Key_W}, Need::kPicture},
                                      [this](bool) { Restart(); })),
        export_(bench.menus.Add({Menu::kFile, "Export Network…", {}, Need::kPicture},
                                [this] { Export(); })) {
    bench.canvas.AddOverlay(card_, Canvas::Place::kBottomLeft);
    bench.canvas.AddPainter([this](QPainter& painter) { Paint(painter); });
    rest_.setSingleShot(true);
    rest_.setInterval(kMeasureRest);
    connect(&rest_, &QTimer::timeout, this, [this] { Refresh(); });
    bench.shown.Subscribe(this);
  }

 private:
  void OnJoined(const v1::Model& model, bool /*again*/) override {
    toggle_->setVisible(model.has_network());
    export_->setVisible(model.has_network());
    Restart();
  }

  void OnStatus() override {
    if (!bench_.shown.live() && !card_->isHidden()) Restart();
  }

  void OnPicture(const std::shared_ptr<const client::Picture>& /*picture*/) override {
    outdated_ = true;
    Refresh();
  }

  void Restart() {
    ++question_;
    asking_ = false;
    outdated_ = true;
    network_.Clear();
    card_->ClearRows();
    card_->hide();
    bench_.canvas.update();
    rest_.start(0);
  }

  void Refresh() {
    const ShownSimulation& shown = bench_.shown;
    if (!toggle_->isChecked() || !shown.live() || !shown.model().has_network()) return;
    if (!outdated_ || asking_ || rest_.isActive()) return;
    asking_ = true;
    outdated_ = false;
    const auto request = client::Named<v1::MeasureNetworkRequest>(shown.simulation().name());
    const auto ask = [this, request, question = question_](const client::Remote& remote) -> Then {
      return [this, question, answer = client::MeasureNetwork(remote, request)] {
        if (question == question_) Show(answer.network());
      };
    };
    bench_.connection.Run(Lane::kQuery, ask, [this, question = question_](const Failure& failure) {
      if (question != question_) return;
      Show({});
      card_->SetRow("Food", "none to measure", Sentence(failure.reason));
    });
  }

  void Show(const v1::Network& network) {
    if (network.has_measures() != network_.has_measures() ||
        network.measures().has_length_km() != network_.measures().has_length_km()) {
      card_->ClearRows();
    }
    network_ = network;
    card_->SetTitle("Network");
    if (network.has_measures()) ShowMeasures(network.measures());
    card_->show();
    bench_.canvas.update();
    asking_ = false;
    rest_.start(kMeasureRest);
  }

  void ShowMeasures(const v1::NetworkMeasures& measures) {
    const auto rated = [&](double figure) {
      return measures.has_length_ratio() ? QString::number(figure, 'f', 2) : QString("–");
    };
    card_->SetRow("Joined", QString("%1 of %2").arg(measures.food_joined()).arg(measures.food()),
                  "Food that is not joined has a red ring.", kApartColour);
    card_->SetRow("Length", rated(measures.length_ratio()),
                  "Against the minimum spanning tree, which is dashed.", kTreeColour);
    card_->SetRow("Mean path", rated(measures.path_ratio()),
                  "Between two food sources, against the same on the tree.", kTreeColour);
    card_->SetRow("Tolerance", rated(measures.tolerance()),
                  "The share of links that can fail singly. They are blue, and the others white.",
                  kLoopColour);
    if (!measures.has_length_km()) return;
    card_->SetRow("On the ground", QString("%1 km").arg(measures.length_km(), 0, 'f', 1),
                  "The length of all links.", kBridgeColour);
  }

  void Paint(QPainter& painter) const {
    const Viewport& viewport = bench_.canvas.viewport();
    if (network_.world_size_size() != 2 || viewport.is_3d()) return;
    for (const QTransform& to_window : viewport.WorldToWindow()) PaintCopy(painter, to_window);
  }

  void PaintCopy(QPainter& painter, const QTransform& to_window) const {
    QPainterPath world;
    world.addRect(0, 0, network_.world_size(0), network_.world_size(1));
    painter.setClipPath(to_window.map(world));
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(kTreeColour, 1, Qt::DashLine));
    for (const auto& edge : network_.tree()) painter.drawPolyline(to_window.map(CourseOf(edge)));
    for (const auto& link : network_.links()) {
      // Light on dark, so that it shows on any picture.
      for (const QPen& pen :
           {QPen(theme::kVoid, 4), QPen(link.bridge() ? kBridgeColour : kLoopColour, 2)}) {
        painter.setPen(pen);
        painter.drawPolyline(to_window.map(CourseOf(link)));
      }
    }
    for (const v1::NetworkNode& node : network_.nodes()) {
      if (node.kind() == v1::NetworkNode::KIND_JUNCTION) continue;
      painter.setPen(
          QPen(node.kind() == v1::NetworkNode::KIND_FOOD ? kLoopColour : kApartColour, 2));
      painter.drawEllipse(to_window.map(QPointF(node.x(), node.y())), kMarkRadius, kMarkRadius);
    }
  }

  void Export() {
    const std::string name = bench_.shown.simulation().name();
    AskFileToSave(bench_.window, "Export Network", {"Pictures (*.svg)", "Graphs (*.graphml)"},
                  QString::fromStdString(name), [this, name](const QString& chosen) {
                    const std::string path = chosen.toStdString();
                    bench_.connection.Save(path, [=](const client::Remote& remote) {
                      WriteNetwork(remote, name, path);
                    });
                  });
  }

  Card* card_;
  QAction* toggle_;
  QAction* export_;
  v1::Network network_;
  // Only an answer from since the last restart counts.
  uint64_t question_ = 0;
  bool asking_ = false;
  bool outdated_ = false;
  QTimer rest_;
};

}  // namespace

void AddNetworkOverlay(const Workbench& bench) { new NetworkOverlay(bench); }

}  // namespace throng::viewer
