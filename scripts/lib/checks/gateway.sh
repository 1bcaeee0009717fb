# shellcheck shell=bash
# Runs `throng web` on this machine, as the chart or Compose would in a container.

# Usage: from_yaml FILE EXPRESSION
# Prints each item of a Python expression about the list `documents`.
from_yaml() {
  /usr/bin/python3 -c "import sys, yaml
documents = list(yaml.safe_load_all(sys.stdin))
print(*($2), sep='\n')" <"$1"
}

# Usage: try_gateway_arguments ARGUMENT...
# Only the folder of credentials and the addresses are changed.
try_gateway_arguments() (
  local secrets address link arguments
  secrets=$(mktemp -d -p .)/secrets
  "$PROGRAMS/throng-server" credentials "$secrets" --host localhost >/dev/null
  trap 'jobs -p | xargs -r kill; wait' EXIT
  mkfifo "$secrets".{server,gateway}
  "$PROGRAMS/throng-server" --listen 127.0.0.1:0 --credentials-dir "$secrets" >"$secrets.server" &
  exec 3<"$secrets.server"
  read -r -t 120 _ _ address <&3

  arguments=("${@//\/etc\/throng\/credentials/$secrets}")
  arguments=("${arguments[@]/127.0.0.1:7464/$address}")
  arguments=("${arguments[@]/#--listen=*/--listen=127.0.0.1:0}")
  "$PROGRAMS/throng" web "${arguments[@]}" >"$secrets.gateway" 2>"$secrets.warnings" &
  exec 4<"$secrets.gateway"
  read -r -t 120 _ link <&4 || fail "throng web did not start: $(<"$secrets.warnings")"
  # The link goes into the container's log, so it must hold no token.
  [[ $link =~ ^https://127.0.0.1:[0-9]+/$ ]]
  curl --silent --fail --noproxy '*' --cacert "$secrets/cert.pem" "$link"{,healthz} |
    grep -F '<title>Throng</title>'
  # It would have warned of a server that it could not reach or trust.
  if grep -F warning: "$secrets.warnings"; then exit 1; fi
)
