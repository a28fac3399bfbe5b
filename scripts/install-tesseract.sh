#!/bin/sh
# Install Tesseract, unless it is on PATH, with the first package manager that succeeds.
set -u

has() { command -v "$1" >/dev/null 2>&1; }

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif [ -t 0 ]; then
        has sudo && sudo "$@"
    else
        has sudo && sudo -n "$@" # Nobody is there to type a password.
    fi
}

with_apt() {
    has apt-get || return
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends tesseract-ocr
}

with_brew() { has brew && brew install tesseract; }

with_micromamba() {
    has micromamba || return
    rm -rf .tools # What an interrupted installation left.
    micromamba create -y -q -p "$PWD/.tools" --override-channels -c conda-forge tesseract || return
    ln -sf "$PWD/.tools/bin/tesseract" .venv/bin/tesseract 2>/dev/null || true # For use outside make.
}

has tesseract || with_apt || with_brew || with_micromamba || {
    echo "warning: Tesseract is not on PATH, and apt, brew and micromamba could not install it." >&2
    echo "Its reading of labels is unavailable until you do: https://tesseract-ocr.github.io" >&2
}
