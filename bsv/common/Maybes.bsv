// What the Prelude lacks for Maybe.
package Maybes;

export validIf;

function Maybe#(t) validIf(Bool valid, t value) = valid ? tagged Valid value : tagged Invalid;

endpackage
