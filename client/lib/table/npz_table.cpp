#include "client/lib/table/npz_table.h"

#include <fmt/format.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <random>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "client/lib/files/output_file.h"
#include "client/lib/table/column_spool.h"
#include "client/lib/table/zip_archive.h"

namespace throng::client {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

std::string_view NpyType(TableColumn::Type type) {
  switch (type) {
    case TableColumn::Type::kBool:
      return "|b1";
    case TableColumn::Type::kInt32:
      return "<i4";
    case TableColumn::Type::kUint32:
      return "<u4";
    case TableColumn::Type::kUint64:
      return "<u8";
    case TableColumn::Type::kFloat:
      return "<f4";
    case TableColumn::Type::kDouble:
      break;
  }
  return "<f8";
}

// Version 1.0 of the .npy format. 118 bytes of text, which the 'v' counts, bring it to 128.
std::string NpyHeader(const TableColumn& column, std::uint64_t rows) {
  const std::string text = fmt::format(
      "{{'descr': '{}', 'fortran_order': False, 'shape': ({},), }}", NpyType(column.type), rows);
  return "\x93NUMPY\1\0v\0"s + fmt::format("{:117}\n", text);
}

// A file whose draft is room to work in: beside the output, or for a pipe in the temporary folder.
std::unique_ptr<OutputFile> OpenScratch(const OutputFile& output) {
  const fs::path path =
      output.draft().empty()
          ? fs::temp_directory_path() / fmt::format("throng-{:08x}.npz", std::random_device()())
          : fs::path(output.path());
  auto scratch = std::make_unique<OutputFile>(path.string());
  std::error_code ignored;
  fs::permissions(scratch->draft(), fs::perms::owner_read | fs::perms::owner_write, ignored);
  return scratch;
}

class NpzTable : public TableWriter {
 public:
  explicit NpzTable(const std::string& path) : file_(path), scratch_(OpenScratch(file_)) {}

  void MarkWhole() override {
    const std::size_t count = marks_.size();
    if (count >= 2 && marks_[count - 1] <= marks_[count - 2] * 5 / 4) marks_.pop_back();
    marks_.push_back(spool_->rows());
  }

  void Commit() override {
    if (file_.draft().empty()) return SendThroughPipe();
    Pack(file_.draft());
    file_.Commit();
    FreeScratch();
  }

  std::string KeepPartial() override {
    if (file_.draft().empty()) {
      if (!marks_.empty()) SendThroughPipe();
      return "";
    }
    // On a full disk, later rows make room for the earlier ones.
    for (; !marks_.empty(); marks_.pop_back()) {
      spool_->KeepOnly(marks_.back());
      try {
        Pack(file_.draft());
      } catch (const std::runtime_error&) {
        if (marks_.size() == 1) throw;
        continue;
      }
      FreeScratch();
      return file_.CommitPartial();
    }
    return "";
  }

 private:
  void Begin() override { spool_.emplace(columns(), *scratch_); }
  void Add(const TableRows& rows, std::size_t count) override { spool_->Add(rows, count); }

  // The run's other outputs may need the room.
  void FreeScratch() {
    spool_.reset();
    scratch_.reset();
  }

  // Writes the rows up to the last mark.
  void Pack(const fs::path& path) {
    std::vector<ZipEntry> entries;
    for (const TableColumn& column : columns()) {
      const std::string header = NpyHeader(column, marks_.back());
      const auto read = [this, header, index = entries.size()](std::uint64_t offset,
                                                               std::span<char> into) {
        return offset < header.size() ? header.copy(into.data(), into.size(), offset)
                                      : spool_->Read(index, offset - header.size(), into);
      };
      entries.push_back({.name = column.name + ".npy",
                         .size = header.size() + marks_.back() * column.cell_bytes(),
                         .read = read});
    }
    try {
      WriteZip(path, entries);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("cannot write {}: {}", file_.path(), error.what()));
    }
  }

  // An archive is not written from front to back, so it is made elsewhere first.
  void SendThroughPipe() {
    const auto archive = OpenScratch(file_);
    Pack(archive->draft());
    // Whatever happens now, the pipe must not get a second one.
    marks_.clear();
    std::ifstream reader(archive->draft(), std::ios::binary);
    std::vector<char> buffer(1 << 16);
    while (reader.read(buffer.data(), std::ssize(buffer)).gcount() > 0) {
      file_.Write({buffer.data(), static_cast<std::size_t>(reader.gcount())});
    }
    if (!reader.eof()) throw std::runtime_error("cannot read " + archive->draft().string());
    file_.Commit();
  }

  OutputFile file_;
  std::unique_ptr<OutputFile> scratch_;
  std::optional<ColumnSpool> spool_;
  // Numbers of rows at which a partial file may end: the latest, and a few earlier ones that grow
  // by a quarter each.
  std::vector<std::uint64_t> marks_;
};

}  // namespace

std::unique_ptr<TableWriter> OpenNpzTable(const std::string& path) {
  return std::make_unique<NpzTable>(path);
}

}  // namespace throng::client
