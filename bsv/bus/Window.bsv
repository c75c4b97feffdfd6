// The part of system memory that the master may touch, and the one gate through which its users reach an address
// channel: it takes their spans in turn, refuses those outside the window, and cuts the others into bursts.
//
// User 0, the dispatcher or the reporter, goes first. Behind all the cores' outputs, completions would come in a bunch,
// and the cores would start and finish together ever after.
//
// Scheduling: the methods are mutually conflict-free, and values come from registers.
package Window;

export Window(..), Span(..), Offset, WordCount, MemoryError(..), Gate(..), Requester(..), mkGate;

import ConfigReg :: *;
import Vector :: *;

import AxiMaster :: *;
import Fifo :: *;

// In 64-bit words from the window's start.
typedef UInt#(29) Offset;
typedef UInt#(12) WordCount;

// It changes only while no span is under way.
typedef struct {
   UInt#(52) page;
   Offset words;
   Bit#(4) cache;
   Bit#(3) protection;
} Window deriving (Bits);

// Of one word or more.
typedef struct {
   Offset offset;
   WordCount words;
} Span deriving (Bits);

typedef enum {Outside, ErrorResponse} MemoryError deriving (Bits, Eq);

interface Requester;
   method Action request(Span span);
   // One of these two holds for one cycle after each request.
   method Bool granted;
   method Bool refused;
endinterface

interface Gate#(numeric type users);
   // A user's bursts have its index as their ID.
   interface Vector#(users, Requester) requesters;
   method Maybe#(Burst) burst;
   method Action accepted;
endinterface

typedef struct {
   AxiId id;
   Span span;
   Bool fits;
} Request deriving (Bits);

// No span is chosen or granted while `held`.
module mkGate#(Window window, Bool held)(Gate#(users));
   if (valueOf(users) > 2 ** valueOf(SizeOf#(AxiId))) errorM("the master has too few IDs for so many users");

   Vector#(users, Fifo#(1, Span)) requests <- replicateM(mkFifo(neverWiped));
   Reg#(AxiId) turn <- mkConfigReg(0);
   Fifo#(1, Request) checked <- mkFifo(neverWiped);
   Reg#(AxiId) id <- mkConfigReg(0);
   Reg#(Offset) offset <- mkConfigReg(0);
   Reg#(WordCount) left <- mkConfigReg(0);
   Fifo#(1, Burst) bursts <- mkFifo(neverWiped);

   function Bool isWaiting(Fifo#(1, Span) request) = !request.isEmpty;
   Request next = validValue(checked.head);
   Bool decides = isValid(checked.head) && left == 0 && !held;

   (* fire_when_enabled *)
   rule check (checked.isEmpty && any(isWaiting, requests) && !held);
      AxiId chosen = isWaiting(requests[0]) ? 0 : turn;
      if (requests[chosen].head matches tagged Valid .span) begin
         UInt#(30) limit = extend(span.offset) + extend(span.words);
         checked.enq(Request {id: chosen, span: span, fits: limit <= extend(window.words)});
         requests[chosen].deq;
      end
      if (chosen == turn) turn <= turn == fromInteger(valueOf(users) - 1) ? 0 : turn + 1;
   endrule

   (* fire_when_enabled *)
   rule decide (decides);
      checked.deq;
      id <= next.id;
      offset <= next.span.offset;
      left <= next.fits ? next.span.words : 0;
   endrule

   // A burst ends where the low bits of the offset wrap. The window starts a page, so none crosses a 4 KB boundary.
   (* fire_when_enabled *)
   rule cut (left != 0);
      BurstLength longest = ~truncate(offset);
      Bool ends = left <= extend(longest);
      UInt#(61) word = (extend(window.page) << 9) + extend(offset);
      bursts.enq(Burst {id: id, address: {pack(word), 3'b0}, length: ends ? truncate(left) - 1 : longest});
      offset <= (offset | extend(BurstLength'(maxBound))) + 1;
      left <= ends ? 0 : left - extend(longest) - 1;
   endrule

   function Requester requester(Integer i) =
      interface Requester;
         method request = requests[i].enq;
         method Bool granted = decides && next.id == fromInteger(i) && next.fits;
         method Bool refused = decides && next.id == fromInteger(i) && !next.fits;
      endinterface;

   interface requesters = genWith(requester);
   method burst = bursts.head;
   method accepted = bursts.deq;
endmodule

endpackage
