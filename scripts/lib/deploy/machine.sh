# shellcheck shell=bash
# The checks of what goes straight onto a machine.

# Each package alone first, so that none leans on what another depends on.
check_packages() {
  need_debs
  enter
  install_inside '/share/packages/throng-cli_*.deb'
  inside throng --version

  enter
  install_inside '/share/packages/throng-server_*.deb'
  fails_with "no Vulkan driver is installed" inside throng-server doctor
  install_inside '/share/packages/throng-cli_*.deb' mesa-vulkan-drivers
  inside --user=throng /share/main-job throng-server --config /etc/throng/server.toml --device cpu

  inside sh -ec 'echo "max-views = 7" >>/etc/throng/server.toml'
  install_inside --reinstall '/share/packages/throng-server_*.deb'
  inside grep max-views /etc/throng/server.toml
  inside apt-get -qq purge throng-server
  inside test ! -e /etc/throng -a -e /var/lib/throng/demo.throng

  enter
  install_inside '/share/packages/throng-viewer_*.deb'
  inside --env=QT_QPA_PLATFORM=offscreen throng-viewer --version
  install_inside '/share/packages/throng-*.deb' mesa-vulkan-drivers desktop-file-utils xvfb xauth
  inside desktop-file-validate /usr/share/applications/throng-viewer.desktop
  inside --user=nobody --env=HOME=/tmp xvfb-run --auto-servernum /share/first-frame
}

# Makes a clean system with a driver and the bundle, for `inside_bundle`.
enter_bundle() {
  local tarball
  tarball=$("$ROOT/scripts/bundle" "$BUILD")
  stat --format='%n has %s bytes' "$tarball"
  enter
  mkdir -p "$WORK/share/any folder"
  tar --extract --strip-components=1 --file "$tarball" --directory "$WORK/share/any folder"
  # A driver, and not even the loader that Debian's depends on.
  install_inside mesa-vulkan-drivers
  inside dpkg --remove --force-depends libvulkan1
}

inside_bundle() {
  inside --user=nobody --env=HOME=/tmp --env=PATH="/share/any folder/bin:/usr/bin" "$@"
}

check_bundle() {
  enter_bundle
  inside_bundle /share/main-job throng-server --data-dir data
}

check_gpu_check() {
  enter_bundle
  inside_bundle sh -c 'gpu-check --allow-software /tmp/report && tail -n 1 /tmp/report' \
    >"$KEPT/gpu-check.txt"
}

check_unit() {
  need_debs
  enter
  install_inside '/share/packages/throng-server_*.deb' systemd
  # Without this option, a misspelt key is only a warning.
  inside systemd-analyze verify --recursive-errors=yes throng-server.service
  # The scale runs from 0 to 100, and a unit without a sandbox gets 96.
  inside systemd-analyze security --offline=true --threshold=20 throng-server.service
}

# Runs the server's half of the user data. For the driver's half, apt only plans the installation.
check_cloud_init() {
  need_debs
  enter
  install -m 644 "$ROOT/deploy/cloud-init.yaml" "$WORK/share"
  install_inside cloud-init curl systemd
  inside cloud-init schema --config-file /share/cloud-init.yaml
  inside python3 /share/write-files /share/cloud-init.yaml

  fails_with DEB_SHA256 inside throng-install-server
  local deb=("$WORK"/share/packages/throng-server_*.deb) sum
  read -r sum _ < <(sha256sum "${deb[0]}")
  inside sed -i -e "/^DEB_URL=/ s|=.*|=file:///share/packages/${deb[0]##*/}|" \
    -e "/^DEB_SHA256=/ s|=.*|=$sum|" -e "/^PUBLIC_HOST=/ s|=.*|=gpu.example.org|" \
    /etc/throng-setup.env
  inside throng-install-server
  inside grep -F tls://gpu.example.org:7464 /root/throng-client.txt
  inside systemctl is-enabled throng-server.service
  inside --user=throng throng-server check --config /etc/throng/server.toml | grep -F 0.0.0.0:7464
  inside throng-install-driver --simulate | grep '^Inst nvidia-vulkan-icd'
}
