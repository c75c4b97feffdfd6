#!/bin/sh
# Installs whatever the Makefile's targets need and this machine lacks. Does nothing when all is there.
#
#     host/setup.sh [simulate] [oracle] [develop] [asic] [icarus] [check] [soc]
#
# Always: Python, a C compiler, and .venv with Sabrium in it. simulate adds Verilator, oracle adds cargo (which
# fetches PQClean), develop adds the Python tools for tests and generators, asic adds OpenSTA, icarus adds Icarus, and soc
# adds LiteX and a RISC-V compiler. check adds the programs that the tests of the bus, the board and the flows call.
set -eu
cd "$(dirname "$0")/.."

python=${PYTHON:-python3}
needs=" $* "
missing=""

fail() {
    echo "error: $*" >&2
    exit 1
}

have() { command -v "$1" >/dev/null 2>&1; }
needed() { case $needs in *" $1 "*) true ;; *) false ;; esac }
python_can() { "$python" -c "$1" >/dev/null 2>&1; }
venv_works() { .venv/bin/python -c 'import pip' >/dev/null 2>&1; }

find_missing_packages() {
    venv_works || python_can 'import ensurepip, venv' || missing="$missing python3-venv"
    python_can 'import sysconfig; open(sysconfig.get_path("include") + "/Python.h")' || missing="$missing python3-dev"
    { have cc && have g++; } || missing="$missing build-essential"
    ! needed simulate || have verilator || missing="$missing verilator"
    if needed asic || needed check; then have sta || missing="$missing opensta"; fi
    if needed icarus || needed check; then have iverilog || missing="$missing iverilog"; fi
    if needed check; then
        have tclsh || missing="$missing tcl"
        have dtc || missing="$missing device-tree-compiler"
        have pkg-config || missing="$missing pkgconf"
        echo '#include <stdio.h>' | aarch64-linux-gnu-gcc -E - >/dev/null 2>&1 ||
            missing="$missing gcc-aarch64-linux-gnu libc6-dev-arm64-cross"
    fi
    ! needed soc || have riscv64-unknown-elf-gcc || missing="$missing gcc-riscv64-unknown-elf"
    ! needed oracle || have cargo || missing="$missing cargo"
}

install_packages() {
    have apt-get || fail "please install the equivalents of these Debian packages:$missing"
    sudo=""
    if [ "$(id -u)" -ne 0 ]; then
        have sudo || fail "please run this as root, then try again: apt-get install$missing"
        sudo=sudo
    fi
    # Debian 12's package `cargo` is too old for today's crates; its current one is cargo-web.
    if grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release; then
        missing=$(echo "$missing" | sed 's/ cargo$/ cargo-web/')
    fi
    echo "Installing with ${sudo:+sudo }apt-get:$missing"
    $sudo apt-get update -qq || echo "warning: apt-get update failed; trying the package lists at hand" >&2
    # shellcheck disable=SC2086 # one word for each package
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing >/dev/null ||
        fail "apt-get could not install:$missing"
}

make_venv() {
    python_can 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "Sabrium needs Python 3.11 or later; name one with: make PYTHON=python3.11 ..."
    echo "Creating the virtual environment .venv"
    "$python" -m venv --clear .venv
}

# The install is editable, so only what is compiled or declared, or a module that has moved, calls for another.
install_sabrium() {
    inputs=$({
        pwd
        cat pyproject.toml CMakeLists.txt host/driver/*.* host/driver/include/* host/backends/*simulator.* \
            host/backends/causes.* host/backends/uio* host/backends/spi.c host/backends/spidev*
        grep '^__version__' host/sabrium/__init__.py
        find compiler/sabrium_compiler host/sabrium -name '*.py' | sort
    } | cksum)
    installed=$(cat .venv/sabrium-installed 2>/dev/null || true)
    # The extras stay in the record, so that targets which need different ones do not install in turn.
    extras=""
    for pair in develop:dev soc:soc; do
        case $installed in "${inputs}["*"${pair#*:}"*) true ;; *) needed "${pair%:*}" ;; esac || continue
        extras="${extras:+$extras,}${pair#*:}"
    done
    extra=${extras:+[$extras]}
    if [ "$installed" != "$inputs$extra" ]; then
        echo "Installing Sabrium$extra and its Python dependencies into .venv"
        .venv/bin/python -m pip install --quiet --disable-pip-version-check --editable ".$extra"
        echo "$inputs$extra" >.venv/sabrium-installed
    fi
}

find_missing_packages
[ -z "$missing" ] || install_packages
venv_works || make_venv
install_sabrium
