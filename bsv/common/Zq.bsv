// The integers modulo Dilithium's prime, which size every coefficient of the machine.
package Zq;

export Coeff, q;

// A representative in [0, q).
typedef UInt#(23) Coeff;

Integer q = 2 ** 23 - 2 ** 13 + 1;

endpackage
