// The queue through which a message of any length enters while the host is locked out of memory.
//
// Scheduling: all methods are always ready, and values come from registers. Call `put` only when there is room, and
// `next` only when `ready`. `drop` and `wipe` win over both.
package MessageQueue;

export MessageQueue(..), MessageWriter(..), MessageReader(..), MessagePiece(..), mkMessageQueue, bytesIn;

import ClearedReg :: *;
import Ram :: *;

// Four bytes or, if it is the last, up to three with their count in the top byte.
typedef struct {
   Bool last;
   Bit#(32) data;
} MessagePiece deriving (Bits, Eq, FShow);

function UInt#(3) bytesIn(MessagePiece piece) = piece.last ? unpack({1'b0, piece.data[25:24]}) : 4;

typedef UInt#(6) Position;

interface MessageWriter;
   method UInt#(6) room;
   method Action put(MessagePiece piece);
endinterface

interface MessageReader;
   method Bool ready;
   method Bool empty;
   method MessagePiece piece;
   method Action next;
endinterface

interface MessageQueue;
   interface MessageWriter writer;
   interface MessageReader reader;
   // Forgets what is queued.
   method Action drop;
   method Action wipe(WipeStep step);
endinterface

module mkMessageQueue(MessageQueue);
   RWire#(MessagePiece) putting <- mkRWire;
   RWire#(Position) wiping <- mkRWire;
   PulseWire taken <- mkPulseWire;
   PulseWire dropping <- mkPulseWire;
   Bool wipes = isValid(wiping.wget);

   Ram#(Position, MessagePiece) pieces <- mkRam;
   Reg#(Position) written <- mkClearedReg(wipes || dropping);
   Reg#(Position) read <- mkClearedReg(wipes || dropping);
   // The RAM's output register is the head of the queue.
   Reg#(Bool) headValid <- mkClearedReg(wipes || dropping);

   (* fire_when_enabled, no_implicit_conditions *)
   rule store;
      if (wiping.wget matches tagged Valid .position) pieces.write(position, unpack(0));
      else if (putting.wget matches tagged Valid .piece) begin
         pieces.write(written, piece);
         written <= written + 1;
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule fetchHead;
      if (wiping.wget matches tagged Valid .position) pieces.request(position ^ 1);
      else if (taken || !headValid) begin
         headValid <= read != written;
         if (read != written) begin
            pieces.request(read);
            read <= read + 1;
         end
      end
   endrule

   interface MessageWriter writer;
      method UInt#(6) room = read - written - 1;
      method Action put(MessagePiece piece) = putting.wset(piece);
   endinterface

   interface MessageReader reader;
      method Bool ready = headValid;
      method Bool empty = !headValid && read == written;
      method MessagePiece piece = pieces.response;
      method Action next = taken.send;
   endinterface

   method Action drop = dropping.send;
   method Action wipe(WipeStep step) = wiping.wset(truncate(step));
endmodule

endpackage
