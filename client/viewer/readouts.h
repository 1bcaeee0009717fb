#pragma once

#include <QElapsedTimer>
#include <QLabel>
#include <QTimer>
#include <QWidget>
#include <string>
#include <vector>

#include "throng/v1/model.pb.h"
#include "throng/v1/simulation.pb.h"

namespace throng::viewer {

// The latest value of each of a model's stats.
class StatsPanel : public QWidget {
 public:
  explicit StatsPanel(const v1::Model& model);

  void Show(const v1::StatsRow& row);

 private:
  struct Line {
    // One for each species or pair, where the stat has several.
    std::vector<std::string> keys;
    QLabel* figures;
  };
  std::vector<Line> lines_;
};

// The device, the step, and how fast steps, frames and bytes come.
class StatusBar : public QWidget {
 public:
  StatusBar(const std::string& address, const v1::Device& device);

  // The simulation has got here by other means than stepping.
  void JumpToStep(uint64_t step);
  void AdvanceToStep(uint64_t step);
  void CountBytes(size_t bytes) { tally_.bytes += bytes; }
  void CountFrame() { ++tally_.frames; }

 private:
  struct Tally {
    uint64_t steps = 0;
    uint64_t frames = 0;
    uint64_t bytes = 0;
  };

  void ShowRates();

  QLabel* step_label_;
  QLabel* step_rate_;
  QLabel* frame_rate_;
  QLabel* bit_rate_;
  uint64_t step_ = 0;
  Tally tally_;
  QElapsedTimer tally_age_;
  QTimer timer_;
};

// A message over the top of the picture. Unlike a dialog, it needs no answer.
class Notice : public QLabel {
 public:
  Notice();

  // Stays until replaced. Empty text removes it.
  void SetStanding(const QString& text);
  // Covers the standing text for some seconds.
  void Flash(const QString& text);

 protected:
  void mousePressEvent(QMouseEvent* event) override;

 private:
  void Display(const QString& text);

  QString standing_;
  QTimer flash_timer_;
};

}  // namespace throng::viewer
