// Streams a job's message from memory into its core.
//
// It asks only for words that the core has room for, so a program that stops reading holds up no other job.
package Feeder;

export Feeder(..), mkFeeder;

import ConfigReg :: *;

import HalfWords :: *;
import Job :: *;
import MemoryReader :: *;
import MessageQueue :: *;
import QueueMap :: *;
import Window :: *;

interface Feeder;
   // The core has all of the message that it can hold, or that there is for now.
   method Bool isPrimed;
   method Bool awaitsHost;
   method Bool hasEnded;
   // A piece has just entered the core.
   method Bool hasFed;
endinterface

typedef enum {Idle, Reading, AwaitingHost, Ended} Phase deriving (Bits, Eq);

// With less room, a request would be more latency than data.
Integer leastRoom = 24;

// It begins the message when `wanted` rises, and abandons it when that falls.
module mkFeeder#(MessageWriter core, ReadPort memory, Job job, Orders orders, Bool wanted)(Feeder);
   Message message = job.descriptor.message;

   Reg#(Phase) phase <- mkConfigReg(Idle);
   HalfWords halves <- mkHalfWords(memory);
   Reg#(Offset) offset <- mkConfigReg(0);
   // Of the part that is being read.
   Reg#(UInt#(32)) bytesLeft <- mkConfigReg(0);
   Reg#(Bool) continues <- mkConfigReg(False);
   Reg#(Bool) fed <- mkConfigReg(False);

   Bool hasRoom = core.room >= fromInteger(leastRoom);
   Bool delivers = wanted && phase == Reading && isValid(halves.half);

   function Action read(UInt#(32) length, Bool more) = action
      offset <= message.offset;
      bytesLeft <= length;
      continues <= more;
      phase <= Reading;
   endaction;

   (* fire_when_enabled, no_implicit_conditions *)
   rule abandon (!wanted);
      halves.next(True);
      phase <= Idle;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule open (wanted && phase == Idle);
      if (job.descriptor.header.hasMessage) read(message.length, job.descriptor.header.messageContinues);
      else phase <= Ended;
   endrule

   (* fire_when_enabled *)
   rule request (wanted && phase == Reading && !delivers && memory.isIdle);
      if (bytesLeft != 0) begin
         WordCount roomWords = extend(core.room >> 1);
         WordCount wordsLeft = bytesLeft >> 8 == 0 ? (extend(UInt#(8)'(truncate(bytesLeft))) + 7) >> 3 : maxBound;
         if (hasRoom) begin
            memory.start(Span {offset: offset, words: min(roomWords, wordsLeft)});
            offset <= offset + extend(roomWords);
         end
      end
      else if (continues) phase <= AwaitingHost;
      else if (core.room != 0) begin
         core.put(MessagePiece {last: True, data: 0});
         phase <= Ended;
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule deliver (delivers);
      Bit#(32) half = validValue(halves.half);
      Bool last = bytesLeft < 4;
      core.put(MessagePiece {last: last, data: last ? {6'b0, pack(bytesLeft)[1:0], half[23:0]} : half});
      halves.next(bytesLeft <= 4);
      bytesLeft <= bytesLeft - 4;
      if (last) phase <= Ended;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule resume (wanted && phase == AwaitingHost &&& orders.feed matches tagged Valid .part &&& part.job == job.number);
      UInt#(16) whole = truncate(message.length);
      read(extend(min(part.length, whole)), part.length >= whole);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule noteFeeding;
      fed <= delivers;
   endrule

   method Bool isPrimed = phase != Idle && memory.isIdle && (phase != Reading || !hasRoom);
   method Bool awaitsHost = phase == AwaitingHost;
   method Bool hasEnded = phase == Ended;
   method Bool hasFed = fed;
endmodule

endpackage
