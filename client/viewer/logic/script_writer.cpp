#include "client/viewer/logic/script_writer.h"

#include <QDir>
#include <QFileInfo>
#include <QLocale>
#include <QRegularExpression>
#include <QStringList>
#include <algorithm>
#include <cmath>
#include "client/lib/os/terminal.h"

namespace throng::viewer {
namespace {

// The shortest text that reads back exactly, and without an exponent for a count.
QString Number(double number) {
  const bool whole = number == std::round(number) && std::abs(number) < 1e15;
  return QString::number(number, whole ? 'f' : 'g', QLocale::FloatingPointShortest);
}

template <typename Numbers>
QString Joined(const Numbers& numbers, const char* separator) {
  QStringList texts;
  for (const double number : numbers) texts << Number(number);
  return texts.join(separator);
}

std::vector<double> Components(const Value& vector) {
  std::vector<double> numbers;
  for (const Value& item : vector.list_value().values()) numbers.push_back(item.number_value());
  return numbers;
}

// Scripts are passed on, so they name a file from the home folder, or else from its own.
std::string Unrooted(const std::string& path) {
  const QString whole = QDir::cleanPath(QString::fromStdString(path));
  if (!QDir::isAbsolutePath(whole)) return path;
  const QString home = QDir::homePath() + '/';
  return (whole.startsWith(home) ? "~/" + whole.mid(home.size())
                                 : "./" + QFileInfo(whole).fileName())
      .toStdString();
}

QString ShellWord(QString word) {
  if (word.startsWith("~/")) return "~/" + ShellWord(word.mid(2));
  static const QRegularExpression kHarmless("\\A[A-Za-z0-9_@%+:,./-][A-Za-z0-9_@%+=:,./-]*\\z");
  return kHarmless.match(word).hasMatch()
             ? word
             : QString::fromStdString(client::os::QuoteForShell(word.toStdString()));
}

QString ShellValue(const Value& value) {
  if (value.has_bool_value()) return value.bool_value() ? "true" : "false";
  if (value.has_list_value()) return Joined(Components(value), ",");
  return value.has_number_value() ? Number(value.number_value())
                                  : QString::fromStdString(value.string_value());
}

QString PythonString(const std::string& text) {
  QString literal = "\"";
  for (const QChar character : QString::fromStdString(text)) {
    if (character.category() == QChar::Other_Control) {
      literal += QString("\\x%1").arg(int{character.unicode()}, 2, 16, QChar('0'));
      continue;
    }
    if (character == '"' || character == '\\') literal += '\\';
    literal += character;
  }
  return literal + '"';
}

QString PythonValue(const Value& value) {
  if (value.has_bool_value()) return value.bool_value() ? "True" : "False";
  if (value.has_list_value()) return "(" + Joined(Components(value), ", ") + ")";
  return value.has_number_value() ? Number(value.number_value())
                                  : PythonString(value.string_value());
}

QString PythonCamera(const v1::Camera& camera) {
  QStringList fields;
  if (!camera.centre().empty()) fields << "centre=(" + Joined(camera.centre(), ", ") + ")";
  if (camera.zoom() != 0) fields << "zoom=" + Number(camera.zoom());
  if (camera.yaw() != 0) fields << "yaw=" + Number(camera.yaw());
  if (camera.pitch() != 0) fields << "pitch=" + Number(camera.pitch());
  if (camera.roll() != 0) fields << "roll=" + Number(camera.roll());
  if (!camera.follow().empty()) fields << "follow=" + PythonString(camera.follow());
  return "throng.Camera(" + fields.join(", ") + ")";
}

// Whether the simulation has been started afresh since, so that the file no longer leads to it.
bool HasLeft(const Origin& origin, const v1::Model& model, const v1::Simulation& simulation) {
  if (!origin.saved_state) return false;
  return simulation.step() < origin.opened.step() || simulation.seed() != origin.opened.seed() ||
         std::ranges::any_of(
             ChangedSince(model, simulation, origin),
             [&](const auto& entry) { return NeedsReset(model, entry.first); });
}

}  // namespace

Recipe RecipeFor(const v1::Model& model, const v1::Simulation& simulation, const Origin* origin) {
  Recipe recipe{.picture_name = model.name() + ".png"};
  Values changed;
  if (origin != nullptr && !HasLeft(*origin, model, simulation)) {
    recipe.source = origin->source.name;
    recipe.preset = origin->source.preset;
    recipe.seed =
        simulation.seed() == origin->opened.seed() ? origin->source.seed : simulation.seed();
    recipe.steps = simulation.step() - std::min(simulation.step(), origin->opened.step());
    for (const auto& [key, text] : origin->source.assignments) {
      recipe.params.emplace_back(key, Value()).second.set_string_value(text);
    }
    changed = ChangedSince(model, simulation, *origin);
  } else {
    recipe.source = model.name();
    if (simulation.preset() != "default") recipe.preset = simulation.preset();
    if (simulation.seed() != 0) recipe.seed = simulation.seed();
    recipe.steps = simulation.step();
    changed = ChangedValues(model, simulation, PresetValues(model, recipe.preset));
  }
  std::erase_if(recipe.params, [&](const auto& entry) { return changed.contains(entry.first); });
  recipe.params.insert(recipe.params.end(), changed.begin(), changed.end());
  return recipe;
}

QString AsCommand(const Recipe& recipe) {
  QStringList words = {"throng"};
  const auto add = [&](const QString& option, const QString& value) {
    // A value that starts with a dash would otherwise pass for an option.
    words << option + (value.startsWith('-') ? '=' : ' ') + ShellWord(value);
  };
  const auto add_text = [&](const char* option, const std::string& text) {
    if (!text.empty()) add(option, QString::fromStdString(text));
  };
  add_text("--server", recipe.server.address);
  add_text("--tls-ca", Unrooted(recipe.server.ca_file));
  words << "run" << ShellWord(QString::fromStdString(Unrooted(recipe.source)));
  add_text("--preset", recipe.preset);
  if (recipe.seed) add("--seed", QString::number(*recipe.seed));
  for (const auto& [key, value] : recipe.params) {
    add("--set", QString::fromStdString(key) + '=' + ShellValue(value));
  }
  add("--steps", QString::number(recipe.steps));
  add_text("--image", recipe.picture_name);
  add("--size", QString("%1x%2").arg(recipe.size.width()).arg(recipe.size.height()));
  if (const auto& camera = recipe.camera) {
    add("--zoom", Number(camera->zoom() != 0 ? camera->zoom() : 1));
    if (!camera->centre().empty()) add("--centre", Joined(camera->centre(), ","));
    if (camera->yaw() != 0) add("--yaw", Number(camera->yaw()));
    if (camera->pitch() != 0) add("--pitch", Number(camera->pitch()));
    if (camera->roll() != 0) add("--roll", Number(camera->roll()));
    add_text("--follow", camera->follow());
  }
  return words.join(' ');
}

QString AsPython(const Recipe& recipe) {
  const Destination& server = recipe.server;
  const QString trust =
      server.ca_file.empty() ? "" : ", ca=" + PythonString(Unrooted(server.ca_file));
  const QString client =
      server.is_private() ? "local()" : "connect(" + PythonString(server.address) + trust + ")";
  QStringList lines = {"import throng", "",
                       "with throng." + client + " as client:", "    simulation = client.create(",
                       "        " + PythonString(Unrooted(recipe.source)) + ","};
  if (!recipe.params.empty()) {
    lines << "        {";
    for (const auto& [key, value] : recipe.params) {
      lines << "            " + PythonString(key) + ": " + PythonValue(value) + ",";
    }
    lines << "        },";
  }
  if (!recipe.preset.empty()) lines << "        preset=" + PythonString(recipe.preset) + ",";
  if (recipe.seed) lines << "        seed=" + QString::number(*recipe.seed) + ",";
  lines << "    )" << "    simulation.step(" + QString::number(recipe.steps) + ")";
  if (recipe.camera) lines << "    camera = " + PythonCamera(*recipe.camera);
  lines << "    simulation.save_picture(" + PythonString(recipe.picture_name) +
               QString(", size=(%1, %2)").arg(recipe.size.width()).arg(recipe.size.height()) +
               (recipe.camera ? ", camera=camera)" : ")");
  return lines.join('\n') + '\n';
}

}  // namespace throng::viewer
