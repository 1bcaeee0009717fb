# shellcheck shell=bash
# Environments from conda-forge, made by whichever of its package managers the user has.

conda_tool() {
  # After `conda init` or `micromamba shell init`, the program may be known only by these variables.
  local name
  for name in micromamba "${MAMBA_EXE:-}" conda "${CONDA_EXE:-}" pixi; do
    ! type -P "$name" || return 0
  done
  return 1
}

# Usage: conda_environment FOLDER PACKAGE...
# Makes FOLDER an environment of these packages, unless it is one already.
conda_environment() {
  local folder=$1 tool
  shift
  [[ $(cat "$folder/asked-for" 2>/dev/null) != "$*" ]] || return 0
  tool=$(conda_tool) ||
    fail "this needs packages from conda-forge; install micromamba, conda or pixi, and put it on PATH"
  say "Installing packages from conda-forge into $folder, with ${tool##*/}"
  rm -rf "$folder" "$folder.pixi"
  mkdir -p "${folder%/*}"
  if [[ ${tool##*/} == pixi ]]; then
    # It chooses the environment's place itself.
    "$tool" init --quiet --channel conda-forge "$folder.pixi" >&2
    "$tool" config set --quiet --local --manifest-path "$folder.pixi" detached-environments false >&2
    "$tool" add --quiet --manifest-path "$folder.pixi" "$@" >&2
    ln -s "$folder.pixi/.pixi/envs/default" "$folder"
  else
    "$tool" create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
  fi
  echo "$*" >"$folder/asked-for"
}

# Usage: package_list FILE
package_list() { grep -Ev '^(#|$)' "$ROOT/packaging/conda/$1"; }

# Installs the project's own environment, and sets PREFIX to it.
use_locked_environment() {
  local packages machine folder=$ROOT/build/conda
  machine=$(uname -m)
  if [[ $machine == x86_64 ]]; then
    mapfile -t packages < <(package_list linux-64.lock)
  else
    say "No versions are locked for $machine, so these are conda-forge's newest."
    mapfile -t packages < <(package_list packages.txt | sed "s/linux-64/linux-$machine/")
  fi
  # conda-forge's compiler does not work from a path with a space in it.
  if [[ $folder == *[[:space:]]* ]]; then
    folder=${XDG_CACHE_HOME:-$HOME/.cache}/throng-conda/$(cksum <<<"$ROOT" | tr ' ' -)
    [[ $folder != *[[:space:]]* ]] || fail "conda-forge's compiler needs a path without spaces;" \
      "set XDG_CACHE_HOME to such a folder, or move the clone"
  fi
  conda_environment "$folder" "${packages[@]}"
  PREFIX=$(realpath "$folder")
  # The environment's Vulkan loader looks here, and not where its lavapipe and layers are.
  [[ -L $PREFIX/etc/vulkan ]] || ln -s ../share/vulkan "$PREFIX/etc/vulkan"
  PATH=$PREFIX/bin:$PATH
}
