#!/usr/bin/env bash
# Sets up a checkout on Debian or Ubuntu, then opens the sample (`run.sh`) or runs the tests (`run.sh test`).
set -euo pipefail
cd "$(dirname "$0")/.."

# Python, Qt's system libraries, LightGBM's OpenMP, and fonts that include Chinese.
packages=(
    python3-venv libegl1 libgl1 libfontconfig1 libdbus-1-3 libxkbcommon0 libxkbcommon-x11-0 libxcb-cursor0
    libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-xkb1
    libglib2.0-bin libgomp1 fonts-dejavu-core fonts-wqy-microhei ca-certificates
)
installed=$(dpkg-query -W -f='${db:Status-Status}\n' "${packages[@]}" 2>/dev/null | grep -cx installed || true)
if [ "$installed" -lt "${#packages[@]}" ]; then
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo apt-get update
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${packages[@]}"
fi

if [ ! -x .venv/bin/python ]; then
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11) and "wqdesk needs Python 3.11: Debian 12 or Ubuntu 24.04.")'
    python3 -m venv .venv
fi

# After the first run, nothing here needs the network until pyproject.toml changes.
extras=$([ "${1:-}" = test ] && echo test,lint || echo gis)
if ! cmp -s pyproject.toml ".venv/installed-$extras"; then
    .venv/bin/python -m pip install --editable ".[$extras]"
    cp pyproject.toml ".venv/installed-$extras"
fi

if [ "${1:-}" = test ]; then
    exec .venv/bin/python -m pytest -n auto "${@:2}"
fi
exec .venv/bin/wqdesk open --sample
