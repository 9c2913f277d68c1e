#!/usr/bin/env bash
# Builds the Windows installer on Linux: build.py freezes under Wine, then packs with this system's NSIS.
set -euo pipefail
cd "$(dirname "$0")/../.."
unset DISPLAY

installer/wine/run.sh build/wine/python/python.exe installer/build.py --freeze
strays=$(
    grep -rlE 'Wine (builtin|placeholder) DLL' build/windows/wqdesk || true
    for stub in installer/wine/*.c; do find build/windows/wqdesk -iname "$(basename "$stub" .c).dll"; done
)
if [ -n "$strays" ]; then
    printf 'These files are for Wine only and must not ship:\n%s\n' "$strays" >&2
    exit 1
fi
python3 installer/build.py --pack windows
