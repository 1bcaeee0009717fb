# shellcheck shell=bash
# Runs a script's slow checks, each of which is a function check_NAME that EVERY_CHECK names.

# What is worth keeping between runs: the logs, the base systems, the tools and their caches.
readonly KEPT=$ROOT/build/checks

# Usage: choose_checks [NAME...]
choose_checks() {
  local name
  for name in "$@"; do
    [[ " ${EVERY_CHECK[*]} " == *" $name "* ]] || fail "unknown check '$name'; give ${EVERY_CHECK[*]}"
  done
  CHECKS=("${@:-${EVERY_CHECK[@]}}")
  ((EUID == 0)) || fail "run it as root: it makes clean Debian systems and enters them"
}

run_checks() {
  local check log started status failed=()
  mkdir -p "$KEPT"
  WORK=$(mktemp -d "$KEPT/work.XXXXXX")
  trap 'rm -rf --one-file-system "$WORK"' EXIT
  mkdir -m 755 "$WORK/share"
  cp --recursive "$ROOT/build/dist" "$ROOT"/scripts/lib/checks/inside/* "$WORK/share"
  for check in "${CHECKS[@]}"; do
    log=$KEPT/$check.log started=$SECONDS
    # Not in a condition, where bash would ignore `set -e` all through the check.
    set +e
    (
      set -ex
      cd "$WORK"
      "check_$check"
    ) >"$log" 2>&1
    status=$?
    set -e
    if ((status == 0)); then
      say "passed: $check, in $((SECONDS - started)) s"
    else
      failed+=("$check")
      tail -n 30 "$log" >&2
      say "FAILED: $check; the whole log is $log"
    fi
  done
  ((${#failed[@]} == 0)) || fail "these failed: ${failed[*]}"
}
