"""Gives the programs in BUNDLE/bin their libraries from a conda environment, with the licences.

Usage: bundle_libraries.py ENVIRONMENT BUNDLE OLDEST_GLIBC
"""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

GLIBC = re.compile(r"(ld-linux.*|lib(c|dl|m|pthread|resolv|rt|util))\.so\.\d+")
OPENED_AT_RUN_TIME = ["libvulkan.so.1"]
# Compiled into the programs, so that no library gives them away.
HEADER_PACKAGES = [
    "cli11",
    "libboost-headers",
    "libvulkan-headers",
    "nlohmann_json",
    "spirv-headers",
    "tomlplusplus",
]


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    licence: str
    files: frozenset[Path]
    # What the package says of itself, in the package manager's cache.
    info: Path


def installed_packages(environment: Path) -> dict[str, Package]:
    records = (json.loads(path.read_bytes()) for path in environment.glob("conda-meta/*.json"))
    return {
        record["name"]: Package(
            record["name"],
            record["version"],
            record.get("license", ""),
            frozenset(environment / file for file in record["files"]),
            Path(record["extracted_package_dir"], "info"),
        )
        for record in records
    }


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, encoding="utf-8")


def libraries_of(programs: Iterable[Path], folder: Path) -> set[Path]:
    """All that they load, directly or not, apart from glibc."""
    found = {folder / name for name in OPENED_AT_RUN_TIME}
    unread = [*programs, *found]
    while unread:
        for name in output_of("patchelf", "--print-needed", unread.pop()).split():
            if not GLIBC.fullmatch(name) and folder / name not in found:
                found.add(folder / name)
                unread.append(folder / name)
    return found


def without_prefix(library: bytes, environment: Path) -> bytes:
    """OpenSSL and the Vulkan loader read settings, and load code, from under the folder that they
    were installed in. On a user's machine anybody might own a folder of that name."""

    def replace(path: re.Match[bytes]) -> bytes:
        return path[0].replace(bytes(environment), b"/dev/null").ljust(len(path[0]), b"\0")

    return re.sub(re.escape(bytes(environment)) + b"[^\0]*", replace, library)


def check_glibc(file: Path, oldest: str) -> None:
    needs = re.findall(r"GLIBC_2\.(\d+)", output_of("readelf", "--version-info", file))
    if (newest := max(map(int, needs), default=0)) > int(oldest.split(".")[1]):
        sys.exit(f"{file.name} needs glibc 2.{newest}, but must run on {oldest}")


def licence_files(package: Package, packages: dict[str, Package]) -> list[Path]:
    if not package.info.is_dir():
        sys.exit(f"{package.info} has left the package cache; delete the environment and try again")
    if "GCC-exception" not in package.licence:
        return [path for path in package.info.glob("licenses/**/*") if path.is_file()]
    # GCC's libraries come with their exception, but without the licence that it amends.
    linker = next(other for name, other in packages.items() if name.startswith("ld_impl_linux"))
    exceptions = [path for path in package.files if path.name == "RUNTIME.LIBRARY.EXCEPTION"]
    return [*exceptions, linker.info / "licenses/COPYING3"]


def write_licences(used: list[Package], packages: dict[str, Package], folder: Path) -> None:
    lines = [
        "Throng's programs include or come with these packages, as conda-forge builds them.",
        "Each one's licence is in the folder of its name. Its source is at the address given,",
        "and the recipe for its build is under https://github.com/conda-forge.",
        "The packages from npm that are in the browser viewer are in browser-viewer.txt.",
        "",
    ]
    for package in used:
        files = licence_files(package, packages)
        if not files:
            sys.exit(f"{package.name} comes with no licence, so it cannot be bundled")
        (folder / package.name).mkdir(parents=True)
        for file in files:
            name = "-".join(file.parts[file.parts.index("licenses") + 1 :])
            shutil.copyfile(file, folder / package.name / name)
        about = json.loads((package.info / "about.json").read_bytes())
        home = about.get("dev_url") or about["home"]
        lines.append(f"{package.name} {package.version}, {package.licence}, {home}")
    (folder / "README.txt").write_text("\n".join([*lines, ""]), encoding="utf-8")


def main(environment: Path, bundle: Path, oldest_glibc: str) -> None:
    programs = sorted(bundle.glob("bin/*"))
    libraries = libraries_of(programs, environment / "lib")
    copies = []
    for library in libraries:
        copy = bundle / "lib" / library.name
        copy.write_bytes(without_prefix(library.read_bytes(), environment))
        subprocess.run(["strip", "--strip-unneeded", copy], check=True)
        copies.append(copy)
    for file in [*programs, *copies]:
        check_glibc(file, oldest_glibc)
        # Unlike RUNPATH, RPATH wins over the LD_LIBRARY_PATH that many GPU machines set.
        command = ["patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib", str(file)]
        subprocess.run(command, check=True)

    packages = installed_packages(environment)
    files = {library.resolve() for library in libraries}
    used = [
        package
        for name, package in sorted(packages.items())
        if name in HEADER_PACKAGES or package.files & files
    ]
    write_licences(used, packages, bundle / "licences")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
