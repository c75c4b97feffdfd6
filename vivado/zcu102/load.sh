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

first_line() { head -n 1 "$1" 2>/dev/null || true; }

# Sets $overlays. fpgautil mounts configfs for itself, where it may be the only mount.
find_overlays() {
    overlays=$system/sys/kernel/config/device-tree/overlays
    [ -d "$overlays" ] || overlays=$system/configfs/device-tree/overlays
}

# The kernel does not say which overlay holds the FPGA, and the others may serve the rest of the board. So this takes
# libdfx's and fpgautil's by their names, a design's drivers before the design, and Sabrium's by its file.
remove_fpga_overlays() {
    for overlay in "$overlays"/*_driver_[0-9]* "$overlays"/*_image_[0-9]* "$overlays"/[Ff]ull; do
        [ ! -d "$overlay" ] || rmdir "$overlay"
    done
    for overlay in "$overlays"/*; do
        case /$(first_line "$overlay/path") in */sabrium.dtbo) rmdir "$overlay" ;; esac
    done
}

# The kernel asks for the two files by name, and takes the first of each that it finds.
refuse_other_copies() {
    for folder; do
        for file in sabrium.bit.bin sabrium.dtbo; do
            if [ -n "$folder" ] && [ -e "$system$folder/$file" ] && ! cmp -s "$file" "$system$folder/$file"; then
                fail "the kernel finds $folder/$file in place of this $file; remove it, and try again"
            fi
        done
    done
}

# A job queue writes to the memory that its overlay names, whoever else uses that.
require_reserved_memory() {
    first=0x70000000 size=0x100000
    node=$system/sys/firmware/devicetree/base/reserved-memory/sabrium@${first#0x}
    remedy="add sabrium.dtsi to the device tree that the board boots with, and boot again"
    if [ ! -e "$node/no-map" ] ||
        [ "$(od -An -v -tx1 "$node/reg" | tr -d ' \n')" != "$(printf %016x%016x $first $size)" ]; then
        fail "this design has a job queue, and no memory is reserved for it; $remedy"
    fi
    [ -r "$system/proc/iomem" ] || fail "cannot read /proc/iomem, to check the job queue's memory"
    while IFS=' -' read -r from to _ use; do
        if [ "$use" = "System RAM" ] && [ $((0x$from < first + size && 0x$to >= first)) -eq 1 ]; then
            fail "Linux uses the job queue's memory at $first, so it did not reserve it as it started; $remedy"
        fi
    done <"$system/proc/iomem"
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
if grep -q sabrium_memory sabrium.dtbo; then require_reserved_memory; fi
[ -d "$system/sys/class/fpga_region/region0" ] || fail "the kernel has no FPGA region, so an overlay would load nothing"
# These come before /lib/firmware, where fpgautil puts its copies. libdfx sets the first.
refuse_other_copies "$(first_line "$system/sys/module/firmware_class/parameters/path")" \
    "/lib/firmware/updates/$(uname -r)" /lib/firmware/updates "/lib/firmware/$(uname -r)"

# Taking the core from under a program would hang the processor at that program's next access. The lock is
# kept to the end, since a server with the OpenSSL provider takes it anew for each operation.
if find_core; then
    exec 9<"$device"
    flock -n 9 || fail "$device is in use; stop the program that has it open"
fi
find_overlays
remove_fpga_overlays

# This fails or does nothing if the kernel has the driver already, which the search below then judges.
modprobe uio_pdrv_genirq of_id=generic-uio || true
fpgautil -b sabrium.bit.bin -o sabrium.dtbo -f Full -n full || fail "fpgautil could not load the design; see dmesg"

# fpgautil exits with 0 whatever the kernel did, and an older core's device would still be there. The kernel programs
# the FPGA before it accepts an overlay, and empties the path of one that it refuses.
find_overlays
state=$(first_line "$system/sys/class/fpga_manager/fpga0/state")
if [ "$(first_line "$overlays/full/path")" != sabrium.dtbo ]; then
    [ ! -d "$overlays/full" ] || rmdir "$overlays/full"
    for overlay in "$overlays"/*/; do
        [ ! -d "$overlay" ] || echo "If this overlay holds the FPGA, remove it with rmdir: $overlay" >&2
    done
    fail "the kernel refused the overlay, so this design is not running; see dmesg (the FPGA's state is '$state')"
fi
[ "$state" = operating ] || fail "the FPGA's state is '$state', not 'operating'; see dmesg"
refuse_other_copies /lib/firmware # fpgautil leaves one here only if it could not replace it

for _ in 1 2 3 4 5; do
    if find_core; then
        echo "The core is $device"
        exit 0
    fi
    sleep 1
done
fail "no UIO device named sabrium appeared; see dmesg, and boot with uio_pdrv_genirq.of_id=generic-uio"
