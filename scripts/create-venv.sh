#!/bin/sh
# Create .venv, unless a working one is there. Set PYTHON to choose the interpreter.
set -eu

.venv/bin/python -m pip --version >/dev/null 2>&1 && exit 0

for python in "${PYTHON:-python3.11}" python3 python3.12 python3.13 python3.14; do
    if "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        exec "$python" -m venv --clear .venv
    fi
    [ -z "${PYTHON:-}" ] || break
done

echo "error: Nuts&Bolts needs Python 3.11 or later with its venv module (on Debian: python3-venv)." >&2
echo "Install it, or name it: make setup PYTHON=/path/to/python" >&2
exit 1
