# From the generated Verilog to a ZCU102's sabrium.bit, .bit.bin, .xsa and .hwh. A design that misses timing gets none.
#
#     vivado -mode batch -source bitstream.tcl -tclargs BUILD

source [file join [file dirname [info script]] .. common.tcl]
source [file join $root vivado zcu102 block_design.tcl]
source [file join $root vivado zcu102 wrapper.tcl]

set design system

proc create_board_project {build} {
    set sources [copy_sources $build]
    write_text sources/sabrium_ports.v [wrapper_for $build]

    set board [get_board_parts -quiet -latest_file_version xilinx.com:zcu102:part0:*]
    if {![llength $board]} {
        error "this Vivado does not know the ZCU102; it needs Zynq UltraScale+ MPSoC support and a licence for $::part"
    }
    create_project -force -part $::part sabrium project
    set_property BOARD_PART [lindex $board end] [current_project]
    add_files -norecurse [concat $sources sources/sabrium_ports.v]
    update_compile_order -fileset sources_1
}

proc make_top {design} {
    set diagram [get_files $design.bd]
    # One synthesis run for everything.
    set_property SYNTH_CHECKPOINT_MODE None $diagram
    generate_target all $diagram
    add_files -norecurse [make_wrapper -top -files $diagram]
    set_property TOP ${design}_wrapper [current_fileset]
    update_compile_order -fileset sources_1
}

# Not every Vivado raises an error when a run fails.
proc complete_run {name args} {
    launch_runs $name {*}$args
    wait_on_run $name
    set run [get_runs $name]
    if {[get_property PROGRESS $run] ne "100%"} {
        error "$name failed ([get_property STATUS $run]); see project/sabrium.runs/$name/runme.log"
    }
}

proc write_outputs {design} {
    complete_run impl_1 -to_step write_bitstream
    file copy -force project/sabrium.runs/impl_1/${design}_wrapper.bit sabrium.bit
    file copy -force project/sabrium.gen/sources_1/bd/$design/hw_handoff/$design.hwh sabrium.hwh
    write_hw_platform -fixed -include_bit -force sabrium.xsa
    write_text sabrium.bif "all:\n{\n    \[destination_device = pl\] sabrium.bit\n}\n"
    puts [exec bootgen -arch zynqmp -image sabrium.bif -w on -o sabrium.bit.bin 2>@1]
}

proc write_device_trees {has_master} {
    set folder [file join $::root vivado zcu102]
    set overlay [read_text [file join $folder sabrium.dtso]]
    if {$has_master} {
        append overlay [read_text [file join $folder queue_overlay.dtsi]]
        file copy -force [file join $folder sabrium.dtsi] .
    }
    write_text sabrium.dtso $overlay
}

set build [lindex $argv 0]
create_board_project $build
set has_master [expr {[llength [master_ports $build]] > 0}]
create_block_design $design $has_master
make_top $design

complete_run synth_1
set_property STRATEGY Performance_Explore [get_runs impl_1]
complete_run impl_1

open_run impl_1
write_reports
report_drc -file reports/drc.txt
report_power -file reports/power.txt
require_timing setup
require_timing hold

write_outputs $design
write_device_trees $has_master
