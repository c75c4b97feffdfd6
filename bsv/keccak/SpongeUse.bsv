// What each instruction asks of the sponge, and the order in which it may be asked.
package SpongeUse;

export SpongeState, SpongePhase;
export beginsSponge, finishesSponge, isRejectionSampler, readsSponge, afterBytes, afterCoefficient, afterItems;

import Isa :: *;

function Bool beginsSponge(BytesOp op) = op == Hash || op == Begin;
function Bool finishesSponge(BytesOp op) = op == Hash || op == Finish;

function Bool isRejectionSampler(CoefficientOp op) = op == SampleUniform || op == SampleEta || op == SampleBall;
function Bool readsSponge(CoefficientInstruction instruction) =
   instruction.sponge || isRejectionSampler(instruction.op);

typedef enum {Closed, Absorbing, Squeezing} SpongePhase deriving (Bits, Eq);

// All zeros is the state in which a program starts.
typedef struct {
   SpongePhase phase;
   // The bytes squeezed so far, modulo 8.
   UInt#(3) offset;
} SpongeState deriving (Bits);

// These give the state after an instruction, or nothing if it is out of order.

function Maybe#(SpongeState) afterBytes(SpongeState state, BytesInstruction instruction);
   BytesOp op = instruction.op;
   SpongeState taking = SpongeState {phase: finishesSponge(op) ? Squeezing : Absorbing, offset: 0};
   SpongeState giving = SpongeState {phase: Squeezing, offset: state.offset + truncate(instruction.length)};
   case (op)
      Hash, Begin: return tagged Valid taking;
      Absorb, AbsorbMessage, Finish: return state.phase == Absorbing ? tagged Valid taking : tagged Invalid;
      Squeeze: return state.phase == Squeezing ? tagged Valid giving : tagged Invalid;
      default: return tagged Valid state;
   endcase
endfunction

// A rejection sampler reads ahead by an amount that differs between builds, so nothing may follow it.
function Maybe#(SpongeState) afterWords(SpongeState state, Bool reads, Bool rejects);
   if (!reads) return tagged Valid state;
   else if (state.phase != Squeezing || state.offset != 0) return tagged Invalid;
   else return tagged Valid SpongeState {phase: rejects ? Closed : Squeezing, offset: 0};
endfunction

function Maybe#(SpongeState) afterCoefficient(SpongeState state, CoefficientInstruction instruction) =
   afterWords(state, readsSponge(instruction), isRejectionSampler(instruction.op));

function Maybe#(SpongeState) afterItems(SpongeState state, ItemsOp op) =
   afterWords(state, op == SampleBelow || op == SampleTable, op == SampleBelow);

endpackage
