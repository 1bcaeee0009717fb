# shellcheck shell=bash
# The checks of what goes straight onto a machine.

readonly SERVER_PACKAGE='/share/dist/throng-server_*.deb'

check_server_package() {
  enter
  install_inside "$SERVER_PACKAGE"
  fails_with "no Vulkan driver is installed" inside throng-server doctor
  inside test -s /usr/share/doc/throng-server/licences/README.txt
  inside test -s /usr/share/doc/throng-server/licences/browser-viewer.txt
  install_inside mesa-vulkan-drivers
  inside --user=throng /share/main-job throng-server --config /etc/throng/server.toml --device cpu

  inside sh -ec 'echo "max-views = 7" >>/etc/throng/server.toml'
  install_inside --reinstall "$SERVER_PACKAGE"
  inside grep max-views /etc/throng/server.toml
  inside apt-get -qq purge throng-server
  inside test ! -e /etc/throng -a -e /var/lib/throng/demo.throng
}

# Each alone first, so that none leans on what another depends on.
check_client_packages() {
  "$ROOT/scripts/package" | xargs -d '\n' install -D -m 644 -t "$WORK/share/packages"
  enter
  install_inside '/share/packages/throng-cli_*.deb'
  inside throng --version
  inside test -s /usr/share/doc/throng-cli/browser-viewer-licences.txt
  # The server's package has the command too, and takes its place.
  install_inside "$SERVER_PACKAGE"
  inside throng --version

  enter
  install_inside '/share/packages/throng-viewer_*.deb'
  inside --env=QT_QPA_PLATFORM=offscreen throng-viewer --version
  install_inside "$SERVER_PACKAGE" mesa-vulkan-drivers desktop-file-utils xvfb xauth
  inside desktop-file-validate /usr/share/applications/throng-viewer.desktop
  inside --user=nobody --env=HOME=/tmp xvfb-run --auto-servernum /share/first-frame
}

check_gpu_check() {
  enter
  install_inside "$SERVER_PACKAGE" mesa-vulkan-drivers
  inside --user=nobody --env=HOME=/tmp \
    sh -c 'throng-gpu-check --allow-software /tmp/report && tail -n 1 /tmp/report' >"$KEPT/gpu-check.txt"
}

check_unit() {
  enter
  install_inside "$SERVER_PACKAGE" systemd
  # Without this option, a misspelt key is only a warning.
  inside systemd-analyze verify --recursive-errors=yes throng-server.service
  # The scale runs from 0 to 100, and a unit without a sandbox gets 96.
  inside systemd-analyze security --offline=true --threshold=20 throng-server.service
}

# Runs the server's half of the user data. For the driver's half, apt only plans the installation.
check_cloud_init() {
  enter
  install -m 644 "$ROOT/deploy/cloud-init.yaml" "$WORK/share"
  install_inside cloud-init curl systemd
  inside cloud-init schema --config-file /share/cloud-init.yaml
  inside python3 /share/write-files /share/cloud-init.yaml

  fails_with DEB_SHA256 inside throng-install-server
  local deb=("$WORK"/share/dist/throng-server_*.deb) sum
  read -r sum _ < <(sha256sum "${deb[0]}")
  inside sed -i -e "/^DEB_URL=/ s|=.*|=file:///share/dist/${deb[0]##*/}|" \
    -e "/^DEB_SHA256=/ s|=.*|=$sum|" -e "/^PUBLIC_HOST=/ s|=.*|=gpu.example.org|" \
    /etc/throng-setup.env
  inside throng-install-server
  inside grep -F tls://gpu.example.org:7464 /root/throng-client.txt
  inside systemctl is-enabled throng-server.service
  inside --user=throng throng-server check --config /etc/throng/server.toml | grep -F 0.0.0.0:7464
  inside throng-install-driver --simulate | grep '^Inst nvidia-vulkan-icd'
}

# Ubuntu's archive is not at hand, so stand-ins take the place of apt-get and ubuntu-drivers.
check_cloud_init_ubuntu() {
  enter
  install -m 644 "$ROOT/deploy/cloud-init.yaml" "$WORK/share"
  install_inside python3-yaml
  inside python3 /share/write-files /share/cloud-init.yaml
  inside sed -i 's/^ID=.*/ID=ubuntu/' /usr/lib/os-release
  inside ln -s /bin/echo /usr/local/bin/apt-get
  inside ln -s /bin/true /usr/local/bin/ubuntu-drivers
  fails_with "has this machine an NVIDIA GPU" inside throng-install-driver

  inside ln -sf /share/ubuntu-drivers /usr/local/bin
  inside throng-install-driver | grep -F ' libnvidia-gl-570-server '
  # With a driver there, it adds only the Vulkan part.
  inside rm /usr/local/bin/ubuntu-drivers
  inside throng-install-driver | grep -F ' libnvidia-gl-570-server '
}
