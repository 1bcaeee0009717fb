"""The ending of a file's name means its format."""

from collections.abc import Sequence
from pathlib import Path

from throng.errors import InvalidInputError

# The C++ clients have the same list.
_KNOWN_FORMATS = """
    .csv .tsv .tab .psv .npz .npy .parquet .pq .feather .arrow .ipc .orc .avro .h5 .hdf .hdf5
    .nc .cdf .zarr .fits .mat .pkl .pickle .pt .rds .rda .rdata .dta .sav .sas7bdat .jld2
    .xls .xlsx .xlsm .xlsb .ods .numbers .db .sqlite .sqlite3 .duckdb .sql
    .json .jsonl .ndjson .geojson .msgpack .yaml .yml .toml .xml .htm .html .md .tex .doc .docx
    .graphml .gml .gexf .dot .gv .shp .gpkg .kml .gpx .vtk .vtu .vtp .ply .xyz .tsp .throng
    .gz .tgz .bz2 .xz .lzma .lz4 .zst .zstd .br .z .zip .7z .rar .tar
    .png .jpg .jpeg .webp .gif .bmp .tif .tiff .avif .heic .svg .svgz .pdf .eps .ps
    .mp4 .mov .avi .mkv .webm
"""


def split_ending(path: Path) -> tuple[str, str]:
    """Returns a name's stem and its ending, which for a.csv.gz is ".csv.gz"."""
    ending = "".join(path.suffixes[-2:]) if path.suffix.lower() == ".gz" else path.suffix
    return path.name.removesuffix(ending), ending


def refuse_other_formats(path: Path, what: str, valid: Sequence[str]) -> None:
    """An ending that promises no format, such as .txt or .dat, passes."""
    ending = split_ending(path)[1].lower()
    if ending not in valid and path.suffix.lower() in _KNOWN_FORMATS.split():
        raise InvalidInputError(
            f"cannot write {what} as {ending}: '{path}' must end in {' or '.join(valid)}"
        )
