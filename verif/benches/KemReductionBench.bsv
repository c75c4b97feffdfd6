// ML-KEM's reduction on every product, and its narrow adder on every pair of coefficients.
package KemReductionBench;

import KemReduction :: *;
import Modular :: *;
import Moduli :: *;
import Multiplier :: *;
import Testing :: *;

(* synthesize *)
module mkKemReductionBench(Empty);
   Reg#(UInt#(24)) n <- mkReg(0);
   UInt#(24) q = fromInteger(kemQ);

   rule check (n < q * q);
      let residue = corrected(Kem, extend(kemRemainder(pack(n), kemFirstFold(pack(n)))));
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
