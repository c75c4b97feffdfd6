// The read half of the master. Each user has one span under way, and gets its words in order.
//
// A user must take a word within a few cycles, since the words of all others wait behind it.
//
// Scheduling: the methods are mutually conflict-free, and values come from registers.
package MemoryReader;

export MemoryReader(..), ReadPort(..), mkMemoryReader;

import ConfigReg :: *;
import Vector :: *;

import AxiMaster :: *;
import Maybes :: *;
import PairFifo :: *;
import Window :: *;

interface ReadPort;
   method Bool isIdle;
   // Guarded by `isIdle`.
   method Action start(Span span);
   method Maybe#(Bit#(64)) word;
   method Action next;
   // For one cycle, before the port is idle again. It then drops the rest of the span.
   method Maybe#(MemoryError) error;
endinterface

interface MemoryReader#(numeric type users);
   interface Vector#(users, ReadPort) ports;
   interface ReadChannels channels;
endinterface

typedef struct {
   AxiId id;
   Bit#(64) data;
   Bool failed;
} Beat deriving (Bits);

// `offered` is a beat with this port's ID. Calling `keep` leaves it there for another cycle.
module mkReadPort#(Requester gate, Maybe#(Beat) offered, Action keep)(ReadPort);
   Reg#(WordCount) left <- mkConfigReg(0);
   Reg#(Bool) broken <- mkConfigReg(False);
   RWire#(Span) started <- mkRWire;
   PulseWire taken <- mkPulseWireOR;

   Beat beat = validValue(offered);
   Bool arrives = isValid(offered) && left != 0;
   Bool delivers = arrives && !beat.failed && !broken;

   (* fire_when_enabled, no_implicit_conditions *)
   rule count;
      if (started.wget matches tagged Valid .span) begin
         left <= span.words;
         broken <= False;
      end
      else if (gate.refused) left <= 0;
      else if (delivers && !taken) keep;
      else if (arrives) begin
         left <= left - 1;
         broken <= !delivers;
      end
   endrule

   method Bool isIdle = left == 0;
   method Action start(Span span) if (left == 0);
      gate.request(span);
      started.wset(span);
   endmethod
   method Maybe#(Bit#(64)) word = validIf(delivers, beat.data);
   method Action next = taken.send;
   method Maybe#(MemoryError) error =
      gate.refused ? tagged Valid Outside : validIf(arrives && beat.failed, ErrorResponse);
endmodule

module mkMemoryReader#(Window window)(MemoryReader#(users));
   Gate#(users) gate <- mkGate(window, False);
   PairFifo#(Beat) beats <- mkPairFifo;
   PulseWire addressTaken <- mkPulseWire;
   RWire#(Beat) arriving <- mkRWire;
   PulseWire kept <- mkPulseWireOR;

   function Maybe#(Beat) beatFor(Integer i) =
      validIf(isValid(beats.head) && validValue(beats.head).id == fromInteger(i), validValue(beats.head));
   function port(i) = mkReadPort(gate.requesters[i], beatFor(i), kept.send);
   Vector#(users, ReadPort) readers <- genWithM(port);

   (* fire_when_enabled *)
   rule finishAddress (addressTaken);
      gate.accepted;
   endrule

   (* fire_when_enabled *)
   rule receive (arriving.wget matches tagged Valid .beat);
      beats.enq(beat);
   endrule

   (* fire_when_enabled *)
   rule finishBeat (!kept);
      beats.deq;
   endrule

   Burst burst = validValue(gate.burst);

   interface ports = readers;

   interface ReadChannels channels;
      method arvalid = isValid(gate.burst);
      method arid = burst.id;
      method araddr = burst.address;
      method arlen = extend(burst.length);
      method arsize = eightBytes;
      method arburst = incrementing;
      method arcache = window.cache;
      method arprot = window.protection;
      method Action readAddress(Bool arready);
         if (arready) addressTaken.send;
      endmethod

      method rready = beats.hasRoom;
      // A port counts its words, and has no need of `rlast`.
      method Action readData(Bool rvalid, AxiId rid, Bit#(64) rdata, Bit#(2) rresp, Bool rlast);
         if (rvalid) arriving.wset(Beat {id: rid, data: rdata, failed: isError(rresp)});
      endmethod
   endinterface
endmodule

endpackage
