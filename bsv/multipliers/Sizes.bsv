// Moves between widths that depend on type parameters, with no provisos for the caller to carry.
package Sizes;

export Size(..), resize, pieces, joined, shiftIn;

import Vector :: *;

// Hands a module a number that sizes its registers but is not in its interface: `Size#(4) stages = ?;`
typedef struct {} Size#(numeric type n);

// The low bits of x, with zeros above them if it is the narrower.
function Bit#(m) resize(Bit#(n) x);
   Bit#(TAdd#(m, n)) wide = extend(x);
   return truncate(wide);
endfunction

function Vector#(count, Bit#(width)) pieces(Bit#(n) x) = unpack(resize(x));

function Bit#(n) joined(Vector#(count, Bit#(width)) parts) = resize(pack(parts));

// x moves down, and `top` enters above it.
function Bit#(n) shiftIn(Bit#(k) top, Bit#(n) x);
   Bit#(TAdd#(k, n)) both = {top, x};
   return truncateLSB(both);
endfunction

endpackage
