# shellcheck shell=bash
# Shared by scripts/demo, scripts/test and .ci/run: finds out what the machine lacks, and installs it.
# Source it from the top of the repository.

fail() {
    echo "error: $*" >&2
    exit 1
}

has_command() { command -v "$1" >/dev/null 2>&1; }

# Some systems have no ldconfig, or one that lists nothing, so the usual folders are searched too.
has_library() {
    local known folder
    known=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null) || true
    [[ $known == *"$1 "* ]] && return
    for folder in /usr/lib /usr/lib64 /usr/lib/*-linux-* /usr/local/lib ${LD_LIBRARY_PATH:+${LD_LIBRARY_PATH//:/ }}; do
        [[ -e $folder/$1 ]] && return
    done
    return 1
}

has_vulkan_driver() {
    compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null || compgen -G '/etc/vulkan/icd.d/*.json' >/dev/null
}

has_software_opengl() { compgen -G '/usr/lib/*/dri/swrast_dri.so' >/dev/null; }

has_alsa_headers() { pkg-config --exists alsa 2>/dev/null; }

on_linux() { [[ $(uname -s) == Linux ]]; }

missing=()

# need PACKAGE CHECK...: notes a Debian package as missing unless the check passes.
need() {
    local package=$1
    shift
    "$@" || missing+=("$package")
}

need_rust() {
    # rustup installs here, but a shell that was opened before it did has not heard of that.
    has_command cargo || PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
    local wanted found
    wanted=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
    if ! has_command cargo || ! found=$(rustc --version); then
        fail "Rust is not installed. Get version $wanted or later from https://rustup.rs and run this again."
    fi
    found=$(cut -d ' ' -f 2 <<<"$found")
    if [[ $(printf '%s\n' "$wanted" "$found" | sort -V | sed -n 1p) != "$wanted" ]]; then
        fail "Rust $found is too old: Ejecta needs $wanted or later. Run 'rustup update' and then this again."
    fi
}

need_compiler() {
    if on_linux; then
        need build-essential has_command cc
    elif [[ $(uname -s) == Darwin ]] && ! xcode-select -p >/dev/null 2>&1; then
        fail "there is no linker. Run 'xcode-select --install' and then this again."
    fi
}

# With the headers that the desktop's sound needs.
need_linker() {
    need_compiler
    on_linux || return 0
    need pkg-config has_command pkg-config
    need libasound2-dev has_alsa_headers
}

need_webassembly() {
    [[ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]] ||
        rustup target add wasm32-unknown-unknown ||
        fail "Rust lacks the target wasm32-unknown-unknown. Install that and run this again."
}

need_graphics_driver() {
    on_linux || return 0
    need libvulkan1 has_library libvulkan.so.1
    need mesa-vulkan-drivers has_vulkan_driver
}

need_x11_libraries() {
    on_linux || return 0
    need libxkbcommon-x11-0 has_library libxkbcommon-x11.so.0
    need libxcursor1 has_library libXcursor.so.1
    need libxi6 has_library libXi.so.6
    need libx11-xcb1 has_library libX11-xcb.so.1
}

need_virtual_display() {
    on_linux || return 0
    need xvfb has_command Xvfb
    need xauth has_command xauth
    need xdotool has_command xdotool
}

install_missing() {
    ((${#missing[@]})) || return 0
    has_command apt-get ||
        fail "install your system's equivalents of these Debian packages, and run this again: ${missing[*]}"
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    if ((EUID != 0)); then
        has_command sudo || fail "run this as root, and then try again: apt-get install ${missing[*]}"
        as_root=(sudo "${as_root[@]}")
    fi
    echo "Installing ${missing[*]}" >&2
    # One stale source makes the update fail, although the packages may still be had from the others.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 ||
        fail "could not install ${missing[*]}. Install them by hand and run this again."
    missing=()
}

# announce_first_build PROFILE_FOLDER [MINUTES]
announce_first_build() {
    [[ -d ${CARGO_TARGET_DIR:-target}/$1/deps ]] ||
        echo "The first build takes about ${2:-10} minutes on two cores, and less on more. Later ones are quick." >&2
}
