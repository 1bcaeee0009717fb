#pragma once

#include <QColor>
#include <QComboBox>
#include <QIcon>
#include <array>
#include <functional>
#include <string>

class QToolButton;

// The viewer's look: quiet greys, so that the colour on the screen is the simulation's.
namespace throng::viewer::theme {

inline constexpr QColor kVoid(0x02, 0x02, 0x05);
inline constexpr QColor kPanel(0x15, 0x17, 0x1c);
inline constexpr QColor kField(0x21, 0x24, 0x2c);
inline constexpr QColor kRaised(0x2f, 0x34, 0x3f);
inline constexpr QColor kFaint(0x56, 0x5d, 0x6b);
// Text that cannot be changed just now, and must still be read.
inline constexpr QColor kMuted(0x7c, 0x84, 0x93);
inline constexpr QColor kDim(0x8f, 0x97, 0xa6);
inline constexpr QColor kText(0xdd, 0xe1, 0xe8);
inline constexpr QColor kAccent(0x6c, 0xb2, 0xf0);
inline constexpr QColor kWarning(0xe8, 0xb8, 0x66);

inline constexpr QColor kGood(0x74, 0xd0, 0x9a);
inline constexpr QColor kAlarm(0xf0, 0x76, 0x7a);
// For lines and bars that have to be told apart.
inline constexpr std::array kSeries = {kAccent, kWarning, kGood, QColor(0xc7, 0x95, 0xf0), kAlarm};

inline constexpr int kRowHeight = 24;
inline constexpr int kCornerRadius = 4;

// Styles the whole application.
void Apply();

// `from` at share 0, and `to` at share 1.
QColor Mix(QColor from, QColor to, double share);

enum class Symbol {
  kPlay,
  kPause,
  kStep,
  kReset,
  kFit,
  kRevert,
  kGallery,
  kPlot,
  kClose,
  kPlus,
  kMinus,
  kSwap
};
QIcon Icon(Symbol symbol);
// `name` is for screen readers and tests. `tooltip` is plain text.
QToolButton* IconButton(Symbol symbol, const QString& name, const QString& tooltip);

// A line of one pixel between two parts of the window.
QWidget* Rule();
// Gives a widget the role by which the style sheet knows it.
void SetRole(QWidget* widget, const char* role);

// A drop-down list whose items are known by name.
class Picker : public QComboBox {
 public:
  explicit Picker(const QString& name);

  // `help` is plain text.
  void Add(const std::string& name, const QString& title, const std::string& help = {});
  // Shows the placeholder if there is no such item.
  void Select(const std::string& name);
  std::string selected() const { return currentData().toString().toStdString(); }
  // Only the user's picks count, and picking the present item again counts too.
  void OnPick(std::function<void(const std::string& name)> handler);
  // Becomes as wide as its present text needs, within those bounds.
  void FitText(int least, int most);

  void showPopup() override;

 protected:
  void initStyleOption(QStyleOptionComboBox* option) const override;
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
};

}  // namespace throng::viewer::theme
