# shellcheck shell=bash
# Node, which builds the browser viewer, and the browser that tests it. Both follow set_up.

readonly OLDEST_NODE=18

# Prints the first Node on PATH that is new enough and has npm beside it.
find_node() {
  local node
  while read -r node; do
    [[ -x ${node%/*}/npm && $("$node" --version </dev/null) =~ ^v([0-9]+) ]] || continue
    ((BASH_REMATCH[1] < OLDEST_NODE)) || { echo "$node" && return; }
  done < <(type -aP node)
  return 1
}

# Fails if apt cannot be used or its Node is too old.
install_node_with_apt() {
  can_use_apt node || return
  [[ $(LC_ALL=C apt-cache policy nodejs) =~ Candidate:\ ([0-9]+) ]] || return
  ((BASH_REMATCH[1] >= OLDEST_NODE)) || return
  install_packages node || return
  # NodeSource's package has its own npm, and conflicts with Debian's.
  find_node >/dev/null || { can_use_apt npm && install_packages npm; }
}

# Sets NODE to the one on PATH, and failing that installs apt's, or else conda-forge's.
need_node() {
  local folder=$ROOT/build/node
  if NODE=$(find_node); then return; fi
  if [[ ! -d $folder ]] && install_node_with_apt && NODE=$(find_node); then return; fi
  [[ -d $folder ]] || conda_tool >/dev/null ||
    fail "the browser viewer needs Node $OLDEST_NODE or later, with npm. Put that on PATH, or" \
      "micromamba, conda or pixi to install it, or set THRONG_BUILD_WEB=OFF to do without that viewer."
  conda_environment "$folder" nodejs
  NODE=$folder/bin/node
}

find_browser() {
  if [[ -n ${THRONG_BROWSER:-} ]]; then
    type -P "$THRONG_BROWSER"
  else
    type -P chromium || type -P google-chrome || type -P chromium-browser
  fi
}

# Sets CHROMIUM to the browser's path, or to nothing if there is none to be had.
need_browser() {
  if CHROMIUM=$(find_browser); then return; fi
  [[ -z ${THRONG_BROWSER:-} ]] || fail "THRONG_BROWSER is '$THRONG_BROWSER', which is not a program"
  if [[ $PREFIX == /usr ]] && libraries_are_tested && can_use_apt browser; then
    install_packages browser
    CHROMIUM=$(find_browser)
  else
    say "The tests in a browser are skipped, as there is no Chromium or Chrome on PATH." \
      "To run them, install one, or name it in THRONG_BROWSER."
  fi
}

# Usage: set_up_web PART...
# Installs what the browser viewer needs, with its tests if they are among the parts, unless
# THRONG_BUILD_WEB is OFF. Sets WEB_OPTIONS to what CMake must be told.
# shellcheck disable=SC2034 # WEB_OPTIONS is for the caller.
set_up_web() {
  case ${THRONG_BUILD_WEB:-ON} in
    ON) need_node ;;
    OFF) WEB_OPTIONS=(-DTHRONG_BUILD_WEB=OFF) && return ;;
    *) fail "THRONG_BUILD_WEB must be ON or OFF, not '$THRONG_BUILD_WEB'" ;;
  esac
  WEB_OPTIONS=(-DTHRONG_BUILD_WEB=ON "-DTHRONG_NODE=$NODE")
  if [[ " $* " == *" tests "* ]]; then
    need_browser
    WEB_OPTIONS+=("-DTHRONG_BROWSER=$CHROMIUM")
  fi
}
