# shellcheck shell=bash
# The checks of scripts/check-systems.

readonly RELEASED_COMMIT=eb3b1ae
# The newest is the newest for which conda-forge has the wheel's dependencies.
readonly PYTHONS=(3.10 3.14)
readonly WHEEL_NEEDS=(pip grpcio numpy protobuf tqdm tomli exceptiongroup)

# Usage: enter_as_user RELEASE
enter_as_user() {
  enter "$1"
  inside useradd --create-home --uid 1500 user
  USER_PATH=/usr/bin:/bin
  RUN_OPTIONS+=("--volume=$(shared_cache packages):/caches/packages"
    "--volume=$(compiler_cache):/caches/ccache")
}

# Usage: as_user [--OPTION=VALUE...] SCRIPT
as_user() {
  inside --user=user --workingdir=/home/user --env=HOME=/home/user --env=PATH="$USER_PATH" \
    --env=CONDA_PKGS_DIRS=/caches/packages --env=CCACHE_DIR=/caches/ccache \
    --env="$NODE_CERTIFICATES" \
    "${@:1:$#-1}" bash -euxo pipefail -c "${*: -1}"
}

lend_micromamba() {
  install -D -t "$WORK/share/micromamba" "$(type -P micromamba)"
  USER_PATH=/share/micromamba:$USER_PATH
}

# Usage: check_artifacts RELEASE
check_artifacts() {
  local version
  enter_as_user "$1"
  as_user 'mkdir "any folder"; tar -xf /share/dist/*.tar.gz -C "any folder" --strip-components=1'
  as_user 'grep "^== preact " "any folder/licences/browser-viewer.txt"'
  fails_with "no Vulkan driver found" as_user '"any folder/bin/throng" models'
  check_conda_package

  # A driver, and not even the loader that Debian's depends on.
  install_inside mesa-vulkan-drivers
  inside dpkg --remove --force-depends libvulkan1
  if (($1 == 11)); then
    fails_with "install a newer driver" as_user '"any folder/bin/throng" models'
    lend_environment lavapipe mesa-lavapipe
    RUN_OPTIONS+=("--env=VK_DRIVER_FILES=$(echo "$KEPT"/lavapipe/share/vulkan/icd.d/*.json)")
  fi
  # shellcheck disable=SC2016 # For the shell inside.
  as_user 'PATH="$PWD/any folder/bin:$PATH" /share/main-job throng-server --data-dir data'
  for version in "${PYTHONS[@]}"; do check_wheel "$version"; done
  inside sh -c 'dpkg --install /share/dist/throng-server_*.deb'
  as_user '/share/main-job throng-server --data-dir data'
}

check_artifacts_11() { check_artifacts 11; }
check_artifacts_12() { check_artifacts 12; }
check_artifacts_13() { check_artifacts 13; }

# shellcheck disable=SC2016 # For the shell inside.
check_conda_package() {
  local USER_PATH=$USER_PATH
  lend_micromamba
  as_user 'micromamba create -qy -p "$PWD/conda" -c /share/dist/channel -c conda-forge throng
    conda/bin/python /share/python-job
    conda/bin/python /share/has-widget
    { conda/bin/throng-server doctor || true; } | grep -E "ok +the software driver"
    PATH=$PWD/conda/bin:$PATH /share/main-job throng-server --data-dir data'
}

# Usage: check_wheel PYTHON_VERSION
# pip has no index here, so the wheel's dependencies come with the Python. The caches are empty, as
# for a first picture.
check_wheel() {
  lend_environment "python-$1" "python=$1" "${WHEEL_NEEDS[@]}"
  as_user "$KEPT/python-$1/bin/python -m venv --system-site-packages --without-pip python-$1
    python-$1/bin/python -m pip install --quiet --no-index --find-links /share/dist throng
    rm -rf .cache
    time python-$1/bin/python /share/python-job
    python-$1/bin/python /share/has-widget
    source python-$1/bin/activate
    /share/main-job throng-server --data-dir data"
}

# The release's own command and Python package do the main job on the new server.
check_released_clients() {
  local released=$KEPT/released
  if [[ ! -x $released/build/bin/throng ]]; then
    mkdir -p "$released"
    git -C "$ROOT" archive "$RELEASED_COMMIT" | tar -x -C "$released"
    install_packages core
    cmake -S "$released" -B "$released/build" -G Ninja -DTHRONG_BUILD_{SERVER,VIEWER,TESTS}=OFF
    cmake --build "$released/build"
  fi
  install_packages tests
  mkdir -p new
  tar -xf "$ROOT"/build/dist/*.tar.gz -C new --strip-components=1
  cp "$released/build/bin/throng" new/bin
  cp --recursive "$released/client/python/throng" new
  new/bin/throng --version | grep -Fx "throng 0.1.0"
  # This machine has the libraries that the release needs.
  # shellcheck disable=SC2016 # For the inner shell.
  unshare --mount sh -ec 'mount --bind "$1/new" /mnt; mount --bind "$1/share" /srv; cd /tmp
    for job in "/srv/main-job throng-server --data-dir data" "python3 /srv/python-job"; do
      setpriv --reuid=nobody --regid=nogroup --clear-groups \
        env -i PATH=/mnt/bin:/usr/bin PYTHONPATH=/mnt WITHOUT_PAGE=1 $job
    done' sh "$WORK"
}

# Usage: clone_inside
# The working tree, so that what is not yet committed is checked too.
clone_inside() {
  git -C "$ROOT" ls-files -z --cached --others --exclude-standard |
    tar -C "$ROOT" --null --files-from=- --ignore-failed-read -cf "$WORK/share/clone.tar"
  as_user 'mkdir throng; tar -xf /share/clone.tar -C throng'
}

follow_the_readme() {
  as_user 'cd throng; scripts/run; head -c 4 build/physarum.png | grep -a PNG; scripts/test'
}

# Without root, and with no driver but the lavapipe that conda-forge brings.
check_clone_11() {
  enter_as_user 11
  clone_inside
  fails_with "Install micromamba, conda or pixi" as_user throng/scripts/run
  lend_micromamba
  follow_the_readme
}

# The user may use sudo, which only apt needs.
check_clone_13() {
  enter_as_user 13
  install_inside sudo
  inside sh -c 'echo "user ALL=(ALL) NOPASSWD: ALL" >/etc/sudoers.d/user; rm -r /var/lib/apt/lists/*'
  clone_inside
  follow_the_readme
  as_user 'test ! -e throng/build/conda'
}

# The two that the other checks do not use install the locked environment, and it builds, even for
# a clone whose path has a space.
check_package_managers() {
  local tool
  for tool in conda pixi; do
    enter_as_user 11
    RUN_OPTIONS=("--volume=$(shared_cache "$tool-cache"):/caches/packages"
      --env=PIXI_CACHE_DIR=/caches/packages "--volume=$(compiler_cache):/caches/ccache"
      # They would otherwise trust only the certificates that they came with.
      "--env="{SSL_CERT_FILE,REQUESTS_CA_BUNDLE}"=/etc/ssl/certs/ca-certificates.crt")
    lend_environment "$tool" "$tool"
    inside ln -s "$KEPT/$tool/bin/$tool" /usr/bin
    clone_inside
    # shellcheck disable=SC2016 # For the shell inside.
    as_user 'mv throng "my clone"; cd "my clone"
      source scripts/lib/common.sh; set_up core; configure release
      cmake --build "$BUILD" --target throng_gpu
      ls "$PREFIX"/conda-meta/*.json | sed -E "s|.*/||; s/-([^-]+)-([^-]+).json$/=\1=\2/" | sort |
        diff - <(package_list linux-64.lock | sort)'
  done
}
