// The sponge, at one and at two rounds a cycle, on NIST's example messages: the empty one, and 200 bytes of A3.
package SpongeBench;

import BuildVector :: *;
import StmtFSM :: *;
import Vector :: *;

import Isa :: *;
import Sponge :: *;
import Testing :: *;

// Lengths are in words. `first` and `last` are the output's first and last words.
typedef struct {
   HashFunction hash;
   UInt#(8) absorbed;
   UInt#(8) squeezed;
   Bit#(64) first;
   Bit#(64) last;
} Case;

Vector#(8, Case) cases = vec(
   Case {hash: Sha3_256, absorbed: 0, squeezed: 4, first: 64'h66D71EBFF8C6FFA7, last: 64'h4A43F8804B0AD882},
   Case {hash: Sha3_512, absorbed: 0, squeezed: 8, first: 64'hC59A3AA2CC739FA6, last: 64'h26CD1D2886857501},
   Case {hash: Shake128, absorbed: 0, squeezed: 64, first: 64'h7D828FE8A42B9C7F, last: 64'h6F0B2997BE451AA4},
   Case {hash: Shake256, absorbed: 0, squeezed: 64, first: 64'h138DA80B2BDDB946, last: 64'h2A7FE2578F4A068A},
   Case {hash: Sha3_256, absorbed: 25, squeezed: 4, first: 64'h0703C2C5DE8AF379, last: 64'h8717E39DBDA15FC6},
   Case {hash: Sha3_512, absorbed: 25, squeezed: 8, first: 64'hB1A88420D2FA6DE7, last: 64'h00BAE81C5A54F66D},
   Case {hash: Shake128, absorbed: 25, squeezed: 64, first: 64'h6B9494B5D2B81A13, last: 64'h39643B64119569C0},
   Case {hash: Shake256, absorbed: 25, squeezed: 64, first: 64'h04AA41D10E928ACD, last: 64'hEBBEA09771769D95});

module mkSpongeTest#(Sponge#(rounds) sponge)(Stmt);
   Reg#(UInt#(4)) number <- mkReg(0);
   Reg#(UInt#(8)) word <- mkReg(0);
   Case current = cases[number];

   return seq
      sponge.wipe;
      // Each restart cuts short the permutation that ran ahead of the case before.
      for (number <= 0; number < 8; number <= number + 1) seq
         sponge.in.restart(current.hash);
         for (word <= 0; word <= current.absorbed; word <= word + 1) action
            await(sponge.in.canAbsorb);
            Bool padding = word == current.absorbed;
            sponge.in.absorb(padding ? extend(paddingByte(current.hash)) : 64'hA3A3A3A3A3A3A3A3,
                             padding ? EndOfInput : NextWord);
         endaction
         // The first word and any at the end of a block leave alone, and the others in bursts.
         word <= 1;
         while (word <= current.squeezed) action
            await(sponge.out.ready);
            if (word == 1) expectEqual("first word", sponge.out.word, current.first);
            Bool whole = word != 1 && sponge.bursts.isWhole;
            UInt#(8) taken = whole ? fromInteger(valueOf(rounds)) : 1;
            if (current.squeezed - word < taken)
               expectEqual("last word", sponge.bursts.words[current.squeezed - word], current.last);
            if (word == 1) sponge.out.next;
            else sponge.bursts.next(whole);
            word <= word + taken;
         endaction
      endseq
      sponge.wipe;
      expectEqual("output after a wipe", tuple2(sponge.out.ready, sponge.out.word), tuple2(False, 0));
   endseq;
endmodule

module mkSpongeBench(Empty);
   Sponge#(1) single <- mkSponge;
   Sponge#(2) double <- mkSponge;
   Stmt singleTest <- mkSpongeTest(single);
   Stmt doubleTest <- mkSpongeTest(double);
   mkWatchdog(10000);
   mkAutoFSM(seq singleTest; doubleTest; pass; endseq);
endmodule

endpackage
