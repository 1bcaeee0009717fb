# shellcheck shell=bash
# The artifacts of a release. Each holds the same programs, and each function prints what it made.

DIST=$ROOT/build/dist
STAGE=$ROOT/build/portable/stage
VERSION=$(sed -n 's/^VERSION = "\(.*\)"/\1/p' "$ROOT/client/python/throng/version.py")
MACHINE=$(uname -m)
BUNDLE=$STAGE/throng-$VERSION-linux-$MACHINE
OLDEST_GLIBC=$(package_list packages.txt | sed -n 's/^sysroot.*=//p')

# Usage: announce FILE [MOST_MEGABYTES]
announce() {
  local bytes
  bytes=$(stat --format=%s "$1")
  (($# == 1 || bytes < ${2:-0} * 1000000)) || fail "$1 has $bytes bytes, but must stay under $2 MB"
  echo "$1"
}

pack() { tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner --file "$@"; }

# The folder that the artifacts are made from: bin, lib, licences and the files for systemd.
make_bundle() {
  local component
  umask 022
  BUILD=$ROOT/build/portable THRONG_LIBRARIES=conda THRONG_BUILD_WEB=ON build
  rm -rf "$STAGE"
  mkdir -p "$DIST"
  for component in server cli; do
    cmake --install "$ROOT/build/portable" --component "$component" --prefix "$BUNDLE" --strip >/dev/null
  done
  python "$ROOT/scripts/lib/release/bundle_libraries.py" "$PREFIX" "$BUNDLE" "$OLDEST_GLIBC"
  mv "$BUNDLE/share/doc/throng-cli/browser-viewer-licences.txt" "$BUNDLE/licences/browser-viewer.txt"
  rm -r "$BUNDLE/share/doc"
  install -m 644 "$ROOT/LICENSE" "$BUNDLE"
  install "$ROOT/scripts/gpu-check" "$BUNDLE/bin"
}

make_tarball() {
  pack "$DIST/${BUNDLE##*/}.tar.gz" --directory "$STAGE" "${BUNDLE##*/}"
  announce "$DIST/${BUNDLE##*/}.tar.gz" 40
}

# Usage: make_pure_wheel FOLDER
make_pure_wheel() {
  local source
  # From a copy, since setuptools leaves its work beside the source.
  source=$(mktemp -d -p "$STAGE")
  cp --recursive "$ROOT"/client/python/{LICENSE,pyproject.toml,throng} "$source"
  python -m pip wheel --quiet --no-build-isolation --no-deps --no-index --no-cache-dir \
    --wheel-dir "$1" "$source" >&2
}

make_wheels() {
  local pure=$DIST/throng-$VERSION-py3-none-any.whl tree=$STAGE/throng-$VERSION
  local tag=py3-none-manylinux_${OLDEST_GLIBC/./_}_$MACHINE
  local metadata=$tree/throng-$VERSION.dist-info
  make_pure_wheel "$DIST"
  announce "$pure"

  wheel unpack --dest "$STAGE" "$pure" >/dev/null
  cp --recursive "$BUNDLE" "$tree/throng_programs"
  cp "$ROOT/packaging/wheel/throng_programs.py" "$tree/throng_programs/__init__.py"
  sed -i "/^\[console_scripts\]/r $ROOT/packaging/wheel/console_scripts.txt" "$metadata/entry_points.txt"
  sed -i "s/^Root-Is-Purelib:.*/Root-Is-Purelib: false/; s/^Tag:.*/Tag: $tag/" "$metadata/WHEEL"
  wheel pack --dest-dir "$DIST" "$tree" >/dev/null
  announce "$DIST/throng-$VERSION-$tag.whl" 60
}

# It takes its libraries from conda-forge, in the versions that the programs were built against.
make_conda() (
  # rattler-build cannot work in a path with a space in it, as the checkout's may be.
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  make_pure_wheel "$work"
  installed_versions | grep -v '^python:' >"$work/versions.yaml"
  THRONG_VERSION=$VERSION THRONG_BUNDLE=$BUNDLE THRONG_WHEELS=$work THRONG_GLIBC=$OLDEST_GLIBC \
    rattler-build build --recipe "$ROOT/packaging/conda/recipe.yaml" --channel conda-forge \
    --variant-config "$work/versions.yaml" --output-dir "$work/channel" \
    --package-format conda:9 &>"$STAGE/conda.log" || {
    tail -n 40 "$STAGE/conda.log" >&2
    fail "rattler-build failed; the whole log is $STAGE/conda.log"
  }
  # Only from a channel does conda install a package's dependencies too.
  rm -rf "$DIST/channel" "$DIST"/*.conda
  mkdir "$DIST/channel"
  cp --recursive "$work"/channel/{linux-*,noarch} "$DIST/channel"
  chmod --recursive a+rX "$DIST/channel"
  ln "$DIST"/channel/linux-*/*.conda "$DIST"
  announce "$DIST"/*.conda
)

# As YAML, from the names of the files NAME-VERSION-BUILD.json.
installed_versions() {
  basename -a "$PREFIX"/conda-meta/*.json | sed -E 's/-([^-]+)-[^-]+$/: ["\1"]/'
}

# With tar and ar, as not every system has dpkg.
make_deb() {
  local -A architectures=([x86_64]=amd64 [aarch64]=arm64)
  local work=$STAGE/deb architecture=${architectures[$MACHINE]}
  local usr=$work/data/usr deb=$DIST/throng-server_${VERSION}_$architecture.deb
  mkdir -p "$usr"/{bin,lib/throng,share/doc/throng-server} "$work/control"
  cp --recursive "$BUNDLE"/{bin,lib} "$usr/lib/throng"
  mv "$usr/lib/throng/lib/systemd" "$usr/lib"
  cp --recursive "$BUNDLE/share/throng" "$usr/share"
  cp --recursive "$BUNDLE/licences" "$usr/share/doc/throng-server"
  cp "$BUNDLE/LICENSE" "$usr/share/doc/throng-server/copyright"
  ln -s ../lib/throng/bin/throng{,-server} "$usr/bin"
  ln -s ../lib/throng/bin/gpu-check "$usr/bin/throng-gpu-check"

  install -t "$work/control" "$ROOT"/packaging/debian/{postinst,postrm,prerm}
  sed -e "s/@VERSION@/$VERSION/; s/@ARCHITECTURE@/$architecture/; s/@GLIBC@/$OLDEST_GLIBC/" \
    -e "s/@KIBIBYTES@/$(du -sk "$usr" | cut -f1)/" "$ROOT/packaging/debian/control" >"$work/control/control"
  echo 2.0 >"$work/debian-binary"
  pack "$work/control.tar.gz" --directory "$work/control" .
  pack "$work/data.tar.gz" --directory "$work/data" .
  rm -f "$deb"
  ar rcD "$deb" "$work"/{debian-binary,control.tar.gz,data.tar.gz}
  announce "$deb"
}
