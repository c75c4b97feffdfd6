// The scalar registers, as the sequencer's instruction reads and writes them. Scalar 0 is always zero.
//
// Scheduling: all methods are always ready, and their values hold for one cycle.
package Scalars;

export Scalars(..), mkScalars;

import Vector :: *;

import ClearedReg :: *;
import Isa :: *;
import StreamOperands :: *;

interface Scalars;
   method Vector#(ScalarCount, ScalarValue) values;
   // The instruction's scalar plus its constant: one adder serves every format.
   method ScalarValue sum;
   // A Scalar instruction's A.
   method ScalarValue left;
   method Bool endsLoop;
   // A `load` has been dispatched, and its scalar is not written yet.
   method Bool awaitsLoad;
   // `result` is what a Scalar instruction writes, if it does.
   method Action retire(Maybe#(ScalarValue) result);
endinterface

function ScalarValue low16(ScalarValue value) = extend(UInt#(16)'(truncate(value)));

module mkScalars#(InstructionWord word, Maybe#(ScalarValue) loaded, Bool clear)(Scalars);
   Vector#(TSub#(ScalarCount, 1), Reg#(ScalarValue)) registers <- replicateM(mkClearedReg(clear));
   Reg#(Bool) loading <- mkClearedReg(clear);
   Reg#(Scalar) loadTarget <- mkClearedReg(clear);
   RWire#(Maybe#(ScalarValue)) retiring <- mkRWire;

   Format format = formatOf(word);
   ControlInstruction control = asControl(word);
   BytesInstruction bytes = asBytes(word);
   ScalarInstruction scalar = asScalar(word);

   Tuple2#(Scalar, ScalarValue) addends =
      hasIndexing && format == Scalar ? tuple2(scalar.right, truncate(scalar.constant))
      : format == Bytes ? tuple2(bytes.scalar, extend(bytes.value))
      : control.op == Loop ? tuple2(control.scalar, maxBound)
      : tuple2(control.base, extend(control.value));
   Vector#(ScalarCount, ScalarValue) current = cons(0, readVReg(registers));
   ScalarValue base = current[tpl_1(addends)];
   ScalarValue total = base + tpl_2(addends);

   Bool awaits = hasIndexing && loading;
   Maybe#(ScalarValue) result = fromMaybe(tagged Invalid, retiring.wget);
   Bool sets = isValid(retiring.wget) && format == Control && (control.op == Set || control.op == Loop);

   (* fire_when_enabled, no_implicit_conditions *)
   rule write;
      // A Scalar instruction has `scalar` where a Control one does.
      Scalar chosen = awaits ? loadTarget : control.scalar;
      ScalarValue value =
         awaits ? validValue(loaded) : (hasIndexing && format == Scalar ? validValue(result) : low16(total));
      for (Integer i = 1; i < valueOf(ScalarCount); i = i + 1)
         if (chosen == fromInteger(i) && (awaits ? isValid(loaded) : sets || isValid(result)))
            registers[i - 1] <= value;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule followLoad;
      loading <= awaits ? !isValid(loaded) : isValid(retiring.wget) && format == Bytes && bytes.op == Load;
      if (!awaits) loadTarget <= bytes.scalar;
   endrule

   method values = current;
   method sum = total;
   method left = current[scalar.left];
   method Bool endsLoop = low16(base) == 1;
   method awaitsLoad = awaits;
   method retire = retiring.wset;
endmodule

endpackage
