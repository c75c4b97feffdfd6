// The queue through which a message of any length enters while the host is locked out of memory.
package MessageQueue;

export MessageQueue, MessageWriter(..), MessagePiece(..), mkMessageWriter, bytesIn;

import ClearedReg :: *;
import Config :: *;
import Fifo :: *;

// Four bytes or, if it is the last, up to three with their count in the top byte.
typedef struct {
   Bool last;
   Bit#(32) data;
} MessagePiece deriving (Bits, Eq, FShow);

function UInt#(3) bytesIn(MessagePiece piece) = piece.last ? unpack({1'b0, piece.data[25:24]}) : 4;

typedef Fifo#(MessageCapacity, MessagePiece) MessageQueue;

// The host's end. It cannot hold the host back, so it is always ready.
interface MessageWriter;
   method Room#(MessageCapacity) room;
   method Action put(MessagePiece piece);
   // A piece has found no room since the last wipe.
   method Bool overflowed;
endinterface

module mkMessageWriter#(MessageQueue queue, Bool wiping)(MessageWriter);
   Reg#(Bool) lost <- mkClearedReg(wiping);

   method room = queue.room;
   method Action put(MessagePiece piece);
      if (queue.room == 0) lost <= True;
      else queue.enq(piece);
   endmethod
   method Bool overflowed = lost;
endmodule

endpackage
