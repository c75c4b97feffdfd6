// The write half of the master. It sends one user's span at a time, and counts each user's responses.
//
// A user must give its words without a long pause, since all others wait for it.
//
// Scheduling: the methods are mutually conflict-free, and values come from registers.
package MemoryWriter;

export MemoryWriter(..), WritePort(..), mkMemoryWriter;

import ConfigReg :: *;
import Vector :: *;

import AxiMaster :: *;
import Maybes :: *;
import PairFifo :: *;
import Window :: *;

interface WritePort;
   // The last span still lacks words.
   method Bool isSending;
   // Guarded by `!isSending`.
   method Action start(Span span);
   // Guarded until the span has the data channel.
   method Action put(Bit#(64) word);
   // Memory has answered all that was sent.
   method Bool isIdle;
   // For one cycle, before the port is idle again.
   method Maybe#(MemoryError) error;
endinterface

interface MemoryWriter#(numeric type users);
   interface Vector#(users, WritePort) ports;
   interface WriteChannels channels;
endinterface

typedef struct {
   Bit#(64) data;
   Bool last;
} Beat deriving (Bits);

typedef struct {
   AxiId id;
   Bool failed;
} Response deriving (Bits);

interface Sender;
   interface WritePort port;
   method Bool hasChannel;
   method Maybe#(Beat) beat;
endinterface

module mkSender#(Requester gate, Bool channelHasRoom, Maybe#(Response) response)(Sender);
   Reg#(WordCount) left <- mkConfigReg(0);
   Reg#(BurstLength) place <- mkConfigReg(0);
   Reg#(Bool) granted <- mkConfigReg(False);
   // Enough for a job that sends all of byte memory in each of its outputs.
   Reg#(UInt#(10)) unanswered <- mkConfigReg(0);
   RWire#(Span) started <- mkRWire;
   RWire#(Bit#(64)) given <- mkRWire;

   Bool gives = isValid(given.wget);
   Bool endsBurst = left == 1 || place == maxBound;
   Bool answered = isValid(response) && unanswered != 0;

   (* fire_when_enabled, no_implicit_conditions *)
   rule count;
      if (started.wget matches tagged Valid .span) begin
         left <= span.words;
         place <= truncate(span.offset);
      end
      else if (gate.refused) left <= 0;
      else if (gives) begin
         left <= left - 1;
         place <= place + 1;
      end
      granted <= gate.granted || (granted && !(gives && left == 1));
      if ((gives && endsBurst) != answered) unanswered <= unanswered + (answered ? maxBound : 1);
   endrule

   interface WritePort port;
      method Bool isSending = left != 0;
      method Action start(Span span) if (left == 0);
         gate.request(span);
         started.wset(span);
      endmethod
      method Action put(Bit#(64) word) if (granted && channelHasRoom) = given.wset(word);
      method Bool isIdle = left == 0 && unanswered == 0;
      method Maybe#(MemoryError) error =
         gate.refused ? tagged Valid Outside : validIf(answered && validValue(response).failed, ErrorResponse);
   endinterface

   method Bool hasChannel = granted;
   method Maybe#(Beat) beat = validIf(gives, Beat {data: validValue(given.wget), last: endsBurst});
endmodule

module mkMemoryWriter#(Window window)(MemoryWriter#(users));
   Wire#(Bool) channelIsTaken <- mkBypassWire;
   Gate#(users) gate <- mkGate(window, channelIsTaken);
   PairFifo#(Beat) beats <- mkPairFifo;
   Reg#(Maybe#(Response)) response <- mkConfigReg(tagged Invalid);
   PulseWire addressTaken <- mkPulseWire;
   PulseWire dataTaken <- mkPulseWire;

   function Maybe#(Response) responseFor(Integer i) =
      validIf(isValid(response) && validValue(response).id == fromInteger(i), validValue(response));
   function sender(i) = mkSender(gate.requesters[i], beats.hasRoom, responseFor(i));
   Vector#(users, Sender) senders <- genWithM(sender);

   function Bool hasChannel(Sender each) = each.hasChannel;
   function Maybe#(Beat) beatOf(Sender each) = each.beat;
   function WritePort portOf(Sender each) = each.port;

   (* fire_when_enabled, no_implicit_conditions *)
   rule watchChannel;
      channelIsTaken <= any(hasChannel, senders);
   endrule

   (* fire_when_enabled *)
   rule send (any(isValid, map(beatOf, senders)));
      Beat beat = unpack(0);
      for (Integer i = 0; i < valueOf(users); i = i + 1)
         if (senders[i].hasChannel) beat = validValue(senders[i].beat);
      beats.enq(beat);
   endrule

   (* fire_when_enabled *)
   rule finishAddress (addressTaken);
      gate.accepted;
   endrule

   (* fire_when_enabled *)
   rule finishBeat (dataTaken);
      beats.deq;
   endrule

   Burst burst = validValue(gate.burst);

   interface ports = map(portOf, senders);

   interface WriteChannels channels;
      method awvalid = isValid(gate.burst);
      method awid = burst.id;
      method awaddr = burst.address;
      method awlen = extend(burst.length);
      method awsize = eightBytes;
      method awburst = incrementing;
      method awcache = window.cache;
      method awprot = window.protection;
      method Action writeAddress(Bool awready);
         if (awready) addressTaken.send;
      endmethod

      method wvalid = isValid(beats.head);
      method wdata = validValue(beats.head).data;
      method wstrb = '1;
      method wlast = validValue(beats.head).last;
      method Action writeData(Bool wready);
         if (wready) dataTaken.send;
      endmethod

      method bready = True;
      method Action writeResponse(Bool bvalid, AxiId bid, Bit#(2) bresp);
         response <= validIf(bvalid, Response {id: bid, failed: isError(bresp)});
      endmethod
   endinterface
endmodule

endpackage
