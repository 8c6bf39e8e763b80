#!/usr/bin/env bash
# Makes an environment of our own. Gradescope's harness needs the system's python3 left as it is.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

python=
for candidate in python3 python3.13 python3.12 python3.11; do
  if "$candidate" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    python=$candidate
    break
  fi
done
if [ -z "$python" ]; then
  export DEBIAN_FRONTEND=noninteractive
  apt-get update
  if python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then python=python3; else python=python3.11; fi
  apt-get install -y "$python" "$python-venv"
fi

"$python" -m venv "$here/env"
# Grading one file needs far less than the whole package asks for.
"$here/env/bin/pip" install --quiet -r "$here/requirements.txt"
"$here/env/bin/pip" install --quiet --no-deps "$here"/*.whl
