# shellcheck shell=bash
# Completion for spreorder. It reads the command's own help, and otherwise completes file names.
_spreorder() {
  local word=$2 before=$3 help choices=
  if ((COMP_CWORD == 1)); then
    choices=$("$1" --help | sed -n '/^Example/q; s/^  \([a-z]*\) .*/\1/p')
  else
    help=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null)
    case $before in
    --method | --methods) choices=$(sed -n 's/^Methods://p' <<<"$help") ;;
    --device) choices="auto cpu cuda" ;;
    --[a-z]*) choices=$(awk -v flag="$before" '$1 == flag && gsub(/\|/, " ", $2) { print $2 }' <<<"$help") ;;
    esac
    [[ $word != -* ]] || choices=$(awk '/^  --/ { print $1 }' <<<"$help")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _spreorder spreorder
