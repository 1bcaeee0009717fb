// Shows the state of the agent that was clicked, and keeps a ring on it as it moves.
#include <QCursor>
#include <QPainter>
#include <QTimer>
#include <chrono>
#include <cmath>
#include <optional>
#include <vector>

#include "client/lib/stream/frame_decoder.h"
#include "client/viewer/controls/card.h"
#include "client/viewer/features/feature.h"
#include "client/viewer/link/calls.h"
#include "client/viewer/logic/kinds.h"
#include "client/viewer/look/text.h"
#include "client/viewer/look/theme.h"

namespace throng::viewer {
namespace {

// Each answer makes the server's device wait, so leave it some peace between them.
constexpr std::chrono::milliseconds kRest(40);
constexpr double kRingRadius = 11;

class Inspector : public Feature, private SimulationListener {
 public:
  explicit Inspector(const Workbench& bench)
      : Feature(bench), card_(new Card("inspector", [this] { Close(); })) {
    bench.canvas.AddOverlay(card_, Canvas::Place::kBottomLeft);
    bench.canvas.AddClickHandler([this](QPointF point) { Pick(point); });
    bench.canvas.AddPainter([this](QPainter& painter) { PaintRing(painter); });
    bench.menus.Add({Menu::kView, "Inspect an Agent", {Qt::Key_I}, Need::kPicture, true},
                    [this] { Toggle(); });
    rest_.setSingleShot(true);
    rest_.setInterval(kRest);
    connect(&rest_, &QTimer::timeout, this, [this] { Follow(); });
    bench.shown.Subscribe(this);
  }

 private:
  void OnStatus() override {
    if (!bench_.shown.live()) Close();
  }

  void OnJoined(const v1::Model& /*model*/, bool /*again*/) override { Close(); }

  void OnPicture(const std::shared_ptr<const client::Picture>& /*picture*/) override {
    outdated_ = true;
    Follow();
  }

  void Toggle() {
    const QWidget& canvas = bench_.canvas;
    const QPoint pointer = canvas.mapFromGlobal(QCursor::pos());
    card_->isVisible() ? Close() : Pick(canvas.underMouse() ? pointer : canvas.rect().center());
  }

  void Pick(QPointF point) {
    if (!bench_.shown.live() || !bench_.canvas.picture()) return;
    Ask(std::nullopt, bench_.canvas.viewport().FrameToWindow().inverted().map(point));
  }

  void Follow() {
    if (id_ && outdated_ && !asking_ && !rest_.isActive()) Ask(id_, {});
  }

  void Ask(std::optional<uint32_t> id, QPointF pixel) {
    const v1::Frame& frame = bench_.canvas.picture()->frame;
    v1::View view;
    view.set_width(frame.width());
    view.set_height(frame.height());
    *view.mutable_camera() = frame.camera();
    asking_ = true;
    outdated_ = false;

    const std::string name = bench_.shown.simulation().name();
    const std::string kind = kind_.name();
    const auto ask = [=, this, question = ++question_](const client::Remote& remote) -> Then {
      const calls::Agent agent = id ? calls::GetAgent(remote, name, view, kind, *id)
                                    : calls::PickAgent(remote, name, view, pixel.x(), pixel.y());
      return [=, this] {
        if (question == question_) Show(agent, QSizeF(view.width(), view.height()));
      };
    };
    bench_.connection.Run(Lane::kQuery, ask,
                          [this, id, question = question_](const Failure& failure) {
                            if (question != question_) return;
                            Close();
                            if (!bench_.shown.live()) return;
                            const bool gone = id && failure.kind == Failure::Kind::kBadInput;
                            bench_.notice.Warn(gone ? AgentTitle(kind_, *id) + " has gone."
                                                    : Sentence(failure.reason));
                          });
  }

  void Show(const calls::Agent& agent, QSizeF view) {
    const v1::Model& model = bench_.shown.model();
    const v1::AgentKind kind = KindNamed(model, agent.kind);
    if (kind.name() != kind_.name()) card_->ClearRows();
    kind_ = kind;
    id_ = agent.id;
    place_ = {agent.x / view.width(), agent.y / view.height()};
    card_->SetTitle(AgentTitle(kind, agent.id));
    for (const v1::Field& field : kind.fields()) {
      for (const FieldRow& row : RowsOf(model, field, agent.values)) {
        card_->SetRow(row.label, row.text, QString::fromStdString(field.help()));
      }
    }
    card_->show();
    bench_.canvas.update();
    asking_ = false;
    rest_.start();
  }

  void Close() {
    ++question_;
    asking_ = false;
    id_.reset();
    card_->hide();
    card_->ClearRows();
    bench_.canvas.update();
  }

  void PaintRing(QPainter& painter) const {
    if (!id_ || !std::isfinite(place_.x()) || !std::isfinite(place_.y())) return;
    const Viewport& viewport = bench_.canvas.viewport();
    const v1::Frame& frame = bench_.canvas.picture()->frame;
    const QPointF pixel(place_.x() * frame.width(), place_.y() * frame.height());
    const std::vector<QPointF> centres = viewport.RepeatsOf(viewport.FrameToWindow().map(pixel));
    // Light on dark, so that it shows on any picture.
    for (const QPen& pen : {QPen(theme::kVoid, 4), QPen(Qt::white, 1.6)}) {
      painter.setPen(pen);
      for (const QPointF centre : centres) painter.drawEllipse(centre, kRingRadius, kRingRadius);
    }
  }

  Card* card_;
  v1::AgentKind kind_;
  std::optional<uint32_t> id_;
  // As a share of the frame's sides.
  QPointF place_;
  // Only the answer to the latest question counts.
  uint64_t question_ = 0;
  bool asking_ = false;
  bool outdated_ = false;
  QTimer rest_;
};

}  // namespace

void AddInspector(const Workbench& bench) { new Inspector(bench); }

}  // namespace throng::viewer
