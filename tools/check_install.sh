#!/usr/bin/env bash
# Installs from a git URL as docs/installing.md says, deletes the clone, and runs the demo from the installation.
set -euo pipefail

if (($# < 2)); then
    echo "Usage: tools/check_install.sh URL EMPTY_FOLDER [CMAKE_FLAG...]" >&2
    exit 2
fi
url=$1 folder=$2
shift 2
mkdir -p "$folder"
if [[ -n $(ls -A "$folder") ]]; then
    echo "$folder: this folder is not empty. Name a new one." >&2
    exit 2
fi
folder=$(realpath "$folder")
clone=$folder/$(basename "$url" .git)

git clone "$url" "$clone"
cd "$clone"
cmake --preset release -DDRIVELOOP_TESTS=OFF "$@"
cmake --build --preset release
cmake --install build/release --prefix "$folder/.local" >/dev/null
cd "$folder"
rm -rf "$clone"

unset DRIVELOOP_DATA
.local/bin/driveloop demo --no-view --record demo.mcap
.local/bin/driveloop replay demo.mcap
echo "The installation in $folder/.local works without its clone."
