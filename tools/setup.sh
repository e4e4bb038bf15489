#!/bin/bash
# setup.sh [PACKAGE]...
# Installs the Debian packages that Pipefit's build and most tests need, and any others that are named.
# The tests of the HTML page and the graphs also need chromium and graphviz.
set -eu

packages=(
    gcc make libc6-dev uthash-dev libcbor-dev libfyaml-dev libjansson-dev libgmp-dev libunistring-dev
    zlib1g-dev libpcap-dev libcadical-dev g++ bats parallel jq time "$@"
)

missing=()
for package in "${packages[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get -qq update
"${as_root[@]}" apt-get -qq install --no-install-recommends "${missing[@]}"
