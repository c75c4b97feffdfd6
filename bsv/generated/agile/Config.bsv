// Generated from builds.toml and bsv/config/Config.bsv.in by `make rtl`. Do not edit.
//
// What builds.toml says of the agile build. Every build is compiled with a package of this name.
package Config;

import BuildList :: *;

typedef 4 LaneCount;
typedef 2 KeccakRounds;
typedef 24 CoeffBits;
typedef 131072 ByteCount;
typedef 32 ScalarBits;
typedef 63 MessageCapacity;
// 1 or 0, to size what only a feature needs.
typedef 1 WithRings;
typedef 1 WithItems;

Bool singlePortRams = False;
Integer isaVersion = 2;
Bit#(32) features = 'b1111001;

typedef enum {Dilithium = 0, Kem = 1} Modulus deriving (Bits, Eq, FShow);

// Z_q[X] / (X^256 + 1), with a transform of so many layers, whose factors are the powers of `root`.
typedef struct {
   Modulus modulus;
   Integer q;
   Integer root;
   Integer layers;
} Ring;

List#(Ring) configuredRings = lst(
   Ring {modulus: Dilithium, q: 8380417, root: 1753, layers: 8},
   Ring {modulus: Kem, q: 3329, root: 17, layers: 7});

endpackage
