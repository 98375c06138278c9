#!/bin/sh
# Usage: ensure-opencl.sh PYTHON
# Gives that Python an OpenCL device if it has none, or prints the command that would.
set -eu
python=$1

has_device() {
    "$python" -m ovkv devices >/dev/null 2>&1
}

if has_device; then
    exit 0
fi

if [ "$(uname -s) $(uname -m)" = "Linux x86_64" ]; then
    echo "No OpenCL driver found; installing PoCL from pip."
    "$python" -m pip install --quiet "pocl-binary-distribution>=3.0"
else
    # pip has no PoCL for this processor.
    if command -v apt-get >/dev/null; then
        install="apt-get update && apt-get install -y pocl-opencl-icd binutils libc6-dev"
    elif command -v dnf >/dev/null; then
        install="dnf install -y pocl binutils glibc-devel"
    elif command -v zypper >/dev/null; then
        install="zypper install -y pocl binutils glibc-devel"
    elif command -v pacman >/dev/null; then
        install="pacman -S --needed --noconfirm pocl binutils"
    else
        echo "No OpenCL driver found. Install your GPU's, or your system's package of PoCL." >&2
        exit 1
    fi
    if [ "$(id -u)" != 0 ]; then
        echo "No OpenCL driver found. Install one, then run make again:" >&2
        echo "  sudo sh -c '$install'" >&2
        exit 1
    fi
    echo "No OpenCL driver found; installing the distribution's PoCL."
    sh -c "$install"
fi

"$python" -m ovkv devices
