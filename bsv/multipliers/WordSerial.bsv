// Arithmetic with constants on long numbers that pass one word a cycle, from the lowest. Words of zeros ahead of the
// numbers give words of zeros, so a register in the stream only delays the result.
//
// Scheduling: `clear` and `next` are not called in one cycle.
package WordSerial;

export WordSerial(..), mkWeightedSum, mkExactDivider, mkStreamStage, wordAt;

import List :: *;
import Vector :: *;

import Algebra :: *;
import Constants :: *;
import Sizes :: *;
import StepCounter :: *;

interface WordSerial#(type in, type out);
   // Prepares for new numbers.
   method Action clear;
   method ActionValue#(out) next(in words);
endinterface

// Room for what one word passes to the next. Synthesis drops the bits that `below` clears.
typedef 16 CarryBits;

function Bit#(CarryBits) below(Integer limit, Bit#(n) x) = resize(x) & fromInteger(2 ** log2(limit) - 1);

// The sum of some numbers, each times its weight.
module mkWeightedSum#(Algebra algebra, Vector#(count, Integer) weights)
                     (WordSerial#(Vector#(count, Bit#(word)), Bit#(word)));
   // -x is ~x + 1, so every term can be added, and the ones make up the first carry.
   List#(Term) allTerms = List::concat(toList(Vector::map(terms(algebra), weights)));
   function Integer size(Term term) = 2 ** term.shift;
   function Bool isNegative(Term term) = term.negative;
   Integer firstCarry = List::foldr(\+ , 0, List::map(size, List::filter(isNegative, allTerms)));
   Integer carryLimit = max(firstCarry + 1, List::foldr(\+ , 0, List::map(size, allTerms)));

   Reg#(Bit#(CarryBits)) carry <- mkRegU;

   method Action clear;
      carry <= fromInteger(firstCarry);
   endmethod

   method ActionValue#(Bit#(word)) next(Vector#(count, Bit#(word)) words);
      Bit#(TAdd#(word, CarryBits)) total = resize(below(carryLimit, carry));
      for (Integer i = 0; i < valueOf(count); i = i + 1)
         for (List#(Term) rest = terms(algebra, weights[i]); !isNull(rest); rest = List::tail(rest)) begin
            let term = List::head(rest);
            total = plus(algebra, total, resize(term.negative ? ~words[i] : words[i]) << term.shift);
         end
      carry <= resize(total >> valueOf(word));
      return resize(total);
   endmethod
endmodule

function Bit#(n) times(Algebra algebra, Integer factor, Bit#(n) x);
   function Bit#(n) withTerm(Term term, Bit#(n) sum) = (term.negative ? minus : plus)(algebra, sum, x << term.shift);
   return List::foldr(withTerm, 0, terms(algebra, factor));
endfunction

// A multiple of an odd divisor, over that divisor. Each word of the quotient is the one whose product with the divisor
// ends in the word that is left of the dividend.
module mkExactDivider#(Algebra algebra, Integer divisor)(WordSerial#(Bit#(word), Bit#(word)));
   // What the quotient so far, times the divisor, has put into the words to come.
   Reg#(Bit#(CarryBits)) carry <- mkRegU;

   method Action clear;
      carry <= 0;
   endmethod

   method ActionValue#(Bit#(word)) next(Bit#(word) dividend);
      let owed = below(divisor, carry);
      let quotient = times(algebra, inverted(algebra, divisor, valueOf(word)), minus(algebra, dividend, resize(owed)));
      Bit#(TAdd#(word, CarryBits)) total = plus(algebra, times(algebra, divisor, resize(quotient)), resize(owed));
      carry <= resize(total >> valueOf(word));
      return quotient;
   endmethod
endmodule

// A register in the stream if `pipelined`, and else a wire.
module mkStreamStage#(Bool pipelined)(WordSerial#(t, t)) provisos (Bits#(t, bits));
   Reg#(t) held <- mkRegU;

   method Action clear;
      held <= unpack(0);
   endmethod

   method ActionValue#(t) next(t words);
      held <= words;
      return pipelined ? held : words;
   endmethod
endmodule

// Zero past the end of x.
function Bit#(word) wordAt(StepIndex index, Bit#(n) x);
   Vector#(TDiv#(n, word), Bit#(word)) words = pieces(x);
   return index < fromInteger(valueOf(TDiv#(n, word))) ? words[index] : 0;
endfunction

endpackage
