# shellcheck shell=bash
# Sourced by the scripts: where the libraries come from, and how to build with them.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=$ROOT/build/release

say() { echo "$*" >&2; }

fail() {
  say "${0##*/}: $*"
  exit 1
}

# shellcheck source=scripts/lib/apt.sh
source "$ROOT/scripts/lib/apt.sh"
# shellcheck source=scripts/lib/conda.sh
source "$ROOT/scripts/lib/conda.sh"
# shellcheck source=scripts/lib/web.sh
source "$ROOT/scripts/lib/web.sh"

# Usage: set_up PART...
# Installs what these parts need, from apt if it has everything, and otherwise from conda-forge.
# Sets PREFIX to the folder that has it. THRONG_LIBRARIES=apt or conda makes the choice.
set_up() {
  local source=${THRONG_LIBRARIES:-}
  # A build keeps to conda-forge, since a change would compile everything again.
  [[ -n $source || $(prefix_of_build) == /usr ]] || source=conda
  if [[ -z $source ]] && ! can_use_apt "$@"; then
    conda_tool >/dev/null || fail "$WHY_NOT_APT. Install micromamba, conda or pixi and put it on" \
      "PATH; this script then takes everything from conda-forge, without root."
    say "$WHY_NOT_APT, so the libraries come from conda-forge."
    source=conda
  fi
  case ${source:-apt} in
    apt)
      install_packages "$@"
      PREFIX=/usr
      ;;
    conda) use_locked_environment ;;
    *) fail "THRONG_LIBRARIES must be apt or conda, not '$source'" ;;
  esac
}

prefix_of_build() {
  sed -n 's/^CMAKE_PREFIX_PATH:[A-Z]*=//p' "$BUILD/CMakeCache.txt" 2>/dev/null | grep . || echo /usr
}

libraries_are_tested() {
  [[ $PREFIX != /usr ]] || grep -Eqsx 'VERSION_CODENAME=(bookworm|trixie)' /etc/os-release
}

failed_build() {
  libraries_are_tested ||
    say "This system's libraries are untested. Set THRONG_LIBRARIES=conda to use conda-forge's."
  fail "the build failed"
}

# Usage: configure PRESET [CMAKE_OPTION...]
# Follows set_up. CMake must find only the libraries in PREFIX, whatever environment is active.
configure() {
  local options=(--preset "$1" --log-level=WARNING "-DCMAKE_PREFIX_PATH=$PREFIX" "${@:2}")
  [[ $(BUILD=$ROOT/build/$1 prefix_of_build) == "$PREFIX" ]] || options+=(--fresh)
  # A warning from a compiler that we have not tried is no reason to stop somebody's build.
  libraries_are_tested || options+=(--compile-no-warning-as-error)
  (
    [[ $PREFIX == /usr && ! -v CONDA_PREFIX ]] ||
      unset CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH PKG_CONFIG_PATH
    PATH=$PREFIX/bin:/usr/bin:/bin cmake -S "$ROOT" "${options[@]}" >/dev/null
  ) || failed_build
}

# Usage: build [viewer] [tests]
# Installs what is missing, then builds the server, the command and the named parts in $BUILD.
# With ONLY_TARGET set, it builds only that. THRONG_BUILD_WEB=OFF leaves out the browser viewer.
build() {
  local part options=(-DTHRONG_BUILD_VIEWER=OFF -DTHRONG_BUILD_TESTS=OFF)
  for part in "$@"; do options+=("-DTHRONG_BUILD_${part^^}=ON"); done
  set_up core "$@"
  set_up_web "$@"
  configure "${BUILD##*/}" "${options[@]}" "${WEB_OPTIONS[@]}"
  "$PREFIX/bin/cmake" --build "$BUILD" --target "${ONLY_TARGET:-all}" >&2 || failed_build
}
