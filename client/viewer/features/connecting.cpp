// The dialog that picks a server.
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPointer>
#include <QPushButton>
#include <QShortcut>
#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "client/lib/address/address.h"
#include "client/lib/files/input_error.h"
#include "client/viewer/controls/file_dialogs.h"
#include "client/viewer/features/feature.h"
#include "client/viewer/logic/recent_servers.h"
#include "client/viewer/look/common_widgets.h"
#include "client/viewer/look/labels.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

QLineEdit* Field(const QString& name, const QString& placeholder) {
  auto* field = new QLineEdit;
  field->setObjectName(name);
  field->setAccessibleName(name);
  field->setPlaceholderText(placeholder);
  return field;
}

std::string TextOf(const QLineEdit* field) { return field->text().trimmed().toStdString(); }

bool ExposesToken(const Destination& server) {
  if (server.token.empty() || !server.ca_file.empty()) return false;
  try {
    const client::Address address = client::Address::Parse(server.address);
    return address.scheme == client::Address::Scheme::kPlain && !address.IsLoopback();
  } catch (const client::InputError&) {
    return false;
  }
}

// The library's advice names options of the command line, for which the dialog has fields.
QString InDialogTerms(const std::string& reason) {
  return Sentence(reason)
      .replace("; set THRONG_TOKEN or give --token-file", "")
      .replace("give --allow-unencrypted-token or set", "start the viewer with")
      .replace("with --tls-ca or THRONG_CA", "as the CA file")
      .replace(", --tls-ca and THRONG_CA", " and the CA file");
}

class Connecting : public Feature, private ConnectionListener {
 public:
  explicit Connecting(const Workbench& bench) : Feature(bench) {
    bench.menus.Add({Menu::kFile, "Connect…", {QKeySequence("Ctrl+K")}}, [this] { ShowDialog(); });
    bench.connection.Subscribe(this);
  }

 private:
  // Servers named on the command line count too.
  void OnConnectionStatus() override {
    const Destination& server = bench_.connection.server().destination;
    if (!bench_.connection.online() || server.is_private()) return;
    tokens_[server.address] = server.token;
    if (std::exchange(remembered_, server.address) != server.address) RememberServer(server);
  }

  void ShowDialog() {
    dialog_ = MakeDialog(bench_.window, "Connect to a Server");
    dialog_->setMinimumWidth(520);
    auto* column = new QVBoxLayout(dialog_);
    column->setContentsMargins(16, 14, 16, 14);
    column->setSpacing(8);
    column->addWidget(PlainLabel("RECENT", "heading"));
    recent_ = new QListWidget;
    recent_->setObjectName("Recent");
    recent_->setToolTip("Delete takes a server off this list");
    column->addWidget(recent_);
    column->addWidget(theme::Rule());
    column->addLayout(MakeForm());
    outcome_ = Paragraph("", "dim");
    outcome_->setObjectName("outcome");
    outcome_->setAlignment(Qt::AlignTop);
    outcome_->setMinimumHeight(3 * outcome_->fontMetrics().lineSpacing());
    column->addWidget(outcome_);
    AddDialogButtons(*dialog_, *column, "Connect", [this] { Connect(); });

    connect(dialog_, &QDialog::rejected, this, [this] {
      if (pending_) bench_.connection.CancelConnect();
    });
    connect(recent_, &QListWidget::currentRowChanged, dialog_, [this](int row) { Fill(row); });
    connect(recent_, &QListWidget::itemDoubleClicked, dialog_, [this] { Connect(); });
    new QShortcut(
        QKeySequence::Delete, recent_,
        [this] {
          ForgetServer(listed_[std::max(recent_->currentRow(), 0)].address);
          ListRecent();
        },
        Qt::WidgetShortcut);
    pending_ = false;
    ListRecent();
    address_->setFocus();
    address_->selectAll();
    dialog_->open();
  }

  QLayout* MakeForm() {
    address_ = Field("Address", "HOST:PORT, tls://HOST:PORT or ssh://USER@HOST");
    token_ = Field("Token", "If the server wants one. It is not stored.");
    token_->setEchoMode(QLineEdit::Password);
    ca_file_ = Field("CA file", "For a TLS certificate that the system does not trust");
    auto* browse = new QPushButton("Browse…");
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, dialog_, [this] {
      AskFileToOpen(*dialog_, "CA File", {"Certificates (*.pem *.crt)"},
                    [this](const QString& path) { ca_file_->setText(path); });
    });
    for (QLineEdit* field : {address_, token_, ca_file_}) {
      connect(field, &QLineEdit::textChanged, dialog_, [this] { Advise(); });
    }
    // What was filled in for one server must not go to another.
    connect(address_, &QLineEdit::textEdited, dialog_, [this] {
      for (QLineEdit* field : {token_, ca_file_}) {
        if (!field->isModified()) field->clear();
      }
    });

    QBoxLayout* file_row = Row(nullptr);
    file_row->addWidget(ca_file_, 1);
    file_row->addWidget(browse);
    auto* form = new QFormLayout;
    form->setSpacing(8);
    form->addRow("Address", address_);
    form->addRow("Token", token_);
    form->addRow("CA file", file_row);
    return form;
  }

  void ListRecent() {
    recent_->setCurrentRow(-1);
    recent_->clear();
    listed_ = RecentServers();
    for (const Destination& server : listed_)
      recent_->addItem(QString::fromStdString(server.address));
    listed_.emplace_back();
    recent_->addItem("This computer, on a private server");
    recent_->setFixedHeight(recent_->sizeHintForRow(0) * recent_->count() + 2);
    recent_->setCurrentRow(0);
  }

  void Fill(int row) {
    if (row < 0) return;
    const Destination& server = listed_[row];
    address_->setText(QString::fromStdString(server.address));
    token_->setText(QString::fromStdString(tokens_[server.address]));
    ca_file_->setText(QString::fromStdString(server.ca_file));
    Advise();
  }

  Destination Entered() const {
    if (TextOf(address_).empty()) return {};
    return {TextOf(address_), TextOf(token_), TextOf(ca_file_)};
  }

  void Advise() {
    const Destination server = Entered();
    const ServerConnection& connection = bench_.connection;
    if (ExposesToken(server)) {
      Say("The token would travel unencrypted. Use tls:// or ssh://.", "warning");
    } else if (server.is_private()) {
      Say("With no address, a private server runs on this computer until the viewer leaves it.",
          "dim");
    } else {
      const bool leaving = connection.online() && connection.server().destination.is_private();
      Say(leaving ? "The private server ends when you connect, and its simulations with it." : "",
          "dim");
    }
  }

  void Say(const QString& text, const char* role) {
    outcome_->setText(text);
    theme::SetRole(outcome_, role);
  }

  void Connect() {
    const Destination server = Entered();
    ServerConnection& connection = bench_.connection;
    if (server.is_private() && connection.online() &&
        connection.server().destination.is_private()) {
      dialog_->reject();
      return;
    }
    if (!std::ranges::all_of(server.token, [](char c) { return c > ' ' && c <= '~'; })) {
      Say("A token is one word of plain ASCII.", "alarm");
      return;
    }
    Say("Connecting to " + QString::fromStdString(server.title()) + "…", "dim");
    pending_ = true;
    const auto connected = [this, server] {
      RememberServer(server);
      if (dialog_) dialog_->accept();
      bench_.shown.Begin();
    };
    connection.Connect(server, connected, [this](const Failure& failure) {
      pending_ = false;
      if (!dialog_) return;
      Say(InDialogTerms(failure.reason), "alarm");
      QLineEdit* culprit = failure.kind == Failure::Kind::kBadToken ? token_ : address_;
      culprit->setFocus();
      culprit->selectAll();
    });
  }

  // By address, for as long as the program runs.
  std::map<std::string, std::string> tokens_;
  std::string remembered_;
  std::vector<Destination> listed_;
  bool pending_ = false;

  QPointer<QDialog> dialog_;
  // These belong to the dialog.
  QListWidget* recent_ = nullptr;
  QLineEdit* address_ = nullptr;
  QLineEdit* token_ = nullptr;
  QLineEdit* ca_file_ = nullptr;
  QLabel* outcome_ = nullptr;
};

}  // namespace

void AddConnecting(const Workbench& bench) { new Connecting(bench); }

}  // namespace throng::viewer
