#!/bin/sh
# Gives this user a menu entry, the .wqdesk file type and the wqdesk command. `register.sh remove` takes them away.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/wqdesk.desktop
icon=$data/icons/hicolor/256x256/apps/wqdesk.png
type=$data/mime/packages/wqdesk.xml
link=$HOME/.local/bin/wqdesk

case ${1:-} in
"")
    for file in "$entry" "$icon" "$type" "$link"; do mkdir -p "$(dirname "$file")"; done
    # An Exec line is unescaped twice. It goes through env because desktops look for the program before undoing %%.
    program=$(printf %s "$here/wqdesk" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    { grep -v ^Exec= "$here/wqdesk.desktop"; printf 'Exec=env "%s" %%f\n' "$program"; } >"$entry"
    cp "$here/wqdesk.png" "$icon"
    cp "$here/wqdesk-mime.xml" "$type"
    if [ -L "$link" ] || [ ! -e "$link" ]; then ln -sfn "$here/wqdesk" "$link"; fi
    echo "wqdesk is in the applications menu. Run this again if you move the folder."
    ;;
remove)
    rm -f "$entry" "$icon" "$type"
    if [ "$(readlink "$link")" = "$here/wqdesk" ]; then rm "$link"; fi
    echo "wqdesk is out of the applications menu."
    ;;
*)
    echo "Usage: register.sh [remove]" >&2
    exit 2
    ;;
esac
# Not every desktop has these caches.
update-mime-database "$data/mime" 2>/dev/null || true
update-desktop-database "$data/applications" 2>/dev/null || true
