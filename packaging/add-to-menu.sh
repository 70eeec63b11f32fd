#!/bin/sh
# Run from the built folder, wherever it is kept: puts Haversack in this user's desktop menu.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
menu="${XDG_DATA_HOME:-$HOME/.local/share}/applications"
mkdir -p "$menu"
{
    grep -v -e '^Exec=' -e '^Icon=' "$here/haversack.desktop"
    printf 'Exec="%s/haversack" %%F\nIcon=%s/haversack.png\n' "$here" "$here"
} > "$menu/haversack.desktop"
echo "Added $menu/haversack.desktop"
