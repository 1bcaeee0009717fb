# shellcheck shell=bash
# The packages that each part needs on Debian 12 and 13, and how to install them.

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
    python3-networkx python3-scipy python3-websocket ffmpeg openssl zstd"
  [node]=nodejs
  [npm]=npm
  [browser]="chromium fonts-dejavu-core"
  [lint]="git python3 clang-format-19 clang-tidy-19 shellcheck g++-mingw-w64-x86-64-posix
    cmake libprotobuf-dev protobuf-compiler"
  [roots]="buildah mmdebstrap debian-archive-keyring git"
  [fuzz]="clang-19 libclang-rt-19-dev"
)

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

# Usage: unknown_packages PACKAGE...
# Prints those that apt's lists lack.
unknown_packages() {
  printf '%s\n' "$@" | grep -Fxv -f <(apt-cache --no-all-names pkgnames) || true
}

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

# It may ask for a password, but not of an account that sudo would only refuse.
can_be_root() {
  ((EUID == 0)) || sudo --non-interactive true 2>/dev/null ||
    { id --groups --name | grep -Eqw 'sudo|admin|wheel' && sudo true; }
}

apt_get() {
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" >&2
}

update_package_lists() {
  [[ ! -v LISTS_ARE_FRESH ]] || return 0
  # One broken source among the machine's others need not stop the installation.
  apt_get update || say "Some package lists could not be updated; going on."
  LISTS_ARE_FRESH=true
}

# Usage: can_use_apt PART...
# If it fails, WHY_NOT_APT has the reason.
can_use_apt() {
  local missing unknown
  WHY_NOT_APT="There is no apt here"
  command -v apt-get >/dev/null || return 1
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0

  WHY_NOT_APT="This account cannot install the missing packages with apt (${missing[*]})"
  can_be_root || return 1
  # A new machine's lists may be empty or old.
  update_package_lists
  unknown=$(unknown_packages "${missing[@]}" | xargs)
  WHY_NOT_APT="This system's apt lacks $unknown"
  [[ -z $unknown ]]
}

# Usage: install_packages PART...
install_packages() {
  local missing
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  can_use_apt "$@" || fail "$WHY_NOT_APT"
  say "Installing these packages with apt-get: ${missing[*]}"
  apt_get install --yes --no-install-recommends "${missing[@]}"
}
