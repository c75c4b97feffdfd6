// ML-KEM's reduction on every product, and its narrow adder on every pair of coefficients.
package KemReductionBench;

import FixedReduction :: *;
import KemReduction :: *;
import Modular :: *;
import Moduli :: *;
import ProgramRing :: *;
import Testing :: *;

(* synthesize *)
module mkKemReductionBench(Empty);
   Reg#(UInt#(24)) n <- mkReg(0);
   UInt#(24) q = fromInteger(kemQ);

   rule check (n < q * q);
      let modulus = ActiveModulus {fixed: Kem, divisor: ?};
      let residue = corrected(modulus, extend(kemRemainder(pack(n), kemFirstFold(pack(n)))));
      if (residue != extend(KemCoeff'(truncate(n % q)))) fail($format("%0d was reduced to %0d", n, residue));

      let x = n / q;
      let y = n % q;
      expectEqual("sum", extend(addOrSubKem(False, truncate(x), truncate(y))), (x + y) % q);
      expectEqual("difference", extend(addOrSubKem(True, truncate(x), truncate(y))), (x + q - y) % q);
      n <= n + 1;
   endrule

   rule finish (n == q * q);
      pass;
   endrule
endmodule

endpackage
