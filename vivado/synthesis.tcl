# Out-of-context synthesis of the core alone, for its area and an estimate of its timing.
#
#     vivado -mode batch -source synthesis.tcl -tclargs BUILD [PART]

source [file join [file dirname [info script]] common.tcl]

set build [lindex $argv 0]
if {[llength $argv] > 1} {
    set part [lindex $argv 1]
}

read_verilog [copy_sources $build]
write_text clock.xdc [format "create_clock -name core -period %.3f \[get_ports CLK\]\n" [expr {1000.0 / $core_mhz}]]
read_xdc -mode out_of_context clock.xdc
synth_design -mode out_of_context -top sabrium_$build -part $part

write_reports
write_checkpoint -force sabrium.dcp
# Hold slack means nothing before routing.
require_timing setup
