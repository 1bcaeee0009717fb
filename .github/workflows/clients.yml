# Builds the command, with its page, and the viewer on each kind of laptop, and runs the tests that
# need no server.
name: Clients

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: ubuntu-24.04
            compiler: gxx_linux-64
          - system: macos-15
            compiler: clangxx_osx-arm64>=20
          - system: windows-2022
            compiler: vs2022_win-64
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: throng
          create-args: --file packaging/conda/clients.txt ${{ matrix.compiler }}
          condarc: "channels: [conda-forge]"
          init-shell: none
      # `micromamba run` activates the compiler in the same way on every system.
      - name: Configure
        run: >-
          micromamba run -n throng cmake -B build/clients -G Ninja
          -DCMAKE_BUILD_TYPE=Release -DCMAKE_UNITY_BUILD=ON -DTHRONG_BUILD_SERVER=OFF -DTHRONG_BUILD_WEB=ON
      - name: Build
        run: >-
          micromamba run -n throng cmake --build build/clients
          --target throng_cli throng-viewer client_tests
      - name: Start the command
        run: micromamba run -n throng cmake -E env build/clients/bin/throng --version
      - name: Start the viewer
        run: micromamba run -n throng cmake -E env build/clients/bin/throng-viewer --version
      - name: Test the client library
        run: >-
          micromamba run -n throng ctest --test-dir build/clients --tests-regex client
          --no-tests=error --output-on-failure
      - name: Install the Python client
        if: ${{ !cancelled() }}
        run: micromamba run -n throng python -m pip install "./client/python[all]" pytest
      - name: See that it has the notebook's widget
        if: ${{ !cancelled() }}
        run: micromamba run -n throng python scripts/lib/checks/inside/has-widget
      - name: Test the Python client
        if: ${{ !cancelled() }}
        run: micromamba run -n throng python -m pytest tests/python/laptop
