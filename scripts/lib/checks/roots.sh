# shellcheck shell=bash
# Clean Debian systems to run things in. They are buildah's containers, which need no engine.

declare -rA CODE_NAMES=([11]=bullseye [12]=bookworm [13]=trixie)
# Given to every command that runs inside.
RUN_OPTIONS=()
# Without this, npm trusts only the certificates that came with Node.
# shellcheck disable=SC2034 # For the checks that build.
readonly NODE_CERTIFICATES=NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt

# Its storage goes with the work folder. The Docker format keeps an image's health check.
buildah() {
  BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker command buildah --storage-driver vfs \
    --root "$WORK/storage" --runroot "$WORK/state" "$@"
}

# Usage: need_base_image RELEASE
# Makes localhost/debian:RELEASE, the smallest such system, from the mirrors and through the proxy
# that this machine's apt uses. It trusts the certificates that this machine has added.
need_base_image() {
  local tarball=$KEPT/debian-$1.tar sources container
  ! buildah inspect --type image "localhost/debian:$1" &>/dev/null || return 0
  if [[ ! -f $tarball ]]; then
    # shellcheck disable=SC2016 # The fields are apt's.
    mapfile -t sources < <(apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' \
      'Origin: Debian' 'Created-By: Packages' | grep -v backports |
      sed -E "s/ [a-z]+(-[a-z]+)? main$/ ${CODE_NAMES[$1]}\1 main/" | sort -u)
    ((${#sources[@]} > 0)) || fail "apt knows no Debian mirror; run apt-get update"
    apt-config dump Acquire::http Acquire::https >"$WORK/apt.conf"
    # Debian 11's lists are past their date.
    echo 'Acquire::Check-Valid-Until "false";' >>"$WORK/apt.conf"
    # shellcheck disable=SC2016 # $1 is mmdebstrap's.
    mmdebstrap --variant=apt --include=ca-certificates,passwd --aptopt="$WORK/apt.conf" \
      --customize-hook='copy-in /usr/local/share/ca-certificates /usr/local/share' \
      --customize-hook='chroot "$1" update-ca-certificates' \
      --dpkgopt=force-unsafe-io "${CODE_NAMES[$1]}" "$WORK/base.tar" "${sources[@]}"
    mv "$WORK/base.tar" "$tarball"
  fi
  container=$(buildah from scratch)
  buildah add --quiet "$container" "$tarball" /
  buildah commit --quiet --rm "$container" "localhost/debian:$1"
}

# Usage: enter_image IMAGE
# Makes a fresh system, for `inside` to use. It sees $WORK/share as /share.
enter_image() {
  buildah rm --all
  CONTAINER=$(buildah from --pull-never "$1")
}

# Usage: enter [RELEASE]
enter() {
  need_base_image "${1:-12}"
  enter_image "localhost/debian:${1:-12}"
}

# Usage: inside [--OPTION=VALUE...] COMMAND...
inside() {
  local options=("${RUN_OPTIONS[@]}")
  while [[ $1 == --* ]]; do
    options+=("$1")
    shift
  done
  buildah run --volume "$WORK/share:/share:ro" "${options[@]}" "$CONTAINER" -- "$@" </dev/null
}

# Usage: install_inside PACKAGE...
# Each may be a pattern of files. Without what is only recommended, a missing dependency shows.
install_inside() {
  inside --env=DEBIAN_FRONTEND=noninteractive sh -ec \
    "apt-get -qq update; apt-get -qq install --no-install-recommends $* >/dev/null"
}

# Usage: lend_environment NAME PACKAGE...
# Makes a conda-forge environment in $KEPT/NAME, which the system then sees in the same place.
lend_environment() {
  conda_environment "$KEPT/$1" "${@:2}"
  RUN_OPTIONS+=("--volume=$KEPT/$1:$KEPT/$1:ro")
}

# Usage: shared_cache NAME
# Prints a folder that outlasts the systems, and that any of their users may write to.
shared_cache() {
  install -d -m 777 "$KEPT/$1"
  echo "$KEPT/$1"
}

# Each system installs a compiler of its own, so ccache must know one by its version.
compiler_cache() {
  printf '%s\n' 'compiler_check = %compiler% -dumpfullversion' 'umask = 000' \
    'sloppiness = locale' \
    >"$(shared_cache ccache)/ccache.conf"
  shared_cache ccache
}

# Usage: fails_with TEXT COMMAND...
fails_with() {
  local output
  if output=$("${@:2}" 2>&1); then fail "this should have failed: ${*:2}"; fi
  grep -F -- "$1" <<<"$output"
}
