#!/usr/bin/env bash
# Builds the Windows installer on Linux: build.py freezes under Wine, then packs with this system's NSIS.
set -euo pipefail
cd "$(dirname "$0")/../.."

installer/wine/run.sh build/wine/python/python.exe installer/build.py --freeze
if grep -rlE 'Wine (builtin|placeholder) DLL' build/windows/wqdesk; then
    echo "These files are Wine's own and must not ship." >&2
    exit 1
fi
python3 installer/build.py --pack windows
