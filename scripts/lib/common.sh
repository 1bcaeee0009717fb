# shellcheck shell=bash
# Sourced by the scripts: the packages that each part needs, and how to install and build it.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=$ROOT/build/release

# Debian 12 packages, by the part that needs them.
declare -A PACKAGES=(
  [core]="g++ cmake ninja-build pkgconf ccache mold
    libvulkan-dev mesa-vulkan-drivers libshaderc-dev glslang-dev glslang-tools spirv-tools
    spirv-headers libgrpc++-dev libprotobuf-dev protobuf-compiler protobuf-compiler-grpc
    libwebp-dev libpng-dev libboost-dev libcli11-dev libtomlplusplus-dev libspdlog-dev libfmt-dev
    nlohmann-json3-dev libzstd-dev libxxhash-dev libopenh264-dev prometheus-cpp-dev libssl-dev
    zlib1g-dev libzip-dev libjpeg-dev libexif-dev libgeographiclib-dev"
  [viewer]="qt6-base-dev qt6-qpa-plugins fonts-dejavu-core"
  [tests]="vulkan-validationlayers libgtest-dev libgmock-dev librapidcheck-dev
    python3 python3-pytest python3-pil python3-grpcio python3-protobuf python3-numpy python3-pandas
    python3-matplotlib python3-distributed python3-psutil python3-tqdm python3-prometheus-client
    ffmpeg openssl"
  [lint]="git python3 clang-format-19 clang-tidy-19 shellcheck"
  [bundle]="patchelf"
  [fuzz]="clang-19 libclang-rt-19-dev zstd"
)

say() { echo "$*" >&2; }

fail() {
  say "${0##*/}: $*"
  exit 1
}

# Usage: missing_packages PART...
missing_packages() {
  local part package
  for part in "$@"; do
    for package in ${PACKAGES[$part]}; do
      dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null |
        grep -x installed >/dev/null || echo "$package"
    done
  done | sort -u
}

# Usage: install_packages PART...
install_packages() {
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  if ! command -v apt-get >/dev/null; then
    say "There is no apt-get here: install the like of the packages in scripts/lib/common.sh."
    return
  fi
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0

  say "Installing these packages with apt-get: ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo; install them as root, then try again"
    apt=(sudo "${apt[@]}")
  fi
  # One broken source among the machine's others need not stop the installation.
  "${apt[@]}" update >&2 || say "Some package lists could not be updated; going on."
  "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2
}

# Usage: build [viewer] [tests]
# Installs what is missing, then builds the server, the command and the named parts in $BUILD.
build() {
  local part options=(-DTHRONG_BUILD_VIEWER=OFF -DTHRONG_BUILD_TESTS=OFF)
  for part in "$@"; do options+=("-DTHRONG_BUILD_${part^^}=ON"); done
  install_packages core "$@"
  cmake -S "$ROOT" --preset release --log-level=WARNING "${options[@]}" >/dev/null
  cmake --build "$BUILD" >&2
}
