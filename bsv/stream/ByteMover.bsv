// Runs the Bytes instructions. Each moves bytes from memory, the sponge, the message queue or the instruction itself
// to memory, the sponge, a comparison or a scalar. Its timing and its accesses depend on neither their values nor a
// flag.
//
// It works in pieces: the longest run that lies within one word of the source and one word of the target. Three
// stages plan and fetch a piece, turn it to the target's offset, and deliver it.
//
// Scheduling: all methods are always ready, and values come from registers.
package ByteMover;

export ByteMover(..), MoverPorts(..), mkByteMover;

import Vector :: *;

import Assertion :: *;
import ByteMemory :: *;
import ClearedReg :: *;
import Config :: *;
import Fifo :: *;
import Isa :: *;
import Maybes :: *;
import MessageQueue :: *;
import Shift :: *;
import Sponge :: *;
import SpongeUse :: *;
import StreamOperands :: *;

interface ByteMover;
   // `flagIsSet` is the state of the instruction's flag.
   method Action start(BytesInstruction instruction, StreamOperands operands, Bool flagIsSet);
   method Bool busy;
   method Bool hungry;
   method Bool awaitsSponge;
   method Maybe#(Flag) raised;
   method Maybe#(ScalarValue) loaded;
endinterface

typedef struct {
   BytePort memory;
   SpongeInput spongeIn;
   SpongeOutput spongeOut;
   MessageQueue message;
} MoverPorts;

typedef enum {FromMemory, FromSponge, FromMessage, FromValue} Source deriving (Bits, Eq);
typedef enum {ToMemory, ToSponge, ToComparison, ToSelection, ToScalar} Sink deriving (Bits, Eq);
// The tail is what the sponge takes after the body: the suffix, then the padding byte.
typedef enum {Idle, Body, Tail} Phase deriving (Bits, Eq);

typedef struct {
   WordAddress address;
   ByteMask mask;
   WordEnd wordEnd;
   // A comparison or a selection fetches each piece twice, from the source and then from the target.
   Bool secondFetch;
} Delivery deriving (Bits);

function Source sourceOf(BytesOp op) =
   case (op)
      Store: (hasIndexing ? FromValue : FromMemory);
      Squeeze: FromSponge;
      AbsorbMessage: FromMessage;
      Write: FromValue;
      default: FromMemory;
   endcase;

function Sink sinkOf(BytesOp op) =
   case (op)
      Squeeze, Copy, Write: ToMemory;
      Cmov: ToSelection;
      Xor: (hasStrings ? ToSelection : ToSponge);
      Compare: ToComparison;
      Load: (hasIndexing ? ToScalar : ToSponge);
      Store: (hasIndexing ? ToMemory : ToSponge);
      default: ToSponge;
   endcase;

module mkByteMover#(MoverPorts ports, Bool wiping)(ByteMover);
   RWire#(Tuple3#(BytesInstruction, StreamOperands, Bool)) starting <- mkRWire;

   Reg#(Phase) phase <- mkClearedReg(wiping);
   Reg#(Source) source <- mkClearedReg(wiping);
   Reg#(Sink) sink <- mkClearedReg(wiping);
   Reg#(ByteAddress) sourceAddress <- mkClearedReg(wiping);
   Reg#(ByteAddress) targetAddress <- mkClearedReg(wiping);
   Reg#(UInt#(15)) remaining <- mkClearedReg(wiping);
   Reg#(ScalarValue) value <- mkClearedReg(wiping);
   Reg#(UInt#(2)) suffixLength <- mkClearedReg(wiping);
   Reg#(Bool) pads <- mkClearedReg(wiping);
   Reg#(Bool) selectsSource <- mkClearedReg(wiping);
   // The second fetch is XORed onto the first.
   Reg#(Bool) combines <- mkClearedReg(wiping);
   Reg#(Flag) flag <- mkClearedReg(wiping);
   Reg#(Bool) secondFetch <- mkClearedReg(wiping);
   Reg#(Bool) restarts <- mkClearedReg(wiping);
   // These two last from one instruction to the next.
   Reg#(HashFunction) hash <- mkClearedReg(wiping);
   Reg#(ByteOffset) spongeOffset <- mkClearedReg(wiping);

   Reg#(Maybe#(Delivery)) fetched <- mkClearedReg(wiping);
   Reg#(Word) fetchedWord <- mkClearedReg(wiping);
   Reg#(Bool) fetchedFromMemory <- mkClearedReg(wiping);
   Reg#(ByteOffset) rotation <- mkClearedReg(wiping);

   Reg#(Maybe#(Delivery)) turned <- mkClearedReg(wiping);
   Reg#(Word) turnedWord <- mkClearedReg(wiping);

   MessagePiece piece = validValue(ports.message.head);
   Bool working = phase != Idle || isValid(fetched) || isValid(turned);
   Bool stalled = isValid(turned) && sink == ToSponge && !ports.spongeIn.canAbsorb;
   Bool sourceReady =
      case (source)
         FromSponge: ports.spongeOut.ready;
         FromMessage: isValid(ports.message.head);
         default: True;
      endcase;
   Bool stores = isValid(turned) && (sink == ToMemory || (sink == ToSelection && validValue(turned).secondFetch));
   Bool portIsTaken = singlePortRams && source == FromMemory && stores;
   Bool fetches = phase != Idle && sourceReady && !stalled && !portIsTaken;
   Bool loads = hasIndexing && sink == ToScalar;
   Bool fetchesTwice = sink == ToComparison || sink == ToSelection;

   ByteOffset sourceOffset = source == FromSponge ? spongeOffset : offsetOf(sourceAddress);
   ByteOffset targetOffset = sink == ToSponge ? spongeOffset : offsetOf(targetAddress);
   UInt#(4) room = 8 - extend(max(sourceOffset, targetOffset));
   // A message is a row of short bodies, one for each piece in the queue.
   UInt#(15) left = source == FromMessage ? extend(bytesIn(piece) - sourceOffset) : remaining;
   Bool exhausts = left >> 4 == 0 && truncate(left) <= room;
   UInt#(4) size = exhausts ? truncate(left) : room;
   UInt#(4) sourceLimit = extend(sourceOffset) + size;
   UInt#(4) targetLimit = extend(targetOffset) + size;
   Bool endsInput = phase == Tail && exhausts && pads;

   function Word valueWord;
      Vector#(8, Bit#(8)) bytes = unpack(repeated(pack(value)));
      for (Integer i = 0; i < 3; i = i + 1)
         if (phase == Tail && suffixLength == fromInteger(i)) bytes[i] = paddingByte(hash);
      return pack(bytes);
   endfunction

   mkAssertion("the byte mover starts only when it is idle", isValid(starting.wget) && !wiping, !working);

   (* fire_when_enabled, no_implicit_conditions *)
   rule accept (phase == Idle &&& starting.wget matches tagged Valid {.instruction, .operands, .flagIsSet});
      phase <= Body;
      source <= sourceOf(instruction.op);
      sink <= sinkOf(instruction.op);
      sourceAddress <= operands.source;
      targetAddress <= operands.target;
      remaining <= instruction.length;
      UInt#(16) low = truncate(operands.constant);
      value <= hasIndexing && instruction.op == Store ? truncate(operands.constant)
                                                      : unpack(truncate(repeated(pack(low))));
      suffixLength <= instruction.suffix;
      pads <= finishesSponge(instruction.op);
      selectsSource <= instruction.op == Cmov && flagIsSet;
      combines <= instruction.op == Compare || (hasStrings && instruction.op == Xor);
      flag <= instruction.flag;
      if (beginsSponge(instruction.op)) begin
         hash <= instruction.hash;
         spongeOffset <= 0;
      end
   endrule

   // From a register, because it reaches the whole Keccak state.
   (* fire_when_enabled, no_implicit_conditions *)
   rule restartSponge;
      restarts <= starting.wget matches tagged Valid {.instruction, .*, .*} ? beginsSponge(instruction.op) : False;
      if (restarts) ports.spongeIn.restart(hash);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule advance (fetches);
      secondFetch <= fetchesTwice && !secondFetch;
      if (source == FromSponge || sink == ToSponge) spongeOffset <= endsInput ? 0 : spongeOffset + truncate(size);
      if (source == FromSponge && sourceLimit == 8) ports.spongeOut.next;

      if (!fetchesTwice || secondFetch) begin
         sourceAddress <= exhausts ? 0 : sourceAddress + extend(room);
         targetAddress <= targetAddress + extend(room);
         UInt#(2) tailLength = suffixLength + (pads ? 1 : 0);
         remaining <= exhausts ? extend(tailLength) : remaining - extend(room);
         if (exhausts && (source != FromMessage || piece.last)) begin
            phase <= phase == Body && sink == ToSponge && tailLength != 0 ? Tail : Idle;
            source <= FromValue;
         end
      end
   endrule

   (* fire_when_enabled *)
   rule finishPiece (fetches && source == FromMessage && exhausts);
      ports.message.deq;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule fetch (!stalled);
      WordEnd wordEnd = endsInput ? EndOfInput : (targetLimit == 8 ? NextWord : SameWord);
      let delivery = Delivery {address: wordOf(targetAddress), mask: byteMask(targetOffset, targetLimit),
                               wordEnd: wordEnd, secondFetch: secondFetch};
      fetched <= fetches ? tagged Valid delivery : tagged Invalid;
      if (fetches) begin
         rotation <= secondFetch ? 0 : sourceOffset - targetOffset;
         fetchedFromMemory <= source == FromMemory;
         case (source)
            FromMemory: ports.memory.request(wordOf(secondFetch ? targetAddress : sourceAddress));
            FromSponge: fetchedWord <= ports.spongeOut.word;
            FromMessage: fetchedWord <= extend(piece.data);
            FromValue: fetchedWord <= valueWord;
         endcase
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule turn (!stalled);
      turned <= fetched;
      if (fetched matches tagged Valid .delivery &&& !(delivery.secondFetch && selectsSource)) begin
         Word word = rotateDown(8, fetchedFromMemory ? ports.memory.response : fetchedWord, rotation);
         Bool joins = (delivery.secondFetch && combines) || (loads && isValid(turned));
         turnedWord <= masked(word, delivery.mask) ^ (joins ? turnedWord : 0);
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule deliver (!stalled &&& turned matches tagged Valid .delivery);
      if (stores) ports.memory.write(delivery.address, delivery.mask, turnedWord);
      if (sink == ToSponge) ports.spongeIn.absorb(turnedWord, delivery.wordEnd);
   endrule

   method Action start(BytesInstruction instruction, StreamOperands operands, Bool flagIsSet) =
      starting.wset(tuple3(instruction, operands, flagIsSet));
   method Bool busy = working;
   method Bool hungry = phase == Body && source == FromMessage && ports.message.isEmpty;
   method Bool awaitsSponge = stalled || (phase != Idle && source == FromSponge && !sourceReady);
   method Maybe#(Flag) raised;
      Bool compared = sink == ToComparison && isValid(turned) && validValue(turned).secondFetch;
      return compared && turnedWord != 0 ? tagged Valid flag : tagged Invalid;
   endmethod
   // The pieces of a load follow each other without a gap.
   method Maybe#(ScalarValue) loaded =
      validIf(loads && isValid(turned) && !isValid(fetched), unpack(truncate(turnedWord)));
endmodule

endpackage
