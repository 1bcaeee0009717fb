# shellcheck shell=bash
# The checks of docker/.

check_compose() {
  local arguments
  docker-compose --file "$ROOT/docker/compose.yaml" --profile cpu --profile setup --profile web \
    config >compose.yaml
  # With a profile, it starts only when it is asked for.
  [[ $(from_yaml compose.yaml 'documents[0]["services"]["web"]["profiles"]') == web ]]
  mapfile -t arguments < <(from_yaml compose.yaml 'documents[0]["services"]["web"]["command"]')
  try_gateway_arguments "${arguments[@]}"
}

# Usage: build_image TARGET [BUILDAH_OPTION...]
build_image() {
  need_base_image 13
  buildah build --pull-never --file "$ROOT/docker/Dockerfile" --build-arg BASE=localhost/debian:13 \
    --target "$1" --tag "localhost/throng:$1" "${@:2}" "$ROOT"
  enter_image "localhost/throng:$1"
  [[ $(inside id -u) == 10001 ]]
}

# Usage: image_command TARGET FIELD
# Prints one word of an image's command on each line.
image_command() {
  buildah inspect --type image --format "{{range .Docker.Config.$2}}{{println .}}{{end}}" \
    "localhost/throng:$1" | grep .
}

# Usage: build_image_from_dist TARGET
build_image_from_dist() { build_image "$1" --build-context dist="$WORK/share/dist"; }

check_cpu_image() {
  local entrypoint
  if $COMPILE_IMAGE; then
    enter 13
    buildah copy "$CONTAINER" "$(type -P micromamba)" /usr/bin/micromamba
    buildah config --env CCACHE_DIR=/ccache --env "$NODE_CERTIFICATES" "$CONTAINER"
    buildah commit --quiet "$CONTAINER" localhost/builder
    build_image cpu --build-arg BUILDER=localhost/builder --volume "$(compiler_cache):/ccache"
  else
    build_image_from_dist cpu
  fi
  mapfile -t entrypoint < <(image_command cpu Entrypoint)
  [[ $(image_command cpu Healthcheck.Test | xargs) == "CMD throng-server health" ]]
  fails_with "needs TLS" inside "${entrypoint[@]}" check
  inside /share/main-job "${entrypoint[@]}"
  buildah images
}

check_gpu_image() {
  local entrypoint
  build_image_from_dist gpu
  mapfile -t entrypoint < <(image_command gpu Entrypoint)
  fails_with "no Vulkan driver found" inside "${entrypoint[@]}" --listen 127.0.0.1:0

  # As GKE mounts a driver, with lavapipe in the place of NVIDIA's.
  conda_environment "$KEPT/lavapipe" mesa-lavapipe
  mkdir -p gke
  echo '{"file_format_version": "1.0.0",
    "ICD": {"library_path": "libvulkan_lvp.so", "api_version": "1.3.0"}}' >gke/driver.json
  inside --volume="$KEPT/lavapipe/lib:/usr/local/nvidia/lib64:ro" \
    --volume="$PWD/gke:/etc/vulkan/icd.d:ro" /share/main-job throng-server
}

check_dask_image() {
  local address token
  build_image_from_dist dask
  inside python3 /share/has-widget
  trap 'jobs -p | xargs -r kill' EXIT
  # The image's user is a stranger to this server.
  token=$(od --address-radix=n --format=x8 --read-bytes=16 /dev/urandom | tr -d ' ')
  coproc SERVER {
    exec "$PROGRAMS/throng-server" --listen 127.0.0.1:0 --token-file <(echo "$token")
  }
  read -r -t 120 _ _ address <&"${SERVER[0]}"
  inside --env=THRONG_SERVER="$address" --env=THRONG_TOKEN="$token" /share/sweep
}
