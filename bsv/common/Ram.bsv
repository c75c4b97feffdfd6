// A RAM with one read port and one write port, and no initial contents.
//
// Scheduling: all methods are always ready and mutually conflict-free. The caller never reads and writes one
// address in one cycle; Bluesim stops with a message if it does.
package Ram;

export Ram(..), mkRam;

import BRAMCore :: *;

// There is one word for every value of `address`.
interface Ram#(type address, type data);
   method Action request(address a);
   // Valid from the cycle after a request until the cycle of the next one.
   method data response;
   method Action write(address a, data d);
endinterface

import "BVI" sabrium_ram =
module mkTemplateRam(Ram#(address, data)) provisos (Bits#(address, addressBits), Bits#(data, dataBits));
   default_clock clock(CLK, (* unused *) CLK_GATE);
   default_reset no_reset;

   parameter ADDRESS_BITS = valueOf(addressBits);
   parameter DATA_BITS = valueOf(dataBits);

   method request(read_address) enable(read_enable);
   method read_data response;
   method write(write_address, write_data) enable(write_enable);

   schedule response CF (response, request, write);
   schedule request CF write;
   schedule request C request;
   schedule write C write;
endmodule

module mkSimulatedRam(Ram#(address, data)) provisos (Bits#(address, addressBits), Bits#(data, dataBits));
   BRAM_DUAL_PORT#(address, data) words <- mkBRAMCore2(2 ** valueOf(addressBits), False);
   RWire#(Bit#(addressBits)) reading <- mkRWire;
   RWire#(Bit#(addressBits)) writing <- mkRWire;

   (* fire_when_enabled, no_implicit_conditions *)
   rule reportCollision (reading.wget matches tagged Valid .a &&& writing.wget == tagged Valid a);
      $display("FAIL: %m reads and writes address %0d in one cycle", a);
      $finish(1);
   endrule

   method Action request(address a);
      words.a.put(False, a, ?);
      reading.wset(pack(a));
   endmethod

   method data response = words.a.read;

   method Action write(address a, data d);
      words.b.put(True, a, d);
      writing.wset(pack(a));
   endmethod
endmodule

module mkRam(Ram#(address, data)) provisos (Bits#(address, addressBits), Bits#(data, dataBits));
   (* hide *)
   Ram#(address, data) _ram <- genVerilog ? mkTemplateRam : mkSimulatedRam;
   return _ram;
endmodule

endpackage
