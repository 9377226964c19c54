# shellcheck shell=bash
# Completes rigcast, rigcast-server and rigcast-viewer. It knows no command or flag: it reads them
# from the program's --help, so it cannot fall behind.

# Prints a line for each thing in the help of "$@": "command NAME", "option FLAG [VALUE]" or
# "positional NAME". VALUE is such as FILE or SIDE:{front,left}.
_rigcast_describe() {
  "$@" --help 2>/dev/null | awk '
    /^[^ ]/ { section = $1 }
    !/^  [^ ]/ || section == "Examples:" { next }
    { sub(/^  /, ""); sub(/  .*/, "") }
    section ~ /ommands:$/ { print "command", $1; next }
    section == "Positionals:" { print "positional", $1; next }
    /^-/ {
      value = $2 ~ /^(Needs|Excludes):/ ? "" : $2
      sub(/^-.,/, "", $1); sub(/[{].*/, "", $1)
      print "option", $1, value
    }'
}

# _rigcast_read PROGRAM [COMMAND...] fills the caller's tables. Options add up, since a command
# takes the program's too.
_rigcast_read() {
  local kind name value
  commands=() positionals=()
  while read -r kind name value; do
    case $kind in
      command) commands+=("$name") ;;
      positional) positionals+=("$name") ;;
      option) options["$name"]=$value ;;
    esac
  done < <(_rigcast_describe "$@")
}

# Offers the lines of standard input that start with the word being typed.
_rigcast_offer() {
  local line
  while IFS= read -r line; do
    [[ -z $line || $line != "$word"* ]] || COMPREPLY+=("$(printf %q "$line")")
  done
}

# Offers what suits a value that the help calls $1. With no offer, bash offers files.
_rigcast_offer_value() {
  case $1 in
    *'{'*'}'*)
      local choices=${1#*'{'}
      _rigcast_offer < <(tr , '\n' <<<"${choices%'}'*}")
      ;;
    RIG)
      _rigcast_offer < <(timeout 2 "${program%rigcast*}rigcast" list "${connection[@]}" 2>/dev/null |
        sed '1d; s/  .*//')
      ;;
  esac
}

_rigcast() {
  local program=${1/#\~/$HOME} word=$2
  local -A options=()
  local words=() path=("$program") commands=() positionals=() connection=()
  local typed pending='' given=0
  COMPREPLY=()
  # COMP_WORDS would have HOST:PORT and JOINT=VALUE in pieces.
  # shellcheck disable=SC2162
  read -a words <<<"${COMP_LINE:0:COMP_POINT}."

  _rigcast_read "$program"
  for typed in "${words[@]:1:${#words[@]}-2}"; do
    if [[ $pending ]]; then
      [[ $pending != --server && $pending != --ca-file ]] || connection+=("$pending" "$typed")
      pending=
    elif [[ $typed == --tls || $typed == --server=* || $typed == --ca-file=* ]]; then
      connection+=("$typed")
    elif [[ $typed == -* ]]; then
      [[ -z ${options["$typed"]:-} ]] || pending=$typed
    elif [[ " ${commands[*]} " == *" $typed "* ]]; then
      path+=("$typed")
      _rigcast_read "${path[@]}"
    else
      given=$((given + 1))
    fi
  done

  if [[ $pending ]]; then
    _rigcast_offer_value "${options["$pending"]}"
  elif [[ $word == -* ]]; then
    _rigcast_offer < <(printf '%s\n' "${!options[@]}")
  else
    _rigcast_offer < <(printf '%s\n' "${commands[@]}")
    _rigcast_offer_value "${positionals[given]:-}"
  fi
}

complete -o default -F _rigcast rigcast rigcast-server rigcast-viewer
