// RAMs with one read port and one write port, and no initial contents. In a build with `singlePortRams` the two share
// one port, so only a wipe may use both in a cycle.
//
// Scheduling: all methods are always ready and mutually conflict-free.
package Ram;

export Ram(..), MaskedRam(..), mkRam, mkMaskedRam, mkSinglePortRam;

import ConfigReg :: *;
import RegFile :: *;
import Vector :: *;

import Assertion :: *;
import Config :: *;

// There is one word for every value of `address`.
interface Ram#(type address, type data);
   method Action request(address a);
   // Valid from the cycle after a request until the cycle of the next one.
   method data response;
   method Action write(address a, data d);
endinterface

// Its words are written in parts. A word of several parts that is read as it is written gives its old value. With one
// part, synthesis need not keep to that, so never do it.
interface MaskedRam#(type address, numeric type parts, type data);
   method Action request(address a);
   method data response;
   // Call it in every cycle: an empty mask writes nothing.
   method Action write(address a, Bit#(parts) mask, data d);
endinterface

import "BVI" sabrium_ram =
module mkTemplateRam(MaskedRam#(address, parts, data)) provisos (Bits#(address, addressBits), Bits#(data, dataBits));
   default_clock clock(CLK, (* unused *) CLK_GATE);
   default_reset no_reset;

   parameter ADDRESS_BITS = valueOf(addressBits);
   parameter DATA_BITS = valueOf(dataBits);
   parameter PARTS = valueOf(parts);

   method request(read_address) enable(read_enable);
   method read_data response;
   method write(write_address, write_enable, write_data) enable((* inhigh *) EN_write);

   schedule response CF (response, request, write);
   schedule request CF write;
   schedule request C request;
   schedule write C write;
endmodule

// For Bluesim, which cannot run the template.
module mkSimulatedRam(MaskedRam#(address, parts, data)) provisos (Bits#(address, addressBits), Bits#(data, dataBits));
   RegFile#(Bit#(addressBits), Bit#(dataBits)) words <- mkRegFileFull;
   Reg#(Bit#(dataBits)) fetched <- mkConfigRegU;
   RWire#(address) reading <- mkRWire;
   Wire#(Tuple3#(address, Bit#(parts), data)) writing <- mkBypassWire;

   (* fire_when_enabled, no_implicit_conditions *)
   rule access;
      if (reading.wget matches tagged Valid .a) fetched <= words.sub(pack(a));
      match {.a, .mask, .d} = writing;
      Integer partBits = div(valueOf(dataBits), valueOf(parts));
      Bit#(dataBits) changed = 0;
      for (Integer i = 0; i < valueOf(parts); i = i + 1)
         changed = changed | (mask[i] == 1 ? ~('1 << partBits) << (i * partBits) : 0);
      if (mask != 0) words.upd(pack(a), (words.sub(pack(a)) & ~changed) | (pack(d) & changed));
   endrule

   method Action request(address a) = reading.wset(a);
   method data response = unpack(fetched);
   method Action write(address a, Bit#(parts) mask, data d) = writing._write(tuple3(a, mask, d));
endmodule

interface RamPort#(type address, numeric type parts, type data);
   // Call it in every cycle.
   method Action access(address a, Bool reads, Bit#(parts) mask, data d);
   method data response;
endinterface

import "BVI" sabrium_single_port_ram =
module mkTemplatePort(RamPort#(address, parts, data)) provisos (Bits#(address, addressBits), Bits#(data, dataBits));
   default_clock clock(CLK, (* unused *) CLK_GATE);
   default_reset no_reset;

   parameter ADDRESS_BITS = valueOf(addressBits);
   parameter DATA_BITS = valueOf(dataBits);
   parameter PARTS = valueOf(parts);

   method access(address, read_enable, write_enable, write_data) enable((* inhigh *) EN_access);
   method read_data response;

   schedule response CF (response, access);
   schedule access C access;
endmodule

module mkSimulatedPort(RamPort#(address, parts, data)) provisos (Bits#(address, addressBits), Bits#(data, dataBits));
   MaskedRam#(address, parts, data) ram <- mkSimulatedRam;

   method Action access(address a, Bool reads, Bit#(parts) mask, data d);
      if (reads) ram.request(a);
      ram.write(a, mask, d);
   endmethod
   method response = ram.response;
endmodule

// A wipe reads behind its writes, to leave no secret in the output register. Here that read waits until they are over.
module mkSinglePortRam(MaskedRam#(address, parts, data)) provisos (Bits#(address, addressBits), Bits#(data, dataBits));
   (* hide *)
   RamPort#(address, parts, data) _port <- genVerilog ? mkTemplatePort : mkSimulatedPort;
   Reg#(Bool) owesRead <- mkConfigReg(False);
   RWire#(address) reading <- mkRWire;
   Wire#(Tuple3#(address, Bit#(parts), data)) writing <- mkBypassWire;
   match {.written, .mask, .d} = writing;

   mkAssertion("a RAM with one port is read beside no write but a wipe's",
      isValid(reading.wget) && mask != 0, pack(d) == 0);

   (* fire_when_enabled, no_implicit_conditions *)
   rule share;
      Bool reads = isValid(reading.wget) || owesRead;
      owesRead <= reads && mask != 0;
      _port.access(mask != 0 ? written : fromMaybe(unpack('1), reading.wget), reads && mask == 0, mask, d);
   endrule

   method request = reading.wset;
   method response = _port.response;
   method Action write(address a, Bit#(parts) chosen, data value) = writing._write(tuple3(a, chosen, value));
endmodule

module mkMaskedRam(MaskedRam#(address, parts, data)) provisos (Bits#(address, addressBits), Bits#(data, dataBits));
   (* hide *)
   MaskedRam#(address, parts, data) _ram <-
      singlePortRams ? mkSinglePortRam : genVerilog ? mkTemplateRam : mkSimulatedRam;
   return _ram;
endmodule

module mkRam(Ram#(address, data)) provisos (Bits#(address, addressBits), Bits#(data, dataBits));
   (* hide *)
   MaskedRam#(address, 1, data) _ram <- mkMaskedRam;
   RWire#(Bit#(addressBits)) reading <- mkRWire;
   RWire#(Bit#(addressBits)) writing <- mkRWire;
   RWire#(data) written <- mkRWire;

   mkAssertion("no word of a RAM is read as it is written",
      isValid(reading.wget) && isValid(writing.wget), validValue(reading.wget) != validValue(writing.wget));

   (* fire_when_enabled, no_implicit_conditions *)
   rule store;
      _ram.write(unpack(validValue(writing.wget)), pack(isValid(writing.wget)), validValue(written.wget));
   endrule

   method Action request(address a);
      _ram.request(a);
      reading.wset(pack(a));
   endmethod

   method data response = _ram.response;

   method Action write(address a, data d);
      writing.wset(pack(a));
      written.wset(d);
   endmethod
endmodule

endpackage
