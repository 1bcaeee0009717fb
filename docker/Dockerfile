# From the repository's root:
#   docker build -f docker/Dockerfile --target gpu -t throng:gpu .
# The targets are gpu (the default), cpu, and dask for the workers of a sweep.

# Any Debian 12 or 13.
ARG BASE=debian:13-slim
# Any Linux with conda, micromamba or pixi.
ARG BUILDER=condaforge/miniforge3


FROM ${BUILDER} AS build
WORKDIR /source
# The tools come first, so that a change to the source does not install them again.
COPY scripts/lib/*.sh scripts/lib/
COPY packaging/conda packaging/conda
RUN bash -ec 'source scripts/lib/common.sh; use_locked_environment'
COPY . .
RUN scripts/release deb wheels


# If you have run scripts/release, skip the build with --build-context dist=build/dist.
FROM scratch AS dist
COPY --from=build /source/build/dist /


FROM ${BASE} AS runtime
ARG DEBIAN_FRONTEND=noninteractive
# Kubernetes can tell that a user is not root only by its number.
RUN groupadd --gid 10001 throng \
 && useradd --uid 10001 --gid throng --home-dir /var/lib/throng --shell /usr/sbin/nologin throng
# Drivers keep their shader caches here, so the root file system can be read-only.
ENV XDG_CACHE_HOME=/tmp/cache
WORKDIR /tmp


FROM runtime AS dask
ARG DEBIAN_FRONTEND=noninteractive
RUN apt-get update \
 && apt-get install --yes --no-install-recommends python3-distributed python3-grpcio \
      python3-matplotlib python3-numpy python3-protobuf python3-scipy python3-tqdm \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
RUN --mount=type=bind,from=dist,target=/dist \
    python3 -m zipfile --extract /dist/throng-*-none-any.whl /opt/throng
ENV PYTHONPATH=/opt/throng HOME=/tmp
USER 10001:10001
# Dask runs any code that it is sent, and would listen on every interface.
CMD ["python3", "-m", "distributed.cli.dask_scheduler", "--host", "127.0.0.1", \
     "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


FROM runtime AS server
# apt would add Mesa's drivers, and with them would come a silent fall back to the CPU.
RUN --mount=type=bind,from=dist,target=/dist dpkg --install /dist/throng-server_*.deb
# This address is beyond loopback, so the server will not start without credentials or a waiver.
ENV THRONG_LISTEN=0.0.0.0:7464 \
    THRONG_HTTP_LISTEN=127.0.0.1:7465 \
    THRONG_DATA_DIR=/var/lib/throng
EXPOSE 7464
VOLUME /var/lib/throng
HEALTHCHECK --interval=15s --timeout=5s --start-period=5m CMD ["throng-server", "health"]


FROM server AS cpu
ARG DEBIAN_FRONTEND=noninteractive
RUN apt-get update \
 && apt-get install --yes --no-install-recommends mesa-vulkan-drivers \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
USER 10001:10001
ENTRYPOINT ["throng-server", "--device", "cpu"]


FROM server AS gpu
ARG DEBIAN_FRONTEND=noninteractive
# The NVIDIA Container Toolkit brings the host's Vulkan driver, but not these two that it needs.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends libegl1 libxext6 \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
ENV NVIDIA_DRIVER_CAPABILITIES=graphics,compute,utility
# GKE does without that toolkit. It mounts the driver in /usr/local/nvidia, with a manifest for
# Vulkan but none for EGL, which the driver needs too.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
COPY docker/10_nvidia.json /usr/share/glvnd/egl_vendor.d/
USER 10001:10001
ENTRYPOINT ["throng-server", "--device", "gpu"]
