// What the parts of the job queue share.
package Job;

export Job(..), JobNumber, Orders(..), Rings(..);
export descriptorSpan, completionSpan, spanOf, flawOf, codeFor, earlier;

import Vector :: *;

import Config :: *;
import Isa :: *;
import QueueMap :: *;
import Window :: *;

typedef UInt#(16) JobNumber;

typedef struct {
   JobNumber number;
   Descriptor descriptor;
   // Why it cannot run.
   Maybe#(JobCode) trouble;
} Job deriving (Bits);

// What the host has asked for. All of it comes from registers.
typedef struct {
   // Jobs may begin and be reported. Once this falls, all that are under way are cancelled.
   Bool serving;
   // The others last one cycle. This one comes as the queue takes the cores, and as it gives them back.
   Bool wipeAll;
   Bool forgetKeys;
   Maybe#(JobNumber) cancel;
   Maybe#(QueueFeedRegister) feed;
} Orders;

typedef struct {
   // One less than the entries of a ring.
   JobNumber mask;
   JobNumber submitted;
   JobNumber collected;
   // The queue starts, so all counts become `submitted`.
   Bool restart;
} Rings;

function Span entrySpan(Offset ring, Rings rings, JobNumber number, Integer words) =
   Span {offset: ring + extend(number & rings.mask) * fromInteger(words), words: fromInteger(words)};

function Span descriptorSpan(Rings rings, JobNumber number) = entrySpan(0, rings, number, valueOf(DescriptorWords));

function Span completionSpan(Rings rings, JobNumber number) =
   entrySpan(extend(rings.mask + 1) * fromInteger(valueOf(DescriptorWords)), rings, number, valueOf(CompletionWords));

function Span spanOf(Transfer transfer) = Span {offset: transfer.offset, words: transfer.words};

function Bool endsWithin(UInt#(13) start, UInt#(13) length, Integer limit) = start + length <= fromInteger(limit);

function Bool fitsByteMemory(Transfer transfer) =
   endsWithin(extend(transfer.address), extend(transfer.words), div(valueOf(ByteCount), 8));

function Bool isWellFormed(Descriptor job);
   function Bool sparesKey(Transfer transfer) = transfer.words == 0 || extend(transfer.address) >= job.key.words;
   UInt#(32) partLength = job.message.length;
   Bool canContinue = job.header.hasMessage && partLength != 0 && partLength % 8 == 0 && partLength >> 16 == 0;

   return job.code.length != 0 && endsWithin(extend(job.code.entry), extend(job.code.length), valueOf(ProgramLength))
      && all(fitsByteMemory, cons(job.key, append(job.inputs, job.outputs)))
      && job.key.address == 0 && (job.key.words == 0) == (job.keyTag == 0) && all(sparesKey, job.inputs)
      && (job.header.hasMessage || partLength == 0) && (!job.header.messageContinues || canContinue);
endfunction

// The window is not checked here, but for every span at the bus.
function Maybe#(JobCode) flawOf(Vector#(DescriptorWords, Bit#(64)) words);
   Descriptor job = unpackDescriptor(words);
   if (job.header.format != queueFormat) return tagged Valid OtherFormat;
   else if (packDescriptor(job) != words || !isWellFormed(job)) return tagged Valid Malformed;
   else if (job.header.cancelled) return tagged Valid Cancelled;
   else return tagged Invalid;
endfunction

function Maybe#(JobCode) codeFor(JobCode errorResponse, Maybe#(MemoryError) error) =
   case (error) matches
      tagged Valid Outside: tagged Valid OutsideWindow;
      tagged Valid ErrorResponse: tagged Valid errorResponse;
      tagged Invalid: tagged Invalid;
   endcase;

// A job ends with the code of its first trouble.
function Maybe#(JobCode) earlier(Maybe#(JobCode) first, Maybe#(JobCode) second) = isValid(first) ? first : second;

endpackage
