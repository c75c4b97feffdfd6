# Fits sabrium_ports.v to a build. A macro would not reliably reach a block design's module.

# The direction, range and name of each port of the build's AXI4 master. Only a build with a job queue has any.
proc master_ports {build} {
    set top [read_text [file join $::root bsv generated sabrium_$build.v]]
    set ports {}
    foreach {- direction range name} [regexp -all -inline -line {^ *(input|output) +(\[.*\] )?(m_axi_\w+);} $top] {
        lappend ports $direction [string map {" : " :} $range] $name
    }
    return $ports
}

proc wrapper_for {build} {
    set changes [list sabrium_compact sabrium_$build]
    set ports [master_ports $build]
    if {[llength $ports]} {
        # Without these, Vivado would provide for bursts that are long or narrow, and allow only a few at once.
        set traits "PROTOCOL AXI4, MAX_BURST_LENGTH 16, SUPPORTS_NARROW_BURST 0"
        append traits ", NUM_READ_OUTSTANDING 8, NUM_WRITE_OUTSTANDING 8"
        set declared "output wire irq,\n\n    (* X_INTERFACE_PARAMETER = \"$traits\" *)"
        set connected ".irq(irq),"
        foreach {direction range name} $ports {
            set signal [string toupper [string map {m_axi_ ""} $name]]
            append declared "\n    (* X_INTERFACE_INFO = \"xilinx.com:interface:aximm:1.0 m_axi $signal\" *)"
            append declared "\n    $direction wire $range$name,"
            append connected "\n      .${name}($name),"
        }
        lappend changes "output wire irq," $declared ".irq(irq)," $connected "BUSIF s_axi" "BUSIF s_axi:m_axi"
    }
    return [string map $changes [read_text [file join $::root vivado zcu102 sabrium_ports.v]]]
}
