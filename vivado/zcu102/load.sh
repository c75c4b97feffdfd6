#!/bin/sh
# Loads the bitstream and the overlay that lie beside this script, in place of whatever the FPGA holds.
# Run it on the board, as root.
set -eu
cd "$(dirname "$0")"
system=${SABRIUM_UIO_ROOT:-}

fail() {
    echo "error: $*" >&2
    exit 1
}

require() { command -v "$1" >/dev/null 2>&1 || fail "$1 is not on the PATH; $2"; }

# Sets $device.
find_core() {
    for entry in "$system"/sys/class/uio/uio*; do
        device=$system/dev/${entry##*/}
        if grep -qsxE 'sabrium(@.*)?' "$entry/name" && [ -e "$device" ]; then return 0; fi
    done
    return 1
}

[ $# -eq 0 ] || fail "usage: $0"
[ -f sabrium.bit.bin ] || fail "$PWD has no sabrium.bit.bin; run the load.sh among the results of 'make bitstream'"
[ "$(id -u)" -eq 0 ] || fail "loading a bitstream needs root"
require fpgautil "it comes with AMD's Linux images for the board"
require flock "it is in the package util-linux"
if [ ! -f sabrium.dtbo ]; then
    require dtc "it is needed to compile sabrium.dtso, and is in the package device-tree-compiler"
    dtc -@ -I dts -O dtb -o sabrium.dtbo sabrium.dtso
fi

# Taking the core from under a program would hang the processor at that program's next access. The lock is
# kept to the end, since a server with the OpenSSL provider opens the device anew for each operation.
if find_core; then
    exec 9<"$device"
    flock -n 9 || fail "$device is in use; stop the program that has it open"
fi
overlay=device-tree/overlays/full
if [ -d "$system/configfs/$overlay" ] || [ -d "$system/sys/kernel/config/$overlay" ]; then
    fpgautil -R -n full
fi

# This fails or does nothing if the kernel has the driver already, which the search below then judges.
modprobe uio_pdrv_genirq of_id=generic-uio || true
fpgautil -b sabrium.bit.bin -o sabrium.dtbo -f Full -n full || fail "fpgautil could not load the design; see dmesg"

# fpgautil can report success for an overlay that the kernel refused.
for _ in 1 2 3 4 5; do
    if find_core; then
        echo "The core is $device"
        exit 0
    fi
    sleep 1
done
fail "no UIO device named sabrium appeared; see dmesg, and boot with uio_pdrv_genirq.of_id=generic-uio"
