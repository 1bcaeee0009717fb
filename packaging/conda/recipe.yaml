# Packs the programs that scripts/release has built, and the Python client. That script sets the
# variables, and gives each library under `host` the version that the programs were built against.

package:
  name: throng
  version: ${{ env.get("THRONG_VERSION") }}

source:
  - path: ${{ env.get("THRONG_BUNDLE") }}
    use_gitignore: false

build:
  python:
    version_independent: true
    entry_points:
      - throng-sweep = throng.sweeps.command:main
  dynamic_linking:
    overlinking_behavior: error
    missing_dso_allowlist: [ld-linux*, libc.so.*, libdl.so.*, libm.so.*, libpthread.so.*, librt.so.*]
  script:
    content:
      - install -D -t "$PREFIX/bin" bin/throng bin/throng-server
      - install bin/gpu-check "$PREFIX/bin/throng-gpu-check"
      - python -m pip install --no-deps --no-index "$WHEELS"/throng-*.whl
      # conda-forge's Vulkan loader does not look where conda-forge's lavapipe is.
      - install -D -m 644 "$RECIPE_DIR/lavapipe.json" "$PREFIX/etc/vulkan/icd.d/throng_lvp.json"
    env:
      WHEELS: ${{ env.get("THRONG_WHEELS") }}

requirements:
  host:
    - fmt
    - geographiclib-cpp
    - libabseil
    - libexif
    - libgcc
    - libgrpc
    - libjpeg-turbo
    - libpng
    - libprotobuf
    - libstdcxx
    - libvulkan-loader
    - libwebp-base
    - libzip
    - openh264
    - openssl
    - pip
    - prometheus-cpp
    - python
    - shaderc
    - spdlog
    - xxhash
    - zlib
    - zstd
  run:
    - __glibc >=${{ env.get("THRONG_GLIBC") }}
    - exceptiongroup
    - grpcio
    - libgcc >=${{ libgcc }}
    - libstdcxx >=${{ libstdcxx }}
    - mesa-lavapipe
    - numpy
    - protobuf
    - python >=3.10
    - tomli
    - tqdm

about:
  summary: Swarm simulation as a service
  license: MIT
  license_file: [LICENSE, licences/]
