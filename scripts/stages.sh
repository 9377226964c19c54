# shellcheck shell=bash
# Timing for the scripts that CI runs. Scripts source this.

# stage NAME COMMAND... runs the command and says how long it took. If $RIGCAST_STAGE_LOG names a
# file, that line is added to it too.
stage() {
  local name=$1 began=$SECONDS line
  shift
  "$@"
  printf -v line '%-28s %3d:%02d' "$name" $(((SECONDS - began) / 60)) $(((SECONDS - began) % 60))
  echo "== $line" >&2
  [[ -z ${RIGCAST_STAGE_LOG:-} ]] || echo "$line" >>"$RIGCAST_STAGE_LOG"
}
