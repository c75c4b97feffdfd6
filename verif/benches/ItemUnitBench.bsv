// The item unit on random instructions, against a reference that reads and writes one bit at a time. The sponge stalls
// at random in every other round; in the rest, each instruction must keep its pace.
package ItemUnitBench;

import ConfigReg :: *;
import StmtFSM :: *;
import Vector :: *;

import ByteMemory :: *;
import Isa :: *;
import ItemUnit :: *;
import Sponge :: *;
import Stimulus :: *;
import StreamOperands :: *;
import Testing :: *;

typedef UInt#(32) Number;
typedef Bit#(2048) Output;

WordAddress outputArea = 1024;
Number overhead = 7;

function Number number(UInt#(n) x) provisos (Add#(n, spare, 32)) = extend(x);
function UInt#(n) narrowed(Number x) provisos (Add#(n, spare, 32)) = truncate(x);
function Number placeOf(Number index, Bool big) = big ? index ^ 7 : index;

(* noinline *)
function Tuple2#(ItemsInstruction, Number) drawn(Number round);
   function Number below(Integer which, Number limit) =
      unpack(truncate(noise(round * 16 + fromInteger(which)))) % limit;
   ItemsInstruction i = unpack(0);
   i.op = unpack(pack(narrowed(1 + round % 7)));
   Bool gathers = i.op == Gather || i.op == GatherReversed;
   Number size = 1 << below(0, 3);
   Number inBits = gathers ? 8 * size : (i.op == SampleTable ? 2 : 1) + below(0, i.op == DecodeRice ? 15 : 32);
   Number outBits = 1 + below(1, 32);
   Number count = i.op == SampleTable ? 64 : (i.op == GatherReversed ? 8 << below(2, 4) : 8 + 8 * below(2, 5));
   Number length = case (i.op)
      Gather: (size + size * below(3, 50));
      SampleTable: (8 + 8 * below(3, 4));
      Filter: below(3, count * inBits / 4);
      default: (count * inBits / 8);
   endcase;
   Number span = 1 << min(min(inBits, outBits), 22);
   i.source = narrowed(below(4, 512) & ~(i.op == SampleTable ? 7 : (gathers ? size - 1 : 0)));
   i.length = narrowed(length);
   i.count = narrowed(count);
   i.inBits = narrowed(inBits);
   i.outBits = narrowed(i.op == SampleBelow ? min(outBits, 23) : outBits);
   i.bigIn = i.op == DecodeRice || (!gathers && below(5, 2) == 1);
   i.bigOut = below(6, 2) == 1;
   i.flag = 2;
   Number constant = case (i.op)
      Gather: below(7, length / size);
      DecodeRice: (below(7, 4) == 0 ? min(20 << inBits, 65536) : 65536);
      default: (span - below(7, span / 2));
   endcase;
   return tuple2(i, constant);
endfunction

module mkItemUnitBench(Empty);
   Maybe#(UInt#(9)) wipeStep <- mkStartingWipe;
   Bit#(64) random <- mkNoise;
   Reg#(Number) round <- mkConfigReg(0);
   Reg#(ItemsInstruction) job <- mkConfigReg(unpack(0));
   Reg#(Number) constant <- mkConfigReg(0);
   // These bits of memory are zero, in big-endian order: the padding after Rice codes.
   Reg#(Tuple2#(Number, Number)) zeroed <- mkConfigReg(tuple2(0, 0));
   Bool stalls = round % 2 == 1;
   Bool squeezes = job.op == SampleBelow || job.op == SampleTable;

   // Some Rice codes have long runs of zeros. Some tables and fields have halves that tie.
   function Word contentOf(Number word, Bool ofSponge);
      Word bits = noise(word + round * 4096 + (ofSponge ? 2048 : 0));
      if (job.op == DecodeRice && round % 3 == 0 && job.inBits < 11) bits = bits & noise(word) | repeated(16'h0200);
      if (job.op == SampleTable && round % 3 == 0) bits = bits & (ofSponge ? noise(word) : repeated(32'h0001_7FFF));
      Word from = tpl_1(zeroed) <= 64 * word ? '1 : '1 >> (tpl_1(zeroed) - 64 * word);
      Word after = tpl_2(zeroed) <= 64 * word ? '1 : '1 >> (tpl_2(zeroed) - 64 * word);
      Vector#(8, Bit#(8)) mask = unpack(from & ~after);
      return bits & ~pack(reverse(mask));
   endfunction

   Reg#(Word) response <- mkConfigReg(0);
   Reg#(Output) written <- mkConfigReg(0);
   Reg#(Bit#(256)) writtenBytes <- mkConfigReg(0);
   Reg#(Number) squeezed <- mkConfigReg(0);
   RWire#(Tuple3#(WordAddress, ByteMask, Word)) writing <- mkRWire;
   PulseWire squeezing <- mkPulseWire;
   PulseWire rewinding <- mkPulseWire;
   ItemUnit unit <- mkItemDatapath(
      interface BytePort;
         method Action request(WordAddress address) = response._write(contentOf(extend(address), False));
         method Word response = response;
         method Action write(WordAddress address, ByteMask mask, Word data) = writing.wset(tuple3(address, mask, data));
      endinterface,
      interface SpongeOutput;
         method Bool ready = !stalls || random[1:0] == 0;
         method Word word = contentOf(squeezed, True);
         method Action next = squeezing.send;
      endinterface, isValid(wipeStep));

   rule record (!isValid(wipeStep));
      squeezed <= rewinding ? 0 : squeezed + (squeezing ? 1 : 0);
      if (rewinding) begin
         written <= 0;
         writtenBytes <= 0;
      end
      else if (writing.wget matches tagged Valid {.address, .mask, .data}) begin
         function Bit#(8) spread(Bit#(1) enabled) = signExtend(enabled);
         Vector#(8, Bit#(1)) enables = unpack(mask);
         Number word = extend(address - outputArea);
         expectTrue("a write is near the output", word < 32);
         written <= written | extend(data & pack(map(spread, enables))) << 64 * word;
         writtenBytes <= writtenBytes | extend(mask) << 8 * word;
      end
   endrule

   Reg#(Number) n <- mkReg(0);
   Reg#(Number) k <- mkReg(0);
   Reg#(Number) entry <- mkReg(0);
   Reg#(Number) cursor <- mkReg(0);
   Reg#(UInt#(33)) field <- mkReg(0);
   Reg#(UInt#(33)) held <- mkReg(0);
   Reg#(Number) value <- mkReg(0);
   Reg#(Output) expected <- mkReg(0);
   Reg#(Bool) fails <- mkReg(False);
   Reg#(Bool) raised <- mkReg(False);
   Reg#(Number) pace <- mkReg(0);
   Reg#(Number) cycles <- mkReg(0);
   Reg#(Number) decoded <- mkReg(0);

   Number first = 8 * number(job.source);
   Number limit = first + 8 * number(job.length);
   Number inBits = number(job.inBits);
   Number outBits = number(job.outBits);
   Number count = number(job.count);
   Number entryBits = inBits > 17 ? 32 : 16;
   Number kept = truncate(field % (1 << outBits));
   function Bool bitAt(Number index, Bool ofSponge, Bool big) =
      contentOf(index / 64, ofSponge)[placeOf(index, big) % 64] == 1;

   function Stmt read(Number from, Number bits, Bool ofSponge, Bool big) = seq
      action field <= 0; k <= 0; endaction
      while (k < bits) action
         if (bitAt(from + k, ofSponge, big)) field <= field | 1 << (big ? bits - 1 - k : k);
         k <= k + 1;
      endaction
   endseq;

   Number index = job.op == Gather ? n * constant % (8 * number(job.length) / inBits)
                                   : unpack(reverseBits(pack(n))) >> (extend(countZerosMSB(pack(count))) + Number'(1));
   Stmt nextItem = seq
      if (job.op == Gather || job.op == GatherReversed) cursor <= first + index * inBits;
      read(cursor, job.op == DecodeRice ? inBits + 1 : inBits, squeezes, job.bigIn);
      action
         Bool isPast = job.op == Filter && cursor + inBits > limit;
         cursor <= cursor + (job.op == DecodeRice ? inBits + 1 : inBits);
         held <= field;
         value <= job.op == SampleTable || isPast ? 0 : (job.op == DecodeRice ? truncate(field) % (1 << inBits) : kept);
         pace <= pace + (job.op == SampleTable ? number(job.length) / 8 : 1);
         if (isPast) fails <= True;
      endaction
      if (job.op == SampleTable) seq
         for (entry <= first; entry < limit; entry <= entry + entryBits) seq
            read(entry, entryBits, False, False);
            if (field < held >> 1) value <= lsb(held) == 1 ? value - 1 : value + 1;
         endseq
      endseq
      if (job.op == DecodeRice) seq
         while (!bitAt(cursor, False, True)) action
            value <= value + (1 << inBits);
            cursor <= cursor + 1;
            if ((value >> inBits) % 8 == 7) pace <= pace + 1;
         endaction
         action
            Bool negative = held >> inBits == 1;
            cursor <= cursor + 1;
            value <= negative ? -value : value;
            if (value >= constant || (negative && value == 0)) fails <= True;
         endaction
      endseq
      if ((job.op != Filter && job.op != SampleBelow) || value < constant) seq
         k <= 0;
         while (k < outBits) action
            Output one = 1 << placeOf(n * outBits + k, job.bigOut);
            if (pack(value)[job.bigOut ? outBits - 1 - k : k] == 1) expected <= expected | one;
            k <= k + 1;
         endaction
         n <= n + 1;
      endseq
   endseq;

   // The input of Rice codes ends a byte too soon, or after padding, which may have a one at its end.
   Action endCodes = action
      Number ending = round / 7 % 8;
      Number bytes = (cursor + 7) / 8 + ending / 2 * (round % 5) - (ending == 0 ? 1 : 0);
      Number zerosEnd = 8 * bytes - (ending >= 6 ? 1 : 0);
      job.length <= narrowed(bytes - number(job.source));
      zeroed <= tuple2(cursor, zerosEnd);
      pace <= pace + 3 + bytes - cursor / 8;
      if (ending == 0 || (ending >= 6 && zerosEnd >= cursor && bitAt(zerosEnd, False, True))) fails <= True;
   endaction;

   mkWatchdog(3000000);
   mkAutoFSM(seq
      await(!isValid(wipeStep));
      for (round <= 0; round < 168; round <= round + 1) seq
         action
            match {.instruction, .value} = drawn(round);
            job <= instruction; constant <= value; zeroed <= tuple2(0, 0);
            n <= 0; expected <= 0; fails <= False; pace <= overhead;
         endaction
         cursor <= squeezes ? 0 : first;
         while (n < count) nextItem;
         if (job.op == DecodeRice) endCodes;
         action
            unit.start(job, StreamOperands {
               source: extend(job.source), target: extend(outputArea) << 3, constant: truncate(constant)});
            rewinding.send; cycles <= 0; raised <= False;
         endaction
         while (unit.busy) action
            cycles <= cycles + 1;
            if (unit.raised == tagged Valid 2) raised <= True;
         endaction
         action
            Bit#(256) bytes = ~('1 << count * outBits / 8);
            Bool unspecified = fails && job.op == DecodeRice;
            // Two words cannot always hold two fields of 33 bits, and padding waits for the last candidate.
            Number allowed = pace + (inBits == 33 || (job.op == Filter && fails) ? 2 : 0);
            if (raised != fails || (writtenBytes & ~bytes) != 0
                || (!unspecified && (written != expected || writtenBytes != bytes))
                || (job.op == SampleTable && squeezed != inBits) || (!(squeezes && stalls) && cycles > allowed))
               fail(fshow(job) + $format(" in round %0d: flag %b for %b, %0d cycles for %0d, %0d squeezed\n%h\n%h",
                                         round, raised, fails, cycles, pace, squeezed, written, expected));
            if (job.op == DecodeRice && !fails) decoded <= decoded + 1;
         endaction
      endseq
      expectTrue("well-formed and malformed codes were both tried", decoded > 4 && decoded < 20);
      pass;
   endseq);
endmodule

endpackage
