#cloud-config
# Turns an Ubuntu or Debian machine with an NVIDIA GPU into a Throng server. Fill in the first file,
# and give this one to the cloud as user data. The machine reboots once, to load the driver.

write_files:
  - path: /etc/throng-setup.env
    permissions: "0600"
    content: |
      # Where you have put the server's package from scripts/release, and its sha256sum.
      DEB_URL='https://example.org/throng-server_VERSION_amd64.deb'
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
      apt_install() { apt-get -o DPkg::Lock::Timeout=600 install --yes --no-install-recommends "$@"; }

      # Such as libnvidia-compute-570-server, whose Vulkan part is libnvidia-gl-570-server.
      compute_package() {
        dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' 'libnvidia-compute*' |
          sed -n 's/^installed //p' | head -n 1
      }

      on_ubuntu() {
        # Images for machine learning have a driver already, often without Vulkan.
        if [ -z "$(compute_package)" ]; then
          # One from NVIDIA's own installer has all its parts, and a package would break it.
          if command -v nvidia-smi; then
            apt_install "$@" libegl1 libxext6
            return
          fi
          apt_install "$@" ubuntu-drivers-common
          ubuntu-drivers install --gpgpu
        fi
        package=$(compute_package)
        : "${package:?ubuntu-drivers installed no driver; has this machine an NVIDIA GPU?}"
        apt_install "$@" "libnvidia-gl${package#libnvidia-compute}" libegl1 libxext6
        # It makes the device files for the service, but not every Ubuntu release has it.
        apt_install "$@" nvidia-modprobe || true
      }

      on_debian() {
        for list in /etc/apt/sources.list /etc/apt/sources.list.d/debian.sources; do
          [ ! -f "$list" ] || sed -i -E \
            '/^(deb |Components:)/ s/ main\b.*/ main contrib non-free non-free-firmware/' "$list"
        done
        # The archive may no longer have the running kernel's headers, so take its newest of both.
        kernel=$(dpkg --print-architecture)
        case $(uname -r) in *-cloud-*) kernel=cloud-$kernel ;; esac
        apt-get update
        apt_install "$@" "linux-image-$kernel" "linux-headers-$kernel" nvidia-kernel-dkms \
          firmware-nvidia-gsp nvidia-vulkan-icd nvidia-egl-icd nvidia-modprobe nvidia-persistenced \
          nvidia-smi libegl1 libxext6
      }

      . /etc/os-release
      case $ID in
        ubuntu | debian) "on_$ID" "$@" ;;
        *) echo "This user data is for Ubuntu and Debian, not $ID." >&2 && exit 1 ;;
      esac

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
