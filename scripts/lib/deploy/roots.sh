# shellcheck shell=bash
# Clean Debian systems to run things in. They are buildah's containers, which need no engine.

readonly BASE_IMAGE=localhost/base

# Its storage goes with the work folder. The Docker format keeps an image's health check.
buildah() {
  BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker command buildah --storage-driver vfs \
    --root "$WORK/storage" --runroot "$WORK/state" "$@"
}

# The smallest Debian 12, from the mirrors and through the proxy that this machine's apt uses.
need_base_image() {
  ! buildah inspect --type image "$BASE_IMAGE" &>/dev/null || return 0
  if [[ ! -f $KEPT/base.tar ]]; then
    local sources
    # shellcheck disable=SC2016 # The fields are apt's.
    mapfile -t sources < <(apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' \
      'Origin: Debian' 'Created-By: Packages' | sort -u)
    ((${#sources[@]} > 0)) || fail "apt knows no Debian mirror; run apt-get update"
    apt-config dump Acquire::http Acquire::https >"$WORK/apt.conf"
    mmdebstrap --variant=apt --include=ca-certificates --aptopt="$WORK/apt.conf" \
      --dpkgopt=force-unsafe-io bookworm "$WORK/base.tar" "${sources[@]}"
    mv "$WORK/base.tar" "$KEPT"
  fi
  local container
  container=$(buildah from scratch)
  buildah add --quiet "$container" "$KEPT/base.tar" /
  buildah commit --quiet --rm "$container" "$BASE_IMAGE"
}

need_debs() {
  [[ ! -d $WORK/share/packages ]] || return 0
  "$ROOT/scripts/package" "$BUILD"
  install -D -m 644 -t "$WORK/share/packages" "$BUILD"/packages/*.deb
}

# Usage: enter [IMAGE]
# Makes a fresh system, for `inside` to use. It sees $WORK/share as /share.
enter() {
  need_base_image
  install -D -t "$WORK/share" "$ROOT"/scripts/lib/deploy/inside/*
  buildah rm --all
  CONTAINER=$(buildah from --pull-never "${1:-$BASE_IMAGE}")
}

# Usage: inside [--OPTION=VALUE...] COMMAND...
inside() {
  local options=()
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

# Usage: fails_with TEXT COMMAND...
fails_with() {
  local output
  if output=$("${@:2}" 2>&1); then fail "this should have failed: ${*:2}"; fi
  grep -F -- "$1" <<<"$output"
}
