# What both Vivado flows share. They work in the current folder.

set root [file dirname [file dirname [file normalize [info script]]]]
set part xczu9eg-ffvb1156-2-e
set core_mhz 200

proc read_text {path} {
    set channel [open $path]
    set text [read $channel]
    close $channel
    return $text
}

proc write_text {path text} {
    set channel [open $path w]
    puts -nonewline $channel $text
    close $channel
}

# Copies a build's Verilog here, so that the results keep what they were made from. Returns the copies.
proc copy_sources {build} {
    set folder [file join $::root bsv generated]
    set listing [file join $folder $build.f]
    if {![file isfile $listing]} {
        error "there is no build named '$build': $listing does not exist"
    }
    file mkdir sources
    set copies {}
    foreach name [split [string trim [read_text $listing]] \n] {
        set copy [file join sources [file tail $name]]
        file copy -force [file join $folder $name] $copy
        lappend copies $copy
    }
    return $copies
}

proc write_reports {} {
    file mkdir reports
    report_utilization -file reports/utilization.txt
    report_utilization -hierarchical -file reports/utilization_by_unit.txt
    report_timing_summary -max_paths 10 -file reports/timing.txt
}

# Vivado itself only warns about a design that misses timing. The check is setup or hold.
proc require_timing {check} {
    set worst [get_timing_paths -$check -max_paths 1]
    set slack [expr {[llength $worst] ? [get_property SLACK $worst] : ""}]
    if {![string is double -strict $slack]} {
        error "no path has a $check constraint, so timing was not checked; see reports/timing.txt"
    }
    if {$slack < 0} {
        error "timing is not met: the worst $check slack is $slack ns; see reports/timing.txt"
    }
    puts "The worst $check slack is $slack ns."
}
