#include "client/viewer/link/thumbnails.h"

#include <QCoreApplication>
#include <QCryptographicHash>
#include <QDir>
#include <QFileInfo>
#include <QPointer>
#include <QSaveFile>
#include <QStandardPaths>
#include <algorithm>
#include <chrono>
#include <utility>

#include "client/viewer/link/calls.h"
#include "client/viewer/link/post.h"

namespace throng::viewer {
namespace {

// A slow device first gives every subject a rough picture, and then returns to those that need
// more.
constexpr std::chrono::seconds kFirstPatience(4);
constexpr std::chrono::seconds kSecondPatience(60);
// The whole of a flat world is too fine to make out at this size.
constexpr double kFlatZoom = 2;

// A cache that cannot be written only costs time.
void StoreInCache(const QString& path, const std::string& png) {
  QDir().mkpath(QFileInfo(path).path());
  QSaveFile file(path);
  if (file.open(QIODevice::WriteOnly) && file.write(png.data(), std::ssize(png)) >= 0)
    file.commit();
}

}  // namespace

Thumbnails::Thumbnails(ServerConnection& connection, Show show, QObject* parent)
    : QObject(parent), connection_(connection), show_(std::move(show)) {}

Thumbnails::~Thumbnails() {
  if (abandon_) *abandon_ = true;
}

void Thumbnails::Want(const std::deque<Subject>& subjects) {
  waiting_.clear();
  for (const Subject& subject : subjects) {
    if (const QImage cached(CachePath(subject)); !cached.isNull()) {
      show_(subject, cached);
    } else if (std::ranges::count(waiting_, subject) == 0) {
      waiting_.push_back(subject);
    }
  }
  if (abandon_ && !*abandon_ && std::erase(waiting_, drawing_) == 0) *abandon_ = true;
  DrawNext();
}

const v1::Model* Thumbnails::ModelOf(const Subject& subject) const {
  const std::vector<v1::Model>& models = connection_.server().models;
  const auto found = std::ranges::find(models, subject.model, &v1::Model::name);
  return found == models.end() ? nullptr : &*found;
}

// The name is a hash, so no server's text can steer the path.
QString Thumbnails::CachePath(const Subject& subject) const {
  const v1::Model* model = ModelOf(subject);
  // Unlike its bytes, a message's text lists maps in order.
  const std::string identity = connection_.server().info.version() + '\n' + subject.preset + '\n' +
                               (model != nullptr ? model->DebugString() : "");
  const QByteArray hash =
      QCryptographicHash::hash(QByteArray::fromStdString(identity), QCryptographicHash::Sha256);
  return QStandardPaths::writableLocation(QStandardPaths::CacheLocation) + "/thumbnails/" +
         hash.left(12).toHex() + ".png";
}

void Thumbnails::DrawNext() {
  std::erase_if(waiting_, [this](const Subject& subject) { return ModelOf(subject) == nullptr; });
  if (abandon_ || waiting_.empty()) return;
  drawing_ = waiting_.front();
  waiting_.pop_front();
  abandon_ = std::make_shared<std::atomic<bool>>(false);

  const bool second_try = std::ranges::count(slow_, drawing_) > 0;
  const QPointer<Thumbnails> self = this;
  const auto proceed = [self] {
    if (!self) return;
    self->abandon_.reset();
    self->DrawNext();
  };
  const auto draw = [self, proceed, second_try, abandon = abandon_, subject = drawing_,
                     model = *ModelOf(drawing_),
                     path = CachePath(drawing_)](const client::Remote& remote) -> Then {
    v1::View view;
    view.set_width(kSize.width());
    view.set_height(kSize.height());
    if (model.dimensions() == 2) view.mutable_camera()->set_zoom(kFlatZoom);
    std::string latest;
    const auto develop = [&](const std::string& png) {
      latest = png;
      Post(*qApp, [self, subject, image = QImage::fromData(QByteArray::fromStdString(png))] {
        if (self) self->show_(subject, image);
      });
      return !*abandon;
    };
    if (*abandon) return proceed;
    const bool typical = calls::Preview(remote, model, subject.preset, view,
                                        second_try ? kSecondPatience : kFirstPatience, develop);
    if (typical) StoreInCache(path, latest);
    if (typical || second_try || *abandon) return proceed;
    return [self, proceed, subject] {
      if (!self) return;
      self->slow_.push_back(subject);
      self->waiting_.push_back(subject);
      proceed();
    };
  };
  // A preset that the server has no room for goes without a picture.
  connection_.Run(Lane::kIdle, draw, [proceed](const Failure& /*failure*/) { proceed(); });
}

}  // namespace throng::viewer
