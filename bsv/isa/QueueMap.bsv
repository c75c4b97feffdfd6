// Generated from host/registers/queue.rdl by `make generate`. Do not edit.
package QueueMap;

import Vector :: *;

UInt#(16) queueFormat = 1;
Bit#(32) queueSetupAtReset = 'h220;

Bit#(16) queueVersionAddress = 16'h0100;
Bit#(16) queueCommandAddress = 16'h0104;
Bit#(16) queueStatusAddress = 16'h0108;
Bit#(16) queueBaseLowAddress = 16'h0110;
Bit#(16) queueBaseHighAddress = 16'h0114;
Bit#(16) queueSizeAddress = 16'h0118;
Bit#(16) queueSetupAddress = 16'h011C;
Bit#(16) queueSubmittedAddress = 16'h0120;
Bit#(16) queueTakenAddress = 16'h0124;
Bit#(16) queueCollectedAddress = 16'h0128;
Bit#(16) queueCancelAddress = 16'h012C;
Bit#(16) queueFeedAddress = 16'h0130;
Bit#(16) queueHungryAddress = 16'h0134;
Bit#(16) queueUnwrittenAddress = 16'h0138;

typedef enum {
    StartQueue = 1,
    ForgetKeys = 2
} QueueOrder deriving (Bits, Eq, FShow);

typedef enum {
    Passed = 1,
    Refused = 2,
    Faulted = 3,
    TimedOut = 4,
    Starved = 5,
    Cancelled = 6,
    OtherFormat = 7,
    Malformed = 8,
    OutsideWindow = 9,
    ReadFailed = 10,
    WriteFailed = 11
} JobCode deriving (Bits, Eq, FShow);

typedef struct {
    UInt#(16) format;
    UInt#(8) cores;
} QueueVersionRegister deriving (Bits, Eq, FShow);

function Bit#(32) packQueueVersionRegister(QueueVersionRegister value);
    Bit#(32) word = 0;
    word[15:0] = pack(value.format);
    word[23:16] = pack(value.cores);
    return word;
endfunction

function QueueVersionRegister unpackQueueVersionRegister(Bit#(32) word);
    QueueVersionRegister value = ?;
    value.format = unpack(truncate(word >> 0));
    value.cores = unpack(truncate(word >> 16));
    return value;
endfunction

typedef struct {
    UInt#(16) completed;
    Bool active;
    Bool busy;
    Bool unwritten;
    Bool hungry;
} QueueStatusRegister deriving (Bits, Eq, FShow);

function Bit#(32) packQueueStatusRegister(QueueStatusRegister value);
    Bit#(32) word = 0;
    word[15:0] = pack(value.completed);
    word[16:16] = pack(value.active);
    word[17:17] = pack(value.busy);
    word[18:18] = pack(value.unwritten);
    word[19:19] = pack(value.hungry);
    return word;
endfunction

function QueueStatusRegister unpackQueueStatusRegister(Bit#(32) word);
    QueueStatusRegister value = ?;
    value.completed = unpack(truncate(word >> 0));
    value.active = unpack(truncate(word >> 16));
    value.busy = unpack(truncate(word >> 17));
    value.unwritten = unpack(truncate(word >> 18));
    value.hungry = unpack(truncate(word >> 19));
    return value;
endfunction

typedef struct {
    UInt#(4) ringOrder;
    UInt#(4) cache;
    UInt#(3) protection;
    Bool interrupts;
} QueueSetupRegister deriving (Bits, Eq, FShow);

function Bit#(32) packQueueSetupRegister(QueueSetupRegister value);
    Bit#(32) word = 0;
    word[3:0] = pack(value.ringOrder);
    word[7:4] = pack(value.cache);
    word[10:8] = pack(value.protection);
    word[16:16] = pack(value.interrupts);
    return word;
endfunction

function QueueSetupRegister unpackQueueSetupRegister(Bit#(32) word);
    QueueSetupRegister value = ?;
    value.ringOrder = unpack(truncate(word >> 0));
    value.cache = unpack(truncate(word >> 4));
    value.protection = unpack(truncate(word >> 8));
    value.interrupts = unpack(truncate(word >> 16));
    return value;
endfunction

typedef struct {
    UInt#(16) job;
    UInt#(16) length;
} QueueFeedRegister deriving (Bits, Eq, FShow);

function Bit#(32) packQueueFeedRegister(QueueFeedRegister value);
    Bit#(32) word = 0;
    word[15:0] = pack(value.job);
    word[31:16] = pack(value.length);
    return word;
endfunction

function QueueFeedRegister unpackQueueFeedRegister(Bit#(32) word);
    QueueFeedRegister value = ?;
    value.job = unpack(truncate(word >> 0));
    value.length = unpack(truncate(word >> 16));
    return value;
endfunction

typedef struct {
    UInt#(16) job;
    Bool valid;
} QueueHungryRegister deriving (Bits, Eq, FShow);

function Bit#(32) packQueueHungryRegister(QueueHungryRegister value);
    Bit#(32) word = 0;
    word[15:0] = pack(value.job);
    word[16:16] = pack(value.valid);
    return word;
endfunction

function QueueHungryRegister unpackQueueHungryRegister(Bit#(32) word);
    QueueHungryRegister value = ?;
    value.job = unpack(truncate(word >> 0));
    value.valid = unpack(truncate(word >> 16));
    return value;
endfunction

typedef struct {
    UInt#(16) job;
    Bool valid;
} QueueUnwrittenRegister deriving (Bits, Eq, FShow);

function Bit#(32) packQueueUnwrittenRegister(QueueUnwrittenRegister value);
    Bit#(32) word = 0;
    word[15:0] = pack(value.job);
    word[16:16] = pack(value.valid);
    return word;
endfunction

function QueueUnwrittenRegister unpackQueueUnwrittenRegister(Bit#(32) word);
    QueueUnwrittenRegister value = ?;
    value.job = unpack(truncate(word >> 0));
    value.valid = unpack(truncate(word >> 16));
    return value;
endfunction

typedef struct {
    UInt#(16) format;
    Bool cancelled;
    Bool singleIssue;
    Bool hasMessage;
    Bool messageContinues;
} Header deriving (Bits, Eq, FShow);

function Bit#(64) packHeader(Header value);
    Bit#(64) word = 0;
    word[15:0] = pack(value.format);
    word[16:16] = pack(value.cancelled);
    word[17:17] = pack(value.singleIssue);
    word[18:18] = pack(value.hasMessage);
    word[19:19] = pack(value.messageContinues);
    return word;
endfunction

function Header unpackHeader(Bit#(64) word);
    Header value = ?;
    value.format = unpack(truncate(word >> 0));
    value.cancelled = unpack(truncate(word >> 16));
    value.singleIssue = unpack(truncate(word >> 17));
    value.hasMessage = unpack(truncate(word >> 18));
    value.messageContinues = unpack(truncate(word >> 19));
    return value;
endfunction

typedef struct {
    UInt#(32) cycles;
    UInt#(32) timeout;
} Limits deriving (Bits, Eq, FShow);

function Bit#(64) packLimits(Limits value);
    Bit#(64) word = 0;
    word[31:0] = pack(value.cycles);
    word[63:32] = pack(value.timeout);
    return word;
endfunction

function Limits unpackLimits(Bit#(64) word);
    Limits value = ?;
    value.cycles = unpack(truncate(word >> 0));
    value.timeout = unpack(truncate(word >> 32));
    return value;
endfunction

typedef struct {
    UInt#(29) offset;
    UInt#(10) entry;
    UInt#(11) length;
} Code deriving (Bits, Eq, FShow);

function Bit#(64) packCode(Code value);
    Bit#(64) word = 0;
    word[31:3] = pack(value.offset);
    word[41:32] = pack(value.entry);
    word[58:48] = pack(value.length);
    return word;
endfunction

function Code unpackCode(Bit#(64) word);
    Code value = ?;
    value.offset = unpack(truncate(word >> 3));
    value.entry = unpack(truncate(word >> 32));
    value.length = unpack(truncate(word >> 48));
    return value;
endfunction

typedef struct {
    UInt#(29) offset;
    UInt#(32) length;
} Message deriving (Bits, Eq, FShow);

function Bit#(64) packMessage(Message value);
    Bit#(64) word = 0;
    word[31:3] = pack(value.offset);
    word[63:32] = pack(value.length);
    return word;
endfunction

function Message unpackMessage(Bit#(64) word);
    Message value = ?;
    value.offset = unpack(truncate(word >> 3));
    value.length = unpack(truncate(word >> 32));
    return value;
endfunction

typedef struct {
    UInt#(29) offset;
    UInt#(11) address;
    UInt#(12) words;
} Transfer deriving (Bits, Eq, FShow);

function Bit#(64) packTransfer(Transfer value);
    Bit#(64) word = 0;
    word[31:3] = pack(value.offset);
    word[45:35] = pack(value.address);
    word[59:48] = pack(value.words);
    return word;
endfunction

function Transfer unpackTransfer(Bit#(64) word);
    Transfer value = ?;
    value.offset = unpack(truncate(word >> 3));
    value.address = unpack(truncate(word >> 35));
    value.words = unpack(truncate(word >> 48));
    return value;
endfunction

typedef 16 DescriptorWords;

typedef struct {
    Header header;
    Limits limits;
    Code code;
    Bit#(64) codeTag;
    Message message;
    Transfer key;
    Bit#(64) keyTag;
    Vector#(4, Transfer) inputs;
    Vector#(4, Transfer) outputs;
} Descriptor deriving (Bits, Eq, FShow);

function Vector#(DescriptorWords, Bit#(64)) packDescriptor(Descriptor value);
    Vector#(DescriptorWords, Bit#(64)) words = replicate(0);
    words[0] = packHeader(value.header);
    words[1] = packLimits(value.limits);
    words[2] = packCode(value.code);
    words[3] = pack(value.codeTag);
    words[4] = packMessage(value.message);
    words[5] = packTransfer(value.key);
    words[6] = pack(value.keyTag);
    words[8] = packTransfer(value.inputs[0]);
    words[9] = packTransfer(value.inputs[1]);
    words[10] = packTransfer(value.inputs[2]);
    words[11] = packTransfer(value.inputs[3]);
    words[12] = packTransfer(value.outputs[0]);
    words[13] = packTransfer(value.outputs[1]);
    words[14] = packTransfer(value.outputs[2]);
    words[15] = packTransfer(value.outputs[3]);
    return words;
endfunction

function Descriptor unpackDescriptor(Vector#(DescriptorWords, Bit#(64)) words);
    Descriptor value = ?;
    value.header = unpackHeader(words[0]);
    value.limits = unpackLimits(words[1]);
    value.code = unpackCode(words[2]);
    value.codeTag = unpack(words[3]);
    value.message = unpackMessage(words[4]);
    value.key = unpackTransfer(words[5]);
    value.keyTag = unpack(words[6]);
    value.inputs[0] = unpackTransfer(words[8]);
    value.inputs[1] = unpackTransfer(words[9]);
    value.inputs[2] = unpackTransfer(words[10]);
    value.inputs[3] = unpackTransfer(words[11]);
    value.outputs[0] = unpackTransfer(words[12]);
    value.outputs[1] = unpackTransfer(words[13]);
    value.outputs[2] = unpackTransfer(words[14]);
    value.outputs[3] = unpackTransfer(words[15]);
    return value;
endfunction

typedef struct {
    UInt#(16) job;
    JobCode code;
    UInt#(8) reason;
    UInt#(8) fault;
    UInt#(8) core;
    UInt#(10) faultAddress;
} Outcome deriving (Bits, Eq, FShow);

function Bit#(64) packOutcome(Outcome value);
    Bit#(64) word = 0;
    word[15:0] = pack(value.job);
    word[23:16] = Bit#(8)'(zeroExtend(pack(value.code)));
    word[31:24] = pack(value.reason);
    word[39:32] = pack(value.fault);
    word[47:40] = pack(value.core);
    word[57:48] = pack(value.faultAddress);
    return word;
endfunction

function Outcome unpackOutcome(Bit#(64) word);
    Outcome value = ?;
    value.job = unpack(truncate(word >> 0));
    value.code = unpack(truncate(word >> 16));
    value.reason = unpack(truncate(word >> 24));
    value.fault = unpack(truncate(word >> 32));
    value.core = unpack(truncate(word >> 40));
    value.faultAddress = unpack(truncate(word >> 48));
    return value;
endfunction

typedef struct {
    UInt#(32) cycles;
    UInt#(32) attempts;
} Effort deriving (Bits, Eq, FShow);

function Bit#(64) packEffort(Effort value);
    Bit#(64) word = 0;
    word[31:0] = pack(value.cycles);
    word[63:32] = pack(value.attempts);
    return word;
endfunction

function Effort unpackEffort(Bit#(64) word);
    Effort value = ?;
    value.cycles = unpack(truncate(word >> 0));
    value.attempts = unpack(truncate(word >> 32));
    return value;
endfunction

typedef struct {
    UInt#(32) stream;
    UInt#(32) arithmetic;
} Busy deriving (Bits, Eq, FShow);

function Bit#(64) packBusy(Busy value);
    Bit#(64) word = 0;
    word[31:0] = pack(value.stream);
    word[63:32] = pack(value.arithmetic);
    return word;
endfunction

function Busy unpackBusy(Bit#(64) word);
    Busy value = ?;
    value.stream = unpack(truncate(word >> 0));
    value.arithmetic = unpack(truncate(word >> 32));
    return value;
endfunction

typedef struct {
    UInt#(32) stalls;
    UInt#(32) message;
} Waits deriving (Bits, Eq, FShow);

function Bit#(64) packWaits(Waits value);
    Bit#(64) word = 0;
    word[31:0] = pack(value.stalls);
    word[63:32] = pack(value.message);
    return word;
endfunction

function Waits unpackWaits(Bit#(64) word);
    Waits value = ?;
    value.stalls = unpack(truncate(word >> 0));
    value.message = unpack(truncate(word >> 32));
    return value;
endfunction

typedef 4 CompletionWords;

typedef struct {
    Outcome outcome;
    Effort effort;
    Busy busy;
    Waits waits;
} Completion deriving (Bits, Eq, FShow);

function Vector#(CompletionWords, Bit#(64)) packCompletion(Completion value);
    Vector#(CompletionWords, Bit#(64)) words = replicate(0);
    words[0] = packOutcome(value.outcome);
    words[1] = packEffort(value.effort);
    words[2] = packBusy(value.busy);
    words[3] = packWaits(value.waits);
    return words;
endfunction

function Completion unpackCompletion(Vector#(CompletionWords, Bit#(64)) words);
    Completion value = ?;
    value.outcome = unpackOutcome(words[0]);
    value.effort = unpackEffort(words[1]);
    value.busy = unpackBusy(words[2]);
    value.waits = unpackWaits(words[3]);
    return value;
endfunction

endpackage
