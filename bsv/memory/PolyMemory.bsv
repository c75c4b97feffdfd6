// The polynomial slots: eight banks, each with one read port and one write port, shared by the two engines. A build
// with rings has its tables of twiddles beside them.
//
// Scheduling: all methods are always ready and mutually conflict-free. A write is visible to a request in the next
// cycle.
package PolyMemory;

export PolyMemory(..), StreamPorts(..), ArithmeticPorts(..), PolyReadPort(..), PolyWritePort(..), Row, mkPolyMemory;

import ConfigReg :: *;
import Vector :: *;

import Assertion :: *;
import Config :: *;
import Footprint :: *;
import Isa :: *;
import Moduli :: *;
import PolyLayout :: *;
import Ram :: *;
import TwiddleMemory :: *;
import Wipe :: *;

// Reads a row in natural order.
interface PolyReadPort#(numeric type lanes);
   method Action request(Slot slot, Row#(lanes) row);
   // Valid two cycles after its request, and held until the port's next response.
   method Vector#(lanes, Coeff) response;
endinterface

// Writes a row in natural order.
interface PolyWritePort#(numeric type lanes);
   method Action write(Slot slot, Row#(lanes) row, Vector#(lanes, Coeff) data);
endinterface

interface StreamPorts#(numeric type lanes);
   interface Vector#(2, PolyReadPort#(lanes)) read;
   interface PolyWritePort#(lanes) write;
   // Writes a row of a table, in natural order. It does nothing in a build without rings.
   method Action writeTwiddles(TwiddleTable number, Row#(lanes) row, Vector#(lanes, Coeff) factors);
endinterface

// Three read ports and a write port, with data in lane order and a row for each lane.
interface ArithmeticPorts#(numeric type lanes);
   // Each port that is given a slot reads the same rows of it.
   method Action request(Vector#(3, Maybe#(Slot)) slots, Rows#(lanes) rows);
   // Each is valid two cycles after its request, and held until that port's next response.
   method Vector#(3, Vector#(lanes, Coeff)) responses;
   // A lane without data keeps its word.
   method Action write(Slot slot, Rows#(lanes) rows, Vector#(lanes, Maybe#(Coeff)) data);
   interface Vector#(WithRings, TwiddlePort) twiddles;
endinterface

interface PolyMemory#(numeric type lanes);
   interface StreamPorts#(lanes) stream;
   interface ArithmeticPorts#(lanes) arithmetic;
   // Called with every step in turn, it zeroes every word and every data register. It overrides the ports.
   method Action wipe(WipeStep step);
endinterface

// A slot's place within its bank.
typedef UInt#(TLog#(TDiv#(SlotCount, BankCount))) Shelf;

function Shelf shelfOf(Slot slot) = truncate(slot >> valueOf(TLog#(BankCount)));

typedef struct {
   Shelf shelf;
   Row#(lanes) row;
} WordAddress#(numeric type lanes) deriving (Bits);

typedef struct {
   Shelf shelf;
   Rows#(lanes) rows;
} BankAddress#(numeric type lanes) deriving (Bits);

function WordAddress#(lanes) wordAddress(Slot slot, Row#(lanes) row) = WordAddress {shelf: shelfOf(slot), row: row};

function BankAddress#(lanes) inEveryLane(WordAddress#(lanes) a) = BankAddress {shelf: a.shelf, rows: wholeRow(a.row)};

function WordAddress#(lanes) inLane(BankAddress#(lanes) a, Integer lane) =
   WordAddress {shelf: a.shelf, row: rowInLane(a.rows, lane)};

typedef Vector#(lanes, Ram#(WordAddress#(lanes), Coeff)) BankRams#(numeric type lanes);

function t latest(RWire#(t) w) = validValue(w.wget);

function Bool isIn(Integer bank, RWire#(Slot) slot) = isValid(slot.wget) && bankOf(latest(slot)) == fromInteger(bank);

// The register of a read port. It takes the output of the bank that was addressed in the cycle before, with
// neighbouring lanes exchanged if `swaps`. A wipe flushes it from the first bank.
module mkResponse#(Vector#(BankCount, BankRams#(lanes)) banks, RWire#(Slot) slot, Bool swaps,
                   Bool wiping)(Vector#(lanes, Coeff));
   Reg#(Bool) due <- mkConfigRegU;
   Reg#(Bank) source <- mkConfigRegU;
   Vector#(lanes, Reg#(Coeff)) data <- replicateM(mkConfigRegU);

   (* fire_when_enabled, no_implicit_conditions *)
   rule follow;
      due <= wiping || isValid(slot.wget);
      source <= wiping ? 0 : bankOf(latest(slot));
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule capture (due);
      function Coeff inLane(Integer lane);
         function Coeff outputOf(BankRams#(lanes) bank) = bank[lane].response;
         return map(outputOf, banks)[source];
      endfunction
      writeVReg(data, skew(swaps ? 1 : 0, genWith(inLane)));
   endrule

   return readVReg(data);
endmodule

module mkPolyMemory(PolyMemory#(lanes));
   Vector#(BankCount, BankRams#(lanes)) banks <- replicateM(replicateM(mkRam));

   Vector#(2, RWire#(Slot)) streamReadSlot <- replicateM(mkRWire);
   Vector#(2, RWire#(Row#(lanes))) streamReadRow <- replicateM(mkRWire);
   RWire#(Slot) streamWriteSlot <- mkRWire;
   RWire#(Row#(lanes)) streamWriteRow <- mkRWire;
   Vector#(lanes, RWire#(Coeff)) streamWriteData <- replicateM(mkRWire);

   Vector#(3, RWire#(Slot)) arithmeticReadSlot <- replicateM(mkRWire);
   RWire#(Rows#(lanes)) arithmeticReadRows <- mkRWire;
   RWire#(Slot) arithmeticWriteSlot <- mkRWire;
   RWire#(Rows#(lanes)) arithmeticWriteRows <- mkRWire;
   Vector#(lanes, RWire#(Coeff)) arithmeticWriteData <- replicateM(mkRWire);

   RWire#(WipeStep) wipeStep <- mkRWire;
   Bool wiping = isValid(wipeStep.wget);

   Vector#(WithRings, TwiddleMemory#(lanes)) tables <- replicateM(mkTwiddleMemory(wipeStep.wget));
   function TwiddlePort portOf(TwiddleMemory#(lanes) memory) = memory.read;

   // A wipe borrows the stream engine's address paths. It reads the first two words in turn, never the one that it
   // writes, so zeros flush the registers behind the RAMs from its third step on.
   function WordAddress#(lanes) streamRead(Integer port) =
      wordAddress(latest(streamReadSlot[port]), latest(streamReadRow[port]));
   let firstRead = wiping ? sweptBy(~latest(wipeStep) & 1) : streamRead(0);
   let firstWrite = wiping ? sweptBy(latest(wipeStep)) : wordAddress(latest(streamWriteSlot), latest(streamWriteRow));

   function Bool inOneBank(RWire#(Slot) x, RWire#(Slot) y) =
      isValid(x.wget) && isValid(y.wget) && bankOf(latest(x)) == bankOf(latest(y));
   function Bool inTwoSlotsOfABank(RWire#(Slot) x, RWire#(Slot) y) = inOneBank(x, y) && latest(x) != latest(y);
   function Bool crowdsStream(RWire#(Slot) slot) = any(inOneBank(slot), streamReadSlot);
   function Bool crowdsArithmetic(RWire#(Slot) slot) = any(inTwoSlotsOfABank(slot), arithmeticReadSlot);
   mkAssertion("a bank of polynomials is read at one address at a time", !wiping,
      !inOneBank(streamReadSlot[0], streamReadSlot[1])
      && !any(crowdsStream, arithmeticReadSlot) && !any(crowdsArithmetic, arithmeticReadSlot));
   mkAssertion("one engine writes a bank of polynomials at a time", !wiping,
      !inOneBank(streamWriteSlot, arithmeticWriteSlot));

   for (Integer bank = 0; bank < valueOf(BankCount); bank = bank + 1) begin
      Bool firstReads = wiping || isIn(bank, streamReadSlot[0]);
      Bool secondReads = isIn(bank, streamReadSlot[1]);
      Bool streamWrites = isIn(bank, streamWriteSlot);
      Bool arithmeticWrites = isIn(bank, arithmeticWriteSlot);

      (* fire_when_enabled, no_implicit_conditions *)
      rule readBank (firstReads || secondReads || any(isIn(bank), arithmeticReadSlot));
         Slot slot = latest(arithmeticReadSlot[2]);
         for (Integer port = 0; port < 2; port = port + 1)
            if (isIn(bank, arithmeticReadSlot[port])) slot = latest(arithmeticReadSlot[port]);
         let address = firstReads ? inEveryLane(firstRead)
                     : secondReads ? inEveryLane(streamRead(1))
                     : BankAddress {shelf: shelfOf(slot), rows: latest(arithmeticReadRows)};
         for (Integer lane = 0; lane < valueOf(lanes); lane = lane + 1)
            banks[bank][lane].request(inLane(address, lane));
      endrule

      (* fire_when_enabled, no_implicit_conditions *)
      rule writeBank (wiping || streamWrites || arithmeticWrites);
         let address = wiping || streamWrites ? inEveryLane(firstWrite)
                     : BankAddress {shelf: shelfOf(latest(arithmeticWriteSlot)), rows: latest(arithmeticWriteRows)};
         for (Integer lane = 0; lane < valueOf(lanes); lane = lane + 1) begin
            let data = wiping ? 0 : latest(streamWrites ? streamWriteData[lane] : arithmeticWriteData[lane]);
            if (wiping || streamWrites || isValid(arithmeticWriteData[lane].wget))
               banks[bank][lane].write(inLane(address, lane), data);
         end
      endrule
   end

   module mkStreamReadPort#(Integer port)(PolyReadPort#(lanes));
      Reg#(Lane#(lanes)) requestedSkew <- mkConfigRegU;
      Reg#(Lane#(lanes)) responseSkew <- mkConfigRegU;
      // The choice among eight banks leaves room in its last LUT for one bit of the skew.
      Vector#(lanes, Coeff) data <- mkResponse(banks, streamReadSlot[port], (requestedSkew & 1) != 0, wiping);

      (* fire_when_enabled, no_implicit_conditions *)
      rule followSkew;
         if (wiping) requestedSkew <= 0;
         else if (streamReadRow[port].wget matches tagged Valid .row) requestedSkew <= skewOf(row);
         responseSkew <= requestedSkew & ~1;
      endrule

      method Action request(Slot slot, Row#(lanes) row);
         streamReadSlot[port].wset(slot);
         streamReadRow[port].wset(row);
      endmethod

      method response = skew(responseSkew, data);
   endmodule

   Vector#(2, PolyReadPort#(lanes)) streamPorts <- genWithM(mkStreamReadPort);
   Vector#(3, Vector#(lanes, Coeff)) operands = newVector;
   for (Integer port = 0; port < 3; port = port + 1)
      operands[port] <- mkResponse(banks, arithmeticReadSlot[port], False, wiping);

   function Action drive(RWire#(Coeff) w, Coeff value) = w.wset(value);

   interface StreamPorts stream;
      interface read = streamPorts;

      interface PolyWritePort write;
         method Action write(Slot slot, Row#(lanes) row, Vector#(lanes, Coeff) data);
            streamWriteSlot.wset(slot);
            streamWriteRow.wset(row);
            joinActions(zipWith(drive, streamWriteData, skew(skewOf(row), data)));
         endmethod
      endinterface

      method Action writeTwiddles(TwiddleTable number, Row#(lanes) row, Vector#(lanes, Coeff) factors);
         if (hasRings) tables[0].write(number, row, factors);
      endmethod
   endinterface

   interface ArithmeticPorts arithmetic;
      method Action request(Vector#(3, Maybe#(Slot)) slots, Rows#(lanes) rows);
         for (Integer port = 0; port < 3; port = port + 1)
            if (slots[port] matches tagged Valid .slot) arithmeticReadSlot[port].wset(slot);
         arithmeticReadRows.wset(rows);
      endmethod

      method responses = operands;

      method Action write(Slot slot, Rows#(lanes) rows, Vector#(lanes, Maybe#(Coeff)) data);
         arithmeticWriteSlot.wset(slot);
         arithmeticWriteRows.wset(rows);
         for (Integer lane = 0; lane < valueOf(lanes); lane = lane + 1)
            if (data[lane] matches tagged Valid .value) arithmeticWriteData[lane].wset(value);
      endmethod

      interface twiddles = map(portOf, tables);
   endinterface

   method Action wipe(WipeStep step) = wipeStep.wset(step);
endmodule

endpackage
