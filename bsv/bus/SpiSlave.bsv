// An SPI slave in mode 0 that turns frames into reads and writes. docs/hardware/spi.md describes a frame.
//
// The pins are sampled with the core's clock, which must be at least four times as fast as SCK. Nothing reaches the
// target before its check has passed, and the end of a frame erases its data.
package SpiSlave;

export SpiSlave(..), mkSpiSlave;

import ConfigReg :: *;

import AxiLite :: *;
import SpiFormat :: *;

(* always_ready, always_enabled *)
interface SpiSlave;
   (* prefix = "" *)
   method Action pins(Bool cs_n, Bool sck, Bit#(1) mosi);
   // Changes two to three cycles after SCK rises. Waiting for it to fall would halve the fastest SCK.
   method Bit#(1) miso;
endinterface

typedef enum {Header, HeaderCheck, Opening, Word, WordCheck, Closing, Over} Phase deriving (Bits, Eq);

// What the target is busy with, in the cycles between two bits.
typedef enum {Idle, Writing, Requesting, Responding} Access deriving (Bits, Eq);

typedef struct {
   Bool selected;
   Bool sck;
   Bit#(1) mosi;
} Pins deriving (Bits);

function UInt#(5) lastBitOf(Phase phase) =
   case (phase)
      Header, Word: 31;
      HeaderCheck, WordCheck: 15;
      default: 7;
   endcase;

function Bit#(16) checkWith(Bit#(16) check, Bit#(1) next) =
   (check << 1) ^ (msb(check) == next ? 0 : spiCheckPolynomial);

function Bool isHeader(Bit#(32) word);
   SpiHeader header = unpackSpiHeader(word);
   return header.format == spiFormat && packSpiHeader(header) == word;
endfunction

module mkSpiSlave#(Target target)(SpiSlave);
   // A reset leaves the slave in a frame that is over, so it cannot take the rest of one for a header.
   Pins atReset = Pins {selected: True, sck: False, mosi: 0};
   Reg#(Pins) unsettled <- mkConfigReg(atReset);
   Reg#(Pins) now <- mkConfigReg(atReset);
   Reg#(Pins) earlier <- mkConfigReg(atReset);
   Reg#(Phase) phase <- mkConfigReg(Over);
   Reg#(Access) access <- mkConfigReg(Idle);
   Reg#(UInt#(5)) position <- mkConfigReg(0);

   Reg#(Bit#(32)) word <- mkConfigRegU;
   Reg#(Bit#(16)) check <- mkConfigRegU;
   Reg#(UInt#(14)) address <- mkConfigRegU;
   Reg#(UInt#(8)) further <- mkConfigRegU;
   Reg#(Bool) writes <- mkConfigRegU;
   Reg#(Bool) stays <- mkConfigRegU;

   Bool sends = !writes && (phase == Word || phase == WordCheck);
   Bool phaseEnds = position == lastBitOf(phase);
   Bool bitArrives = now.selected && now.sck && !earlier.sck && access == Idle;

   function Action stepAddress = action
      if (!stays) address <= address + 1;
   endaction;

   function Action shift(Bit#(1) next) = action
      word <= {word[30:0], next};
      check <= checkWith(check, next);
   endaction;

   function Action enterNextPhase = action
      SpiHeader header = unpackSpiHeader(word);
      case (phase)
         Header: phase <= HeaderCheck;
         HeaderCheck: if (isHeader(word)) begin
            phase <= Opening;
            address <= header.word;
            further <= header.further;
            writes <= header.writes;
            stays <= header.stays;
            if (!header.writes) access <= Requesting;
         end else phase <= Over;
         Opening: phase <= Word;
         Word: begin
            phase <= WordCheck;
            if (!writes && further != 0) access <= Requesting;
         end
         WordCheck: begin
            phase <= further == 0 ? Closing : Word;
            further <= further - 1;
            if (writes) access <= Writing;
         end
         default: phase <= Over;
      endcase
   endaction;

   (* fire_when_enabled, no_implicit_conditions *)
   rule synchronise;
      now <= unsettled;
      earlier <= now;
   endrule

   // Only once, so that a gated clock can rest between frames.
   (* fire_when_enabled, no_implicit_conditions *)
   rule endFrame (!now.selected && earlier.selected);
      phase <= Header;
      access <= Idle;
      position <= 0;
      word <= 0;
      check <= spiCheckStart;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule takeBit (bitArrives);
      Bool checks = phase == HeaderCheck || phase == WordCheck;
      if (phase == Header || phase == Word) shift(sends ? msb(word) : now.mosi);
      // A whole turn restores the check, which goes on over the next word.
      else if (checks) check <= {check[14:0], msb(check)};

      position <= phaseEnds ? 0 : position + 1;
      if (checks && !sends && now.mosi != msb(check)) phase <= Over;
      else if (phaseEnds) enterNextPhase;
   endrule

   (* fire_when_enabled *)
   rule write (now.selected && access == Writing);
      target.write({pack(address), 2'b0}, word, '1);
      stepAddress;
      access <= Idle;
   endrule

   (* fire_when_enabled *)
   rule request (now.selected && access == Requesting);
      target.request({pack(address), 2'b0});
      stepAddress;
      access <= Responding;
   endrule

   (* fire_when_enabled *)
   rule respond (now.selected && access == Responding);
      word <= target.response;
      access <= Idle;
   endrule

   method Action pins(Bool cs_n, Bool sck, Bit#(1) mosi);
      unsettled <= Pins {selected: !cs_n, sck: sck, mosi: mosi};
   endmethod

   method Bit#(1) miso;
      UInt#(3) inByte = ~truncate(position);
      return case (phase)
         Opening, Closing: pack(Taken)[inByte];
         Word: (sends ? msb(word) : 0);
         WordCheck: (sends ? msb(check) : 0);
         Over: pack(Refused)[inByte];
         default: 0;
      endcase;
   endmethod
endmodule

endpackage
