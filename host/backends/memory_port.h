// Connects a Verilated top's AXI4 master, if it has one, to the simulated memory.
#ifndef SABRIUM_BACKENDS_MEMORY_PORT_H
#define SABRIUM_BACKENDS_MEMORY_PORT_H

#include <cstdlib>
#include <memory>
#include <new>

#include "axi_memory.h"

template <typename Top, typename = void> struct MemoryPort {
    sabrium_memory window() { return {}; }
    void cycle(Top &) {}
};

template <typename Top> struct MemoryPort<Top, decltype(void(std::declval<Top>().m_axi_arvalid))> {
    MemoryPort()
    {
        if (!memory)
            throw std::bad_alloc();
    }

    sabrium_memory window() { return axi_memory_window(memory.get()); }

    void cycle(Top &top)
    {
        const axi_to_memory core = {{top.m_axi_arvalid != 0, top.m_axi_arid, top.m_axi_arlen, top.m_axi_araddr},
                                    {top.m_axi_awvalid != 0, top.m_axi_awid, top.m_axi_awlen, top.m_axi_awaddr},
                                    top.m_axi_wvalid != 0,
                                    top.m_axi_rready != 0,
                                    top.m_axi_wdata};
        axi_from_memory drive = {};
        if (top.RST_N)
            drive = axi_memory_cycle(memory.get(), &core);
        else
            axi_memory_reset(memory.get());
        top.m_axi_arready = drive.arready;
        top.m_axi_awready = drive.awready;
        top.m_axi_wready = drive.wready;
        top.m_axi_rvalid = drive.rvalid;
        top.m_axi_rid = drive.rid;
        top.m_axi_rdata = drive.rdata;
        top.m_axi_rresp = drive.rresp;
        top.m_axi_rlast = drive.rlast;
        top.m_axi_bvalid = drive.bvalid;
        top.m_axi_bid = drive.bid;
        top.m_axi_bresp = drive.bresp;
    }

  private:
    std::unique_ptr<axi_memory, void (*)(void *)> memory{axi_memory_create(), std::free};
};

#endif
