# shellcheck shell=bash disable=SC2034
# The packages of Debian 12 and 13 that each job needs, and how to get them. Scripts source this.

SERVER_PACKAGES=(
  g++ cmake ninja-build ccache mold pkg-config
  libgrpc++-dev libprotobuf-dev protobuf-compiler protobuf-compiler-grpc libssl-dev
  libxxhash-dev libzstd-dev
  libeigen3-dev libhwy-dev libfmt-dev libspdlog-dev libcli11-dev libutfcpp-dev
  nlohmann-json3-dev libtinyxml2-dev libassimp-dev libtinygltf-dev libtinyobjloader-dev libstb-dev
  libdraco-dev libmeshoptimizer-dev libpng-dev libwebp-dev zlib1g-dev
  libsqlite3-dev libpq-dev prometheus-cpp-dev libcsv-dev libqhull-dev libboost-dev
)
VIEWER_PACKAGES=(
  libglfw3-dev python3-glad libegl-dev libopengl-dev libimgui-dev fonts-dejavu-core
  libgl1 libgl1-mesa-dri libegl-mesa0 libglx-mesa0
)
# Debian's npm conflicts with builds of Node that bring their own, so any that is there is used.
WEB_PACKAGES=(ca-certificates)
command -v node >/dev/null || WEB_PACKAGES+=(nodejs)
command -v npm >/dev/null || WEB_PACKAGES+=(npm)
WEB_TEST_PACKAGES=(chromium)
TEST_PACKAGES=(
  libgtest-dev libgmock-dev libfcl-dev xvfb xauth xdotool ffmpeg locales openssl postgresql
  python3-grpcio python3-protobuf python3-numpy python3-matplotlib python3-pytest
  python3-pip python3-setuptools python3-wheel python3-setuptools-whl python3-wheel-whl git
)
LINT_PACKAGES=(clang-format clang-tidy-22 shellcheck flake8 mypy git)
SANITIZER_PACKAGES=(
  clang-22 libclang-rt-22-dev libgtest-dev libgmock-dev libfcl-dev openssl postgresql
)
BENCH_PACKAGES=(libgtest-dev libgmock-dev liborocos-kdl-dev libfcl-dev libompl-dev)
VIEWER_BENCH_PACKAGES=(xvfb libxcb-damage0-dev libxcb-xtest0-dev)
FUZZ_PACKAGES=(clang-19 libclang-rt-19-dev)
PACKAGING_PACKAGES=(dpkg-dev file)
RELEASE_CHECK_PACKAGES=(
  debootstrap git iproute2 openssl python3-pip python3-setuptools python3-wheel systemd-container
)

# require_recent_system OS_RELEASE_FILE ends the script on a release whose compiler and libraries
# are too old. Debian's testing and unstable give no version, and pass, as do other systems.
require_recent_system() {
  local file=$1 ID='' VERSION_ID='' PRETTY_NAME='' oldest=''
  [[ -r $file ]] || return 0
  eval "$(grep -E '^(ID|VERSION_ID|PRETTY_NAME)=' "$file")"
  case $ID in
    debian | raspbian) oldest=12 ;;
    ubuntu) oldest=24 ;;
  esac
  [[ -n $oldest && -n $VERSION_ID ]] && ((${VERSION_ID%%.*} < oldest)) || return 0
  echo "$PRETTY_NAME is too old to build rigcast, so nothing was installed. Use Debian 12 or 13," \
    "in a container or a debootstrap root if need be." >&2
  exit 1
}

# install_packages NAME... installs those that are missing, with sudo when not root.
install_packages() {
  require_recent_system /etc/os-release
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian, so make sure that you have the likes of: $*" >&2
    return
  fi
  local name missing=() as_root=()
  for name in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$name" 2>/dev/null) == installed* ]] ||
      missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
