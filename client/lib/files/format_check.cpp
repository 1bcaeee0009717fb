#include "client/lib/files/format_check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "client/lib/files/input_error.h"
#include "client/lib/files/paths.h"

namespace throng::client {
namespace {

// The Python client has the same list.
constexpr std::string_view kKnownFormats =
    " .csv .tsv .tab .psv .npz .npy .parquet .pq .feather .arrow .ipc .orc .avro .h5 .hdf .hdf5"
    " .nc .cdf .zarr .fits .mat .pkl .pickle .pt .rds .rda .rdata .dta .sav .sas7bdat .jld2"
    " .xls .xlsx .xlsm .xlsb .ods .numbers .db .sqlite .sqlite3 .duckdb .sql"
    " .json .jsonl .ndjson .geojson .msgpack .yaml .yml .toml .xml .htm .html .md .tex .doc .docx"
    " .graphml .gml .gexf .dot .gv .shp .gpkg .kml .gpx .vtk .vtu .vtp .ply .xyz .tsp .throng"
    " .gz .tgz .bz2 .xz .lzma .lz4 .zst .zstd .br .z .zip .7z .rar .tar"
    " .png .jpg .jpeg .webp .gif .bmp .tif .tiff .avif .heic .svg .svgz .pdf .eps .ps"
    " .mp4 .mov .avi .mkv .webm ";

}  // namespace

void RefuseOtherFormats(const std::string& path, std::string_view what,
                        std::initializer_list<std::string_view> valid) {
  const std::string ending = EndingOf(path);
  if (std::ranges::count(valid, ending) != 0) return;
  if (kKnownFormats.find(' ' + ExtensionOf(path) + ' ') == std::string_view::npos) return;
  throw InputError(fmt::format("cannot write {} as {}: '{}' must end in {}", what, ending, path,
                               fmt::join(valid.begin(), valid.end(), " or ")));
}

}  // namespace throng::client
