#pragma once

#include <QImage>
#include <QObject>
#include <QSize>
#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "client/viewer/link/server_connection.h"

namespace throng::viewer {

// Pictures of presets. The server draws each once, by running it, and the user's cache keeps it.
// So any model has them, and they cannot go stale.
class Thumbnails : public QObject {
 public:
  struct Subject {
    bool operator==(const Subject&) const = default;

    std::string model;
    std::string preset;
  };
  // Called several times for a subject that has to be drawn, as its simulation develops.
  using Show = std::function<void(const Subject&, const QImage&)>;

  static constexpr QSize kSize{448, 252};

  // Work stops with this object.
  Thumbnails(ServerConnection& connection, Show show, QObject* parent);
  ~Thumbnails() override;

  // Shows the cached ones at once, and draws the others in this order, in place of earlier wishes.
  void Want(const std::deque<Subject>& subjects);

 private:
  const v1::Model* ModelOf(const Subject& subject) const;
  QString CachePath(const Subject& subject) const;
  void DrawNext();

  ServerConnection& connection_;
  const Show show_;
  std::deque<Subject> waiting_;
  // Null while nothing is being drawn. Setting it stops that.
  std::shared_ptr<std::atomic<bool>> abandon_;
  Subject drawing_;
  // Those that a first, short run has not developed.
  std::vector<Subject> slow_;
};

}  // namespace throng::viewer
