# Stands in for `vivado -mode batch -source SCRIPT -tclargs ...`. Each of Vivado's commands is recorded, as a line of
# tab-separated words, in the file that STAND_IN_LOG names. Any command that is not listed here is an error.
#
# STAND_IN_ANSWERS is a dictionary that overrides these answers.
set answers [dict merge {
    setup 0.25
    hold 0.01
    synth_1 100%
    impl_1 100%
    STATUS "an error"
    CONFIG.FREQ_HZ 199980000
    CONFIG.PSU__CRL_APB__PL0_REF_CTRL__ACT_FREQMHZ 99.990005
    boards xilinx.com:zcu102:part0:3.4
    ip_versions {3.10 3.9}
} $env(STAND_IN_ANSWERS)]

set log [open $env(STAND_IN_LOG) a]
fconfigure $log -buffering line

proc stand_in {names {body {}}} {
    foreach name $names {
        # tclint-disable-next-line command-args
        proc $name {args} "puts \$::log \[join \[linsert \$args 0 $name\] \\t\]; $body"
    }
}

proc answer {name} {
    return [dict get $::answers $name]
}

proc option {words name} {
    return [lindex $words [lsearch -exact $words $name]+1]
}

proc make_file {path} {
    file mkdir [file dirname $path]
    close [open $path w]
}

proc require_files {paths} {
    foreach path $paths {
        if {![file isfile $path]} {
            error "there is no file $path"
        }
    }
}

stand_in {
    apply_bd_automation assign_bd_address connect_bd_intf_net connect_bd_net create_bd_design create_project
    current_fileset current_project exclude_bd_addr_seg open_run save_bd_design set_property synth_design
    update_compile_order validate_bd_design wait_on_run
}
stand_in {
    create_bd_cell get_bd_addr_segs get_bd_addr_spaces get_bd_cells get_bd_intf_pins get_bd_pins get_files get_runs
} {lindex $args end}
stand_in {add_files read_verilog read_xdc} {require_files [lindex $args end]}
stand_in {report_drc report_power report_timing_summary report_utilization} {close [open [option $args -file] w]}
stand_in {write_checkpoint write_hw_platform} {make_file [lindex $args end]}

stand_in get_board_parts {answer boards}
stand_in get_ipdefs {lmap version [answer ip_versions] {string map [list * $version] [lindex $args end]}}
stand_in get_timing_paths {
    set check [string range [lindex $args 0] 1 end]
    expr {[answer $check] eq "" ? "" : $check}
}
stand_in get_property {
    lassign $args property object
    answer [expr {$property in {SLACK PROGRESS} ? $object : $property}]
}
stand_in generate_target {make_file project/sabrium.gen/sources_1/bd/system/hw_handoff/system.hwh}
stand_in make_wrapper {
    make_file system_wrapper.v
    return system_wrapper.v
}
stand_in launch_runs {
    if {"write_bitstream" in $args} {
        make_file project/sabrium.runs/impl_1/system_wrapper.bit
    }
}

if {[option $argv -mode] ne "batch"} {
    error "Vivado would wait for a user"
}
set script [option $argv -source]
set argv [lrange $argv [lsearch -exact $argv -tclargs]+1 end]
source $script
