#!/usr/bin/env bash
# Makes an environment of our own, like the instructor's. Gradescope's harness needs the system's python3 left as it is.
set -euo pipefail
umask 022 # Students' code may run as another user, who must be able to read Python and its packages.
export DEBIAN_FRONTEND=noninteractive PIP_ROOT_USER_ACTION=ignore
here=$(cd "$(dirname "$0")" && pwd)
wanted=$(cat "$here/python-version.txt")
warnings=

# Warnings are printed last, where the instructor looks.
warn() { warnings+="WARNING: $1"$'\n'; }
trap 'printf %s "$warnings"' EXIT

# A final release, of 3.11 or later, that can make an environment.
is_usable() {
  "$1" -c 'import ensurepip, sys; v = sys.version_info; sys.exit(v < (3, 11) or v.releaselevel != "final")' 2>/dev/null
}

use_first_of() {
  for python in "$@"; do
    if is_usable "$python"; then return 0; fi
  done
  return 1
}

# It goes into this folder, since uv's own place for it is in root's home.
use_download() {
  local uv=$here/uv/bin/uv
  local -x UV_PYTHON_INSTALL_DIR=$here/python
  python3 -m pip --version >/dev/null 2>&1 || { apt-get update && apt-get install -y python3-pip; } || return 1
  python3 -m pip install --quiet --upgrade --target "$here/uv" 'uv>=0.8' || return 1
  "$uv" python install --no-cache --no-bin "$wanted" || return 1
  python=$("$uv" python find --no-cache --no-project --system --managed-python "$wanted") || return 1
  is_usable "$python"
}

use_apt() {
  if python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then python=python3; else python=python3.11; fi
  apt-get update
  apt-get install -y "$python" "$python-venv"
}

if ! use_first_of "python$wanted" && ! use_download; then
  if use_first_of python3 python3.14 python3.13 python3.12 python3.11; then
    warn "Python $wanted could not be downloaded, so this image's $("$python" --version) is used."
  else
    warn "Python $wanted could not be downloaded, so apt's is used. On Ubuntu 22.04 that is 3.11.0rc1, a pre-release."
    use_apt
  fi
fi
"$python" -m venv --clear "$here/env"

install() { "$here/env/bin/python" -m pip install --quiet "$@"; }

# Grading one file needs far less than the whole package asks for.
if ! install -r "$here/requirements.txt" -c "$here/constraints.txt"; then
  warn "Your versions of the packages could not be installed, as pip says above, so the newest that fit are used."
  install -r "$here/requirements.txt"
fi
install --no-deps "$here"/*.whl

"$here/env/bin/python" -P -m autograder.gradescope.check_build "$here"
