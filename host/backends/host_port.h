// Connects a Verilated top's host port, whichever it has, to its master.
#ifndef SABRIUM_BACKENDS_HOST_PORT_H
#define SABRIUM_BACKENDS_HOST_PORT_H

#include <utility>

#include "axi_master.h"
#include "spi_master.h"

template <typename Top, typename = void> struct HostPort;

template <typename Top> struct HostPort<Top, decltype(void(std::declval<Top>().s_axi_awvalid))> {
    static void rest(Top &top)
    {
        top.s_axi_awprot = top.s_axi_arprot = 0;
        top.s_axi_wstrb = 0xF;
        top.s_axi_bready = top.s_axi_rready = 1;
        drive(top, {});
    }

    static void cycle(Top &top, bus_master *master)
    {
        drive(top, axi_master_cycle(master, {top.s_axi_awready != 0, top.s_axi_wready != 0, top.s_axi_bvalid != 0,
                                             top.s_axi_arready != 0, top.s_axi_rvalid != 0, top.irq != 0,
                                             top.s_axi_rdata}));
    }

  private:
    static void drive(Top &top, const axi_to_core &inputs)
    {
        top.s_axi_awvalid = inputs.awvalid;
        top.s_axi_wvalid = inputs.wvalid;
        top.s_axi_arvalid = inputs.arvalid;
        top.s_axi_awaddr = top.s_axi_araddr = inputs.address;
        top.s_axi_wdata = inputs.wdata;
    }
};

template <typename Top> struct HostPort<Top, decltype(void(std::declval<Top>().spi_sck))> {
    static void rest(Top &top) { drive(top, 0); }

    static void cycle(Top &top, bus_master *master)
    {
        drive(top, bus_master_cycle(master, (top.spi_miso ? SPI_MISO : 0) | (top.irq ? SPI_IRQ : 0)));
    }

  private:
    static void drive(Top &top, uint64_t inputs)
    {
        top.spi_cs_n = !(inputs & SPI_SELECTED);
        top.spi_sck = (inputs & SPI_SCK) != 0;
        top.spi_mosi = (inputs & SPI_MOSI) != 0;
    }
};

#endif
