# The ZCU102's processing system, with the core on its bus and its interrupt. sabrium.dtso tells Linux the same.

set core_address 0xA0000000
set core_span 0x10000
set bus_bits 128
# What sabrium.dtsi reserves for a job queue.
set memory_address 0x70000000
set memory_span 0x100000
# The processing system divides 1500 MHz by a whole number, so asking it for 200 MHz gives 187.5. An MMCM makes the
# core's clock from this one instead.
set reference_mhz 100

proc add_ip {name ip} {
    set versions [lsort -dictionary [get_ipdefs -quiet xilinx.com:ip:$ip:*]]
    if {![llength $versions]} {
        error "this Vivado has no $ip; install it with support for Zynq UltraScale+ MPSoC"
    }
    return [create_bd_cell -type ip -vlnv [lindex $versions end] $name]
}

proc configure {cell settings} {
    set properties {}
    dict for {name value} $settings {
        lappend properties CONFIG.$name $value
    }
    set_property -dict $properties $cell
}

proc connect {source args} {
    foreach sink $args {
        connect_bd_net [get_bd_pins $source] [get_bd_pins $sink]
    }
}

proc add_processing_system {} {
    set ps [add_ip ps zynq_ultra_ps_e]
    apply_bd_automation -rule xilinx.com:bd_rule:zynq_ultra_ps_e -config {apply_board_preset 1} $ps
    configure $ps [dict create \
        PSU__USE__M_AXI_GP0 1 \
        PSU__USE__M_AXI_GP1 0 \
        PSU__USE__M_AXI_GP2 0 \
        PSU__MAXIGP0__DATA_WIDTH $::bus_bits \
        PSU__USE__IRQ0 1 \
        PSU__FPGA_PL0_ENABLE 1 \
        PSU__CRL_APB__PL0_REF_CTRL__FREQMHZ $::reference_mhz]
}

proc add_clock_and_reset {} {
    configure [add_ip mmcm clk_wiz] [dict create \
        PRIM_SOURCE No_buffer \
        CLKOUT1_REQUESTED_OUT_FREQ $::core_mhz \
        RESET_TYPE ACTIVE_LOW \
        RESET_PORT resetn]
    add_ip reset proc_sys_reset
    connect ps/pl_clk0 mmcm/clk_in1
    connect ps/pl_resetn0 mmcm/resetn reset/ext_reset_in
    connect mmcm/locked reset/dcm_locked
    connect mmcm/clk_out1 reset/slowest_sync_clk ps/maxihpm0_fpd_aclk
}

proc add_core {} {
    create_bd_cell -type module -reference sabrium_ports core
    configure [add_ip bus smartconnect] {NUM_SI 1 NUM_MI 1}
    connect mmcm/clk_out1 bus/aclk core/aclk
    connect reset/peripheral_aresetn bus/aresetn core/aresetn
    connect core/irq ps/pl_ps_irq0
    connect_bd_intf_net [get_bd_intf_pins ps/M_AXI_HPM0_FPD] [get_bd_intf_pins bus/S00_AXI]
    connect_bd_intf_net [get_bd_intf_pins bus/M00_AXI] [get_bd_intf_pins core/s_axi]
    assign_bd_address -offset $::core_address -range $::core_span \
        -target_address_space [get_bd_addr_spaces ps/Data] [get_bd_addr_segs core/s_axi/reg0]
}

# The port goes to the DDR controller past the caches. Unlike HP0, it shares its way there with no unit of the
# processing system.
proc connect_master {} {
    configure [get_bd_cells ps] [dict create PSU__USE__S_AXI_GP3 1 PSU__SAXIGP3__DATA_WIDTH $::bus_bits]
    configure [add_ip memory_bus smartconnect] {NUM_SI 1 NUM_MI 1}
    connect mmcm/clk_out1 memory_bus/aclk ps/saxihp1_fpd_aclk
    connect reset/peripheral_aresetn memory_bus/aresetn
    connect_bd_intf_net [get_bd_intf_pins core/m_axi] [get_bd_intf_pins memory_bus/S00_AXI]
    connect_bd_intf_net [get_bd_intf_pins memory_bus/M00_AXI] [get_bd_intf_pins ps/S_AXI_HP1_FPD]

    # The SmartConnect refuses every other address, so no setting of the queue's window reaches Linux's own memory.
    set space [get_bd_addr_spaces core/m_axi]
    assign_bd_address -offset $::memory_address -range $::memory_span \
        -target_address_space $space [get_bd_addr_segs ps/SAXIGP3/HP1_DDR_LOW]
    foreach name {HP1_DDR_HIGH HP1_LPS_OCM HP1_PCIE_LOW HP1_QSPI} {
        foreach segment [get_bd_addr_segs -quiet ps/SAXIGP3/$name] {
            exclude_bd_addr_seg -target_address_space $space $segment
        }
    }
}

# Vivado takes the nearest frequency that it can make, and checks timing against that one.
proc require_frequency {what mhz wanted} {
    if {abs($mhz - $wanted) > 0.005 * $wanted} {
        error "$what would run at $mhz MHz, not $wanted MHz"
    }
    puts "[string totitle $what] runs at $mhz MHz."
}

proc create_block_design {name has_master} {
    create_bd_design $name
    add_processing_system
    add_clock_and_reset
    add_core
    if {$has_master} {
        connect_master
    }
    validate_bd_design
    set reference [get_property CONFIG.PSU__CRL_APB__PL0_REF_CTRL__ACT_FREQMHZ [get_bd_cells ps]]
    require_frequency "the reference clock" $reference $::reference_mhz
    require_frequency "the core" [expr {[get_property CONFIG.FREQ_HZ [get_bd_pins mmcm/clk_out1]] / 1e6}] $::core_mhz
    save_bd_design
}
