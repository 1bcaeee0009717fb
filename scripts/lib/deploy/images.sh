# shellcheck shell=bash
# The checks of docker/.

check_compose() {
  docker-compose --file "$ROOT/docker/compose.yaml" --profile cpu --profile setup config
}

# Usage: build_image TARGET [BUILDAH_OPTION...]
build_image() {
  buildah build --pull-never --file "$ROOT/docker/Dockerfile" --build-arg BASE="$BASE_IMAGE" \
    --target "$1" --tag "localhost/throng:$1" "${@:2}" "$ROOT"
  enter "localhost/throng:$1"
  [[ $(inside id -u) == 10001 ]]
}

# Usage: image_command TARGET FIELD
# Prints one word of an image's command on each line.
image_command() {
  buildah inspect --type image --format "{{range .Docker.Config.$2}}{{println .}}{{end}}" \
    "localhost/throng:$1" | grep .
}

# Usage: build_image_from_debs TARGET
build_image_from_debs() {
  need_debs
  build_image "$1" --build-context build="$WORK/share"
}

check_cpu_image() {
  local entrypoint
  need_base_image
  if $COMPILE_IMAGE; then
    # The stage compiles just as build/release does, so this machine's cache spares most of it.
    local cache
    cache=$(ccache --get-config cache_dir)
    mkdir -p "$cache"
    build_image cpu --volume "$cache:/root/.cache/ccache"
  else
    build_image_from_debs cpu
  fi
  mapfile -t entrypoint < <(image_command cpu Entrypoint)
  [[ $(image_command cpu Healthcheck.Test | xargs) == "CMD throng-server health" ]]
  fails_with "needs TLS" inside "${entrypoint[@]}" check
  inside /share/main-job "${entrypoint[@]}"
  buildah images
}

check_gpu_image() {
  local entrypoint
  need_base_image
  build_image_from_debs gpu
  mapfile -t entrypoint < <(image_command gpu Entrypoint)
  fails_with "no Vulkan driver found" inside "${entrypoint[@]}" --listen 127.0.0.1:0
}

check_dask_image() {
  local address token
  need_base_image
  build_image dask
  trap 'jobs -p | xargs -r kill' EXIT
  # The image's user is a stranger to this server.
  token=$(od --address-radix=n --format=x8 --read-bytes=16 /dev/urandom | tr -d ' ')
  coproc SERVER {
    exec "$BUILD/bin/throng-server" --listen 127.0.0.1:0 --token-file <(echo "$token")
  }
  read -r -t 120 _ _ address <&"${SERVER[0]}"
  inside --env=THRONG_SERVER="$address" --env=THRONG_TOKEN="$token" /share/sweep
}
