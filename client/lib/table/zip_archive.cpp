#include "client/lib/table/zip_archive.h"

#include <zip.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>
#include <new>
#include <stdexcept>

namespace throng::client {
namespace {

// Noon on 1 January 1980, the first day that a zip file can name.
constexpr zip_uint16_t kDosTime = 12 << 11;
constexpr zip_uint16_t kDosDate = 1 << 5 | 1;

zip_int64_t ReportError(int code, void* data, zip_uint64_t size) {
  const zip_error_t error = {.zip_err = code, .sys_err = 0, .str = nullptr};
  return zip_error_to_data(&error, data, size);
}

zip_int64_t ReportSize(std::uint64_t size, void* data) {
  auto* stat = static_cast<zip_stat_t*>(data);
  zip_stat_init(stat);
  stat->size = size;
  stat->valid |= ZIP_STAT_SIZE;
  return sizeof(zip_stat_t);
}

struct Reading {
  const ZipEntry* entry;
  std::uint64_t offset = 0;
};

zip_int64_t ServeEntry(void* state, void* data, zip_uint64_t size, zip_source_cmd_t command) {
  auto& [entry, offset] = *static_cast<Reading*>(state);
  switch (command) {
    case ZIP_SOURCE_SUPPORTS:
      return ZIP_SOURCE_SUPPORTS_READABLE;
    case ZIP_SOURCE_STAT:
      return ReportSize(entry->size, data);
    case ZIP_SOURCE_ERROR:
      return ReportError(ZIP_ER_READ, data, size);
    case ZIP_SOURCE_READ: {
      const std::size_t wanted = std::min<std::uint64_t>(size, entry->size - offset);
      if (wanted == 0) return 0;
      const std::size_t read = entry->read(offset, {static_cast<char*>(data), wanted});
      offset += read;
      return read > 0 ? static_cast<zip_int64_t>(read) : -1;
    }
    default:
      return 0;
  }
}

struct Writing {
  std::ofstream file;
  int error = 0;
};

// Given a path, libzip would put another file in its place, which the caller has not opened.
zip_int64_t ServeArchive(void* state, void* data, zip_uint64_t size, zip_source_cmd_t command) {
  auto& [file, error] = *static_cast<Writing*>(state);
  zip_int64_t result = 0;
  switch (command) {
    case ZIP_SOURCE_SUPPORTS:
      return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_STAT:
      return ReportSize(0, data);
    case ZIP_SOURCE_ERROR:
      return ReportError(ZIP_ER_WRITE, data, size);
    case ZIP_SOURCE_WRITE:
      result = static_cast<zip_int64_t>(size);
      file.write(static_cast<const char*>(data), result);
      break;
    case ZIP_SOURCE_SEEK_WRITE: {
      const auto& [offset, whence] = *static_cast<const zip_source_args_seek_t*>(data);
      file.seekp(offset, whence == SEEK_SET   ? std::ios::beg
                         : whence == SEEK_CUR ? std::ios::cur
                                              : std::ios::end);
      break;
    }
    case ZIP_SOURCE_TELL_WRITE:
      result = file.tellp();
      break;
    case ZIP_SOURCE_COMMIT_WRITE:
      file.close();
      break;
    default:
      return 0;
  }
  if (!file && error == 0) error = errno;
  return file ? result : -1;
}

}  // namespace

void WriteZip(const std::filesystem::path& path, const std::vector<ZipEntry>& entries) {
  Writing writing = {.file = std::ofstream(path, std::ios::binary)};
  if (!writing.file) throw std::runtime_error(std::strerror(errno));
  std::vector<Reading> readings;
  readings.reserve(entries.size());

  using Source = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;
  Source target(zip_source_function_create(ServeArchive, &writing, nullptr), zip_source_free);
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open_from_source(target.get(), ZIP_CREATE | ZIP_TRUNCATE, nullptr), zip_discard);
  if (!archive) throw std::bad_alloc();
  // libzip owns whatever a call that succeeded was given.
  static_cast<void>(target.release());
  const auto check = [&](zip_int64_t result) {
    if (result >= 0) return static_cast<zip_uint64_t>(result);
    throw std::runtime_error(writing.error != 0 ? std::strerror(writing.error)
                                                : zip_strerror(archive.get()));
  };

  for (const ZipEntry& entry : entries) {
    readings.push_back({.entry = &entry});
    Source source(zip_source_function(archive.get(), ServeEntry, &readings.back()),
                  zip_source_free);
    const auto index = check(zip_file_add(archive.get(), entry.name.c_str(), source.get(), 0));
    static_cast<void>(source.release());
    check(zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0));
    check(zip_file_set_dostime(archive.get(), index, kDosTime, kDosDate, 0));
  }
  check(zip_close(archive.get()));
  static_cast<void>(archive.release());
}

}  // namespace throng::client
