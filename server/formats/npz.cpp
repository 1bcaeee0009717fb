#include "server/formats/npz.h"

#include <zip.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "server/base/error.h"
#include "server/formats/npy_array.h"
#include "server/formats/unpack_limits.h"

namespace throng::formats {
namespace {

constexpr std::string_view kArrayEnding = ".npy";

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

struct Entry {
  std::uint64_t index;
  // Without its ending.
  std::string name;
  std::uint64_t size;
};

Error Damaged(const std::string& file_name, const char* cause) {
  return Invalid("{} is damaged or cut short: {}", file_name, cause);
}

Archive Open(std::string_view bytes, const std::string& file_name) {
  zip_error_t error;
  zip_error_init(&error);
  const std::unique_ptr<zip_error_t, decltype(&zip_error_fini)> end(&error, zip_error_fini);
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  Archive archive(source ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr, zip_discard);
  if (archive) return archive;
  zip_source_free(source);
  throw Damaged(file_name, zip_error_strerror(&error));
}

std::vector<Entry> ListArrays(zip_t* archive, const std::string& file_name) {
  // Office Open XML has the first, and OpenDocument the second.
  for (const char* name : {"[Content_Types].xml", "mimetype"}) {
    if (zip_name_locate(archive, name, 0) < 0) continue;
    throw Invalid("{} is a spreadsheet or another office document; save the table as CSV",
                  file_name);
  }
  std::vector<Entry> entries;
  const auto count = static_cast<std::uint64_t>(zip_get_num_entries(archive, 0));
  for (std::uint64_t index = 0; index < count; ++index) {
    zip_stat_t stat;
    if (zip_stat_index(archive, index, 0, &stat) != 0) {
      throw Damaged(file_name, zip_strerror(archive));
    }
    std::string_view name = stat.name;
    if (!name.ends_with(kArrayEnding)) {
      throw Invalid("{} is a zip archive; unpack it, or pack the table alone with gzip", file_name);
    }
    name.remove_suffix(kArrayEnding.size());
    entries.push_back({index, std::string(name), stat.size});
  }
  if (entries.empty()) throw Invalid("{} holds no arrays", file_name);
  return entries;
}

// Piece by piece and to the very end, since the stated size may be wrong either way, and only then
// does libzip compare the checksum.
std::string Read(zip_t* archive, const Entry& entry, const std::string& file_name) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen_index(archive, entry.index, 0), zip_fclose);
  if (!file) throw Invalid("{} cannot be unpacked: {}", file_name, zip_strerror(archive));
  std::string contents;
  std::array<char, 1 << 14> piece;
  while (const zip_int64_t count = zip_fread(file.get(), piece.data(), piece.size())) {
    if (count < 0) throw Damaged(file_name, zip_file_strerror(file.get()));
    contents.append(piece.data(), count);
    if (contents.size() > entry.size) throw Damaged(file_name, "an array is longer than it says");
  }
  return contents;
}

void AppendQuoted(std::string_view name, std::string& text) {
  text += '"';
  for (const char c : name) text.append(c == '"' ? 2 : 1, c);
  text += '"';
}

}  // namespace

bool IsZip(std::string_view bytes) {
  return bytes.starts_with("PK\3\4") || bytes.starts_with("PK\5\6");
}

std::optional<std::string> OnlyArrayOfNpz(std::string_view bytes, const std::string& file_name,
                                          std::uint64_t most_bytes) {
  const Archive archive = Open(bytes, file_name);
  const std::vector<Entry> entries = ListArrays(archive.get(), file_name);
  if (entries.size() > 1) return std::nullopt;
  CheckUnpackedSize(entries[0].size, bytes.size(), most_bytes, file_name);
  std::string array = Read(archive.get(), entries[0], file_name);
  if (!IsNpy(array)) throw Damaged(file_name, "its array is not in NumPy's format");
  return array;
}

std::string NpzAsCsv(std::string_view bytes, const std::string& file_name,
                     std::uint64_t most_bytes) {
  const Archive archive = Open(bytes, file_name);
  const std::vector<Entry> entries = ListArrays(archive.get(), file_name);
  std::uint64_t total = 0;
  for (const Entry& entry : entries) {
    // A sum that wraps round is caught by its term.
    total = std::max(total + entry.size, entry.size);
    CheckUnpackedSize(total, bytes.size(), most_bytes, file_name);
  }

  std::string text;
  std::vector<NpyArray> columns;
  columns.reserve(entries.size());
  for (const Entry& entry : entries) {
    const std::string title = fmt::format("{}: the array '{:.80}'", file_name, entry.name);
    const NpyArray& column = columns.emplace_back(Read(archive.get(), entry, file_name), title);
    if (column.shape().size() != 1) {
      throw Invalid(
          "{} has the shape {:.40}; save one flat array for each column, as "
          "numpy.savez(file, x=..., y=...) does",
          title, column.ShapeText());
    }
    if (column.size() != columns[0].size()) {
      throw Invalid("{} has {} values, and '{:.80}' has {}; all must be equally long", title,
                    column.size(), entries[0].name, columns[0].size());
    }
    AppendQuoted(entry.name, text);
    text += ',';
  }
  text.back() = '\n';
  for (std::size_t row = 0; row < columns[0].size(); ++row) {
    for (const NpyArray& column : columns) {
      column.AppendCell(row, text);
      text += ',';
    }
    text.back() = '\n';
    if (text.size() > most_bytes) {
      throw Error(Error::Code::kTooLarge, "{} is, as text, past this server's limit of {} MiB",
                  file_name, most_bytes >> 20);
    }
  }
  return text;
}

}  // namespace throng::formats
