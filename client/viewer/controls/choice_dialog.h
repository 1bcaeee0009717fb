#pragma once

#include <QString>
#include <functional>
#include <string>
#include <vector>

class QWidget;

namespace throng::viewer {

struct Choice {
  std::string name;
  std::string help;
};

// Asks a question that has a button for each answer. A single answer is taken without asking.
void AskWhich(QWidget& window, const QString& title, const QString& question,
              const std::vector<Choice>& choices,
              const std::function<void(const std::string& name)>& chosen);

}  // namespace throng::viewer
