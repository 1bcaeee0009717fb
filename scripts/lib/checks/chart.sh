# shellcheck shell=bash
# The check of the Helm chart, against a real API server on loopback. No pod runs.

readonly KUBERNETES_TOOLS=(etcd kubernetes-server kubernetes-client kubernetes-helm)

need_kubernetes_tools() {
  PATH=$PATH:$KEPT/tools/bin
  conda_environment "$KEPT/tools" "${KUBERNETES_TOOLS[@]}"
}

free_port() {
  python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# It ends with the check's shell. Whatever cluster the user works with is left alone.
start_api_server() {
  local store peer port token try
  store=http://127.0.0.1:$(free_port) peer=http://127.0.0.1:$(free_port) port=$(free_port)
  token=$(openssl rand -hex 16)
  mkdir -m 700 cluster
  echo "$token,admin,1,system:masters" >cluster/tokens
  openssl genrsa -out cluster/accounts.key

  trap 'jobs -p | xargs -r kill -KILL; wait' EXIT
  etcd --data-dir cluster/etcd --unsafe-no-fsync --listen-client-urls "$store" \
    --advertise-client-urls "$store" --listen-peer-urls "$peer" \
    --initial-advertise-peer-urls "$peer" --initial-cluster "default=$peer" &>"$KEPT/etcd.log" &
  kube-apiserver --etcd-servers "$store" --bind-address 127.0.0.1 --secure-port "$port" \
    --advertise-address 127.0.0.1 --endpoint-reconciler-type none --cert-dir cluster \
    --token-auth-file cluster/tokens --authorization-mode RBAC \
    --service-cluster-ip-range 10.0.0.0/24 --service-account-issuer https://127.0.0.1 \
    --service-account-key-file cluster/accounts.key \
    --service-account-signing-key-file cluster/accounts.key &>"$KEPT/kube-apiserver.log" &

  export KUBECONFIG=$PWD/cluster/config KUBECACHEDIR=$PWD/cluster/cache
  kubectl config set-cluster check --server "https://127.0.0.1:$port" \
    --certificate-authority "$PWD/cluster/apiserver.crt"
  kubectl config set-credentials admin --token "$token"
  kubectl config set-context check --cluster check --user admin --namespace throng
  kubectl config use-context check
  for ((try = 0; try < 120; ++try)); do
    ! kubectl get --raw /readyz || return 0
    sleep 1
  done
  fail "the API server did not start; see $KEPT/kube-apiserver.log"
}

render() { helm template demo "$ROOT/deploy/helm/throng" "$@"; }

# A workload that breaks the namespace's security standard gets only a warning.
dry_run() { kubectl apply --dry-run=server --validate=strict --warnings-as-errors --filename "$1"; }

check_chart() {
  local arguments
  need_kubernetes_tools
  start_api_server
  kubectl create namespace throng
  kubectl label namespace throng pod-security.kubernetes.io/{enforce,warn}=restricted

  helm lint --strict "$ROOT/deploy/helm/throng"
  render >default.yaml
  render --set gpu.enabled=false,image=throng:cpu,persistence.enabled=false >cpu.yaml
  render --set servers=3,dask.enabled=true,service.type=LoadBalancer,runtimeClassName=nvidia \
    --set persistence.storageClass=fast,resources.limits.memory=8Gi,nodeSelector.pool=gpu \
    --set 'imagePullSecrets[0].name=registry,podAnnotations.team=swarms' \
    --set web.enabled=true,web.port=443 \
    --set settings.max-agents=50000000,settings.checkpoint-interval=1m >full.yaml
  dry_run default.yaml
  dry_run cpu.yaml
  [[ $(dry_run full.yaml | grep -c '^service/demo-throng-[0-9]') == 3 ]]
  grep -F '"nvidia.com/gpu":1' full.yaml
  helm install demo "$ROOT/deploy/helm/throng" --set dask.enabled=true,web.enabled=true \
    --dry-run=server

  # The server takes the config file that the chart writes.
  sed -n '/server.toml: |/,/^---/ s/^    //p' full.yaml >server.toml
  "$PROGRAMS/throng-server" check --config server.toml | grep -E '^max-agents +50000000 '

  # The browser viewer is off unless asked for, and starts with the arguments that the chart gives.
  [[ $(grep -c 'name: web' default.yaml) == 0 ]]
  render --set web.enabled=true --show-only templates/servers.yaml >web.yaml
  mapfile -t arguments < <(
    from_yaml web.yaml 'documents[0]["spec"]["template"]["spec"]["containers"][1]["args"]'
  )
  try_gateway_arguments "${arguments[@]}"

  # Mistakes are caught, so the passes above mean something.
  fails_with replicaCount render --set replicaCount=2
  sed 's/readinessProbe/readynessProbe/' default.yaml >wrong.yaml
  fails_with "unknown field" dry_run wrong.yaml
  sed 's/runAsNonRoot: true/runAsNonRoot: false/' default.yaml >wrong.yaml
  fails_with PodSecurity dry_run wrong.yaml
}
