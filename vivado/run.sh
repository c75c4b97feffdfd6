#!/bin/sh
# Runs one of the two Vivado flows in batch mode. It needs neither bsc nor Python.
#
#     vivado/run.sh bitstream [BUILD]
#     vivado/run.sh synthesis [BUILD [PART]]
#
# The results replace build/vivado/BUILD/FLOW.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd -P)

fail() {
    echo "error: $*" >&2
    exit 1
}

have() { command -v "$1" >/dev/null 2>&1; }

has_input() {
    top=$root/bsv/generated/sabrium_$build.v
    [ -f "$top" ] && while read -r line; do
        case $line in input*" $1;") return 0 ;; esac
    done <"$top"
    return 1
}

case "${1:-} $#" in
"bitstream "[12]) script=zcu102/bitstream.tcl tools="vivado bootgen" ;;
"synthesis "[123]) script=synthesis.tcl tools=vivado ;;
*) fail "usage: $0 bitstream [BUILD], or $0 synthesis [BUILD [PART]]" ;;
esac
flow=$1 build=${2:-compact} part=${3:-}

builds=$(cd "$root/bsv/generated" && for list in *.f; do printf ' %s' "${list%.f}"; done)
known=false
for name in $builds; do [ "$name" != "$build" ] || known=true; done
$known || fail "there is no build named '$build'; choose from$builds"

if [ "$flow" = bitstream ] && has_input spi_sck; then
    fail "the $build build has an SPI port, and the ZCU102's design reaches the core over AXI." \
        "'make synthesis BUILD=$build' synthesises the core alone."
fi
if [ "$flow" = bitstream ] && has_input device_secret; then
    fail "the $build build needs a device secret and entropy, which the ZCU102's design has no source for." \
        "'make synthesis BUILD=$build' synthesises the core alone."
fi

for tool in $tools; do
    have "$tool" || fail "$tool is not on the PATH. Install AMD Vivado 2020.2 or later, and source its settings64.sh." \
        "Without Vivado, 'make area' estimates area and logic depth."
done

# An earlier run's bitstream must not pass for this one's.
output=$root/build/vivado/$build/$flow
rm -rf "$output"
mkdir -p "$output"

# Vivado's projects do not work below a folder with a space in its name.
work=$output
case $output in *[[:space:]]*)
    work=$(mktemp -d)
    trap 'cp -R "$work/." "$output" && rm -rf "$work"' EXIT
    trap 'exit 130' INT TERM
    ;;
esac

cd "$work"
vivado -mode batch -nojournal -notrace -source "$root/vivado/$script" -tclargs "$build" ${part:+"$part"} ||
    fail "the $flow flow failed; its log and reports are in $output"

if [ "$flow" = bitstream ]; then
    cp "$root/vivado/zcu102/load.sh" .
    # Otherwise load.sh compiles it on the board.
    ! have dtc || dtc -@ -I dts -O dtb -o sabrium.dtbo sabrium.dtso
fi
echo "The results are in $output"
