#!/usr/bin/env bash
# Runs a Windows program in the Wine prefix under build/, which it sets up the first time.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(dirname "$(dirname "$here")")/build/wine
export WINEPREFIX=$work/prefix WINEDEBUG=${WINEDEBUG:--all} LC_ALL=C.UTF-8
export WINEDLLOVERRIDES="ucrtbase,mscms=n,b;mscoree,mshtml,winemenubuilder.exe=;${WINEDLLOVERRIDES:-}"
if [ -z "${DISPLAY:-}" ]; then
    # Wine passes Qt's variables on only under these names.
    export WINEQT_QPA_PLATFORM=offscreen WINEQT_QPA_FONTDIR=Z:/usr/share/fonts/truetype/dejavu
fi

if [ ! -e "$work/ready" ]; then
    python=$work/python system=$WINEPREFIX/drive_c/windows/system32
    CONDA_OVERRIDE_WIN=10 micromamba create -qy -p "$python" --platform win-64 --override-channels -c conda-forge python=3.11
    # Lay it out as python.org does: one Lib, libraries beside the modules that use them, and one licence file.
    rm -rf "${python:?}/lib"
    cp "$python"/Library/bin/{ffi*,lib*,sqlite3,zlib}.dll "$python/DLLs"
    for package in python bzip2 libexpat libffi liblzma libzlib vc14_runtime; do
        cache=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$python/conda-meta/$package"-[0-9]*.json)
        printf '\n--- %s ---\n\n' "$package"
        find "$cache/info/licenses" -type f ! -iname '*.rtf' ! -iname '*.docx' -exec cat {} +
    done >"$python/LICENSE.txt"

    wine wineboot --init
    wine winecfg -v win10
    wineserver --wait
    cp --remove-destination "$python/ucrtbase.dll" "$system"
    for source in "$here"/*.c; do
        x86_64-w64-mingw32-gcc -shared -o "$system/$(basename "$source" .c).dll" "$source"
    done
    touch "$work/ready"
fi

# Windows Python cannot start under Wine unless its standard streams are pipes or a terminal.
: | wine "$@" 2>&1 | cat
