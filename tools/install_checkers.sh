#!/usr/bin/env bash
# Installs into build/checkers the outside programs that the tests check FMUs and MDF files with:
# FMPy, the FMI standard's headers (fmilib) and asammdf, all from conda-forge.
set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.."

say() { printf 'tools/install_checkers.sh: %s\n' "$*" >&2; }

if ! command -v micromamba >/dev/null; then
    say "there is no micromamba, so the tests that need FMPy or asammdf will be skipped"
    exit 0
fi

fmi=$PWD/build/checkers/fmi
mdf=$PWD/build/checkers/mdf
channel=(--override-channels -c conda-forge)
small_blas='libblas=*=*netlib'

create() {
    say "installing into $1"
    rm -rf "$1"
    micromamba create --yes --quiet "${channel[@]}" --prefix "$@"
}

if [[ ! -e $fmi/ready ]]; then
    create "$fmi" fmpy-base fmilib "$small_blas"
    "$fmi/bin/python" -c 'import fmpy'
    touch "$fmi/ready"
fi

# This asammdf needs an older Python than FMPy does. It also needs canmatrix, which is taken from Debian's
# python3-canmatrix, so it is installed by its address and its other needs are named here.
if [[ ! -e $mdf/ready ]]; then
    canmatrix=$(/usr/bin/python3 -c 'import canmatrix; print(canmatrix.__path__[0])' 2>/dev/null)
    create "$mdf" python=3.10 'numpy<2' 'pandas<2' "$small_blas" \
        attrs chardet future lxml lz4 natsort numexpr six typing_extensions
    address=$(micromamba search --json "${channel[@]}" 'asammdf=7.1.0=py310*' |
        /usr/bin/python3 -c 'import json, sys; print(json.load(sys.stdin)["result"]["pkgs"][0]["url"])')
    micromamba install --yes --quiet --prefix "$mdf" "$address"
    ln -s "$canmatrix" "$mdf/lib/python3.10/site-packages/"
    "$mdf/bin/python" -c 'import asammdf' 2>/dev/null
    touch "$mdf/ready"
fi
