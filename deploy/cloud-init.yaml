#cloud-config
# Turns a Debian 12 machine with an NVIDIA GPU into a Throng server. Fill in the first file, and give
# this one to the cloud as user data. The machine reboots once, to load the driver.

write_files:
  - path: /etc/throng-setup.env
    permissions: "0600"
    content: |
      # Where you have put the server's package from scripts/package, and its sha256sum.
      DEB_URL='https://example.org/throng-server_0.1.0_amd64.deb'
      DEB_SHA256=''
      # The name or address that clients will use, for TLS on port 7464. If it is empty, the server
      # stays on loopback, and clients come through ssh://USER@HOST.
      PUBLIC_HOST=''

  - path: /usr/local/sbin/throng-install-driver
    permissions: "0755"
    content: |
      #!/bin/sh
      # Installs NVIDIA's driver with its Vulkan part. Any arguments go to apt-get install.
      set -eu
      export DEBIAN_FRONTEND=noninteractive
      for list in /etc/apt/sources.list /etc/apt/sources.list.d/debian.sources; do
        [ ! -f "$list" ] || sed -i -E \
          '/^(deb |Components:)/ s/ main\b.*/ main contrib non-free non-free-firmware/' "$list"
      done
      # The archive may no longer have the running kernel's headers, so take its newest of both.
      kernel=$(dpkg --print-architecture)
      case $(uname -r) in *-cloud-*) kernel=cloud-$kernel ;; esac
      apt-get update
      apt-get -o DPkg::Lock::Timeout=600 install --yes --no-install-recommends "$@" \
        "linux-image-$kernel" "linux-headers-$kernel" nvidia-kernel-dkms firmware-nvidia-gsp \
        nvidia-vulkan-icd nvidia-egl-icd nvidia-modprobe nvidia-persistenced nvidia-smi \
        libegl1 libxext6

  - path: /usr/local/sbin/throng-install-server
    permissions: "0755"
    content: |
      #!/bin/sh
      set -eu
      export DEBIAN_FRONTEND=noninteractive
      . /etc/throng-setup.env
      : "${DEB_SHA256:?must be set in the user data}"
      deb=$(mktemp --suffix=.deb)
      trap 'rm "$deb"' EXIT
      curl --fail --silent --show-error --location --retry 5 --output "$deb" "$DEB_URL"
      echo "$DEB_SHA256  $deb" | sha256sum --check
      chmod 644 "$deb"
      apt-get -o DPkg::Lock::Timeout=600 install --yes --no-install-recommends "$deb"

      # Without tokens the server serves the group throng, which the machine's administrators join.
      for user in $(getent group sudo | cut -d: -f4 | tr , ' '); do
        usermod --append --groups throng "$user"
      done
      if [ -n "$PUBLIC_HOST" ]; then
        # What it prints has the tokens, so it stays out of cloud-init's log and the console.
        install -m 600 /dev/null /root/throng-client.txt
        runuser -u throng -- throng-server credentials /etc/throng/credentials \
          --host "$PUBLIC_HOST" >/root/throng-client.txt
        sed -i -E 's/^# (listen|credentials-dir) =/\1 =/' /etc/throng/server.toml
      fi
      systemctl enable throng-server.service

package_update: true
packages: [ca-certificates, curl]

runcmd:
  - throng-install-server && throng-install-driver && touch /run/throng-installed

power_state:
  mode: reboot
  message: Rebooting to load the GPU's driver
  condition: test -e /run/throng-installed
