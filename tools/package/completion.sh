# shellcheck shell=bash
# Bash completion for driveloop. It reads the program's own help, so it cannot fall behind.

_driveloop_commands() { sed -n '/^Subcommands:/,/^$/s/^  \([a-z_]\+\).*/\1/p' <<<"$1"; }

_driveloop_shipped() {
    local beside folder
    beside=$(dirname "$(readlink -f "$(type -P "$1")")")
    for folder in "${DRIVELOOP_DATA:-}" "$beside/share/driveloop" "$beside/../share/driveloop"; do
        if [[ -n $folder && -d $folder/$2 ]]; then
            find "$folder/$2/" -name '*.toml' -printf '%P\n' | sed 's/\.toml$//'
            return
        fi
    done
}

_driveloop() {
    local program=$1 typed=$2 before=$3 command=() help word words
    help=$("$program" --help)
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        _driveloop_commands "$help" | grep -qxF -- "$word" || break
        command+=("$word")
        help=$("$program" "${command[@]}" --help)
    done
    case $typed:$before in
    -*) words=$(grep -oP '^  (-\w,)?\K--[a-z-]+' <<<"$help") ;;
    *:--vehicle | *:prove) words=$(_driveloop_shipped "$program" vehicles) ;;
    *:--ground) words=$(_driveloop_shipped "$program" grounds) ;;
    *:--rig) words=$(_driveloop_shipped "$program" rigs) ;;
    *:run) words=$(_driveloop_shipped "$program" scenarios) ;;
    *) words=$(_driveloop_commands "$help") ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}

# Where nothing matches, files are offered.
complete -o default -F _driveloop driveloop
