// Multiplexers in the shape that maps to the fewest LUTs: one for each choice among four.
package Choice;

export oneOfFour, oneOf;

import List :: *;

// The choice that one or two bits of `index` name, from bit `low` up. Written as a tree of pairs or as a `case`, it
// would share parts with its neighbours, and synthesis would keep those parts at up to twice the cost.
function Bit#(n) oneOfFour(List#(Bit#(n)) choices, UInt#(k) index, Integer low);
   function Bit#(n) ifNamed(Integer i);
      Bool isNamed = True;
      for (Integer place = 0; place < log2(length(choices)); place = place + 1)
         isNamed = isNamed && pack(index)[low + place] == fromInteger(mod(div(i, 2 ** place), 2));
      return choices[i] & (isNamed ? '1 : 0);
   endfunction
   return fold(\| , map(ifNamed, upto(0, length(choices) - 1)));
endfunction

// `choices[index]`, for an index that is in range.
function Bit#(n) oneOf(List#(Bit#(n)) choices, UInt#(k) index);
   for (Integer low = 0; length(choices) > 1; low = low + 2) begin
      function Bit#(n) ofGroup(Integer group);
         List#(Bit#(n)) rest = drop(4 * group, choices);
         return oneOfFour(take(min(4, length(rest)), rest), index, low);
      endfunction
      choices = map(ofGroup, upto(0, div(length(choices) - 1, 4)));
   end
   return choices[0];
endfunction

endpackage
