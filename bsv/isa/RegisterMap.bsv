// Generated from host/registers/registers.rdl by `make generate`. Do not edit.
package RegisterMap;

Bit#(32) identityValue = 32'h53414252;
Integer registerMapVersion = 1;

Bit#(16) identityAddress = 16'h0000;
Bit#(16) versionAddress = 16'h0004;
Bit#(16) buildAddress = 16'h0008;
Bit#(16) commandAddress = 16'h000C;
Bit#(16) statusAddress = 16'h0010;
Bit#(16) configAddress = 16'h0014;
Bit#(16) entryAddress = 16'h0018;
Bit#(16) cycleLimitAddress = 16'h001C;
Bit#(16) keepAddress = 16'h0020;
Bit#(16) interruptEnableAddress = 16'h0024;
Bit#(16) faultAddress = 16'h0028;
Bit#(16) featuresAddress = 16'h002C;
Bit#(16) messageDataAddress = 16'h0030;
Bit#(16) messageEndAddress = 16'h0034;
Bit#(16) messageRoomAddress = 16'h0038;
Bit#(16) pageAddress = 16'h003C;
Bit#(16) cyclesAddress = 16'h0040;
Bit#(16) streamBusyAddress = 16'h0044;
Bit#(16) arithmeticBusyAddress = 16'h0048;
Bit#(16) stallsAddress = 16'h004C;
Bit#(16) messageWaitAddress = 16'h0050;
Bit#(16) attemptsAddress = 16'h0054;
Bit#(16) programAddress = 16'h4000;
Bit#(16) bytesAddress = 16'h8000;

typedef enum {
    Start = 1,
    Abort = 2,
    WipeWork = 3,
    WipeAll = 4
} Command deriving (Bits, Eq, FShow);

typedef enum {
    NoFault = 0,
    IllegalInstruction = 1,
    OutOfRange = 2,
    CallOverflow = 3,
    CallUnderflow = 4,
    SpongeOrder = 5,
    CycleLimit = 6,
    Aborted = 7,
    MessageOverflow = 8,
    NotApproved = 9,
    NoDeviceSecret = 10,
    NoEntropy = 11,
    NoKey = 12
} FaultCode deriving (Bits, Eq, FShow);

typedef struct {
    UInt#(16) isa;
    UInt#(16) registerMap;
} VersionRegister deriving (Bits, Eq, FShow);

function Bit#(32) packVersionRegister(VersionRegister value);
    Bit#(32) word = 0;
    word[15:0] = pack(value.isa);
    word[31:16] = pack(value.registerMap);
    return word;
endfunction

function VersionRegister unpackVersionRegister(Bit#(32) word);
    VersionRegister value = ?;
    value.isa = unpack(truncate(word >> 0));
    value.registerMap = unpack(truncate(word >> 16));
    return value;
endfunction

typedef struct {
    UInt#(8) butterflies;
    UInt#(8) lanes;
    UInt#(8) keccakRounds;
} BuildRegister deriving (Bits, Eq, FShow);

function Bit#(32) packBuildRegister(BuildRegister value);
    Bit#(32) word = 0;
    word[7:0] = pack(value.butterflies);
    word[15:8] = pack(value.lanes);
    word[23:16] = pack(value.keccakRounds);
    return word;
endfunction

function BuildRegister unpackBuildRegister(Bit#(32) word);
    BuildRegister value = ?;
    value.butterflies = unpack(truncate(word >> 0));
    value.lanes = unpack(truncate(word >> 8));
    value.keccakRounds = unpack(truncate(word >> 16));
    return value;
endfunction

typedef struct {
    Bool running;
    Bool wiping;
    Bool done;
    Bool pass;
    Bool fault;
    Bool misuse;
    Bool hungry;
    Bool wasReset;
    UInt#(8) reason;
} StatusRegister deriving (Bits, Eq, FShow);

function Bit#(32) packStatusRegister(StatusRegister value);
    Bit#(32) word = 0;
    word[0:0] = pack(value.running);
    word[1:1] = pack(value.wiping);
    word[2:2] = pack(value.done);
    word[3:3] = pack(value.pass);
    word[4:4] = pack(value.fault);
    word[5:5] = pack(value.misuse);
    word[6:6] = pack(value.hungry);
    word[7:7] = pack(value.wasReset);
    word[15:8] = pack(value.reason);
    return word;
endfunction

function StatusRegister unpackStatusRegister(Bit#(32) word);
    StatusRegister value = ?;
    value.running = unpack(truncate(word >> 0));
    value.wiping = unpack(truncate(word >> 1));
    value.done = unpack(truncate(word >> 2));
    value.pass = unpack(truncate(word >> 3));
    value.fault = unpack(truncate(word >> 4));
    value.misuse = unpack(truncate(word >> 5));
    value.hungry = unpack(truncate(word >> 6));
    value.wasReset = unpack(truncate(word >> 7));
    value.reason = unpack(truncate(word >> 8));
    return value;
endfunction

typedef struct {
    Bool dualIssue;
} ConfigRegister deriving (Bits, Eq, FShow);

function Bit#(32) packConfigRegister(ConfigRegister value);
    Bit#(32) word = 0;
    word[0:0] = pack(value.dualIssue);
    return word;
endfunction

function ConfigRegister unpackConfigRegister(Bit#(32) word);
    ConfigRegister value = ?;
    value.dualIssue = unpack(truncate(word >> 0));
    return value;
endfunction

typedef struct {
    Bool done;
    Bool hungry;
} InterruptEnableRegister deriving (Bits, Eq, FShow);

function Bit#(32) packInterruptEnableRegister(InterruptEnableRegister value);
    Bit#(32) word = 0;
    word[0:0] = pack(value.done);
    word[1:1] = pack(value.hungry);
    return word;
endfunction

function InterruptEnableRegister unpackInterruptEnableRegister(Bit#(32) word);
    InterruptEnableRegister value = ?;
    value.done = unpack(truncate(word >> 0));
    value.hungry = unpack(truncate(word >> 1));
    return value;
endfunction

typedef struct {
    FaultCode code;
    UInt#(10) address;
} FaultRegister deriving (Bits, Eq, FShow);

function Bit#(32) packFaultRegister(FaultRegister value);
    Bit#(32) word = 0;
    word[7:0] = Bit#(8)'(zeroExtend(pack(value.code)));
    word[25:16] = pack(value.address);
    return word;
endfunction

function FaultRegister unpackFaultRegister(Bit#(32) word);
    FaultRegister value = ?;
    value.code = unpack(truncate(word >> 0));
    value.address = unpack(truncate(word >> 16));
    return value;
endfunction

typedef struct {
    UInt#(24) data;
    UInt#(2) count;
} MessageEndRegister deriving (Bits, Eq, FShow);

function Bit#(32) packMessageEndRegister(MessageEndRegister value);
    Bit#(32) word = 0;
    word[23:0] = pack(value.data);
    word[25:24] = pack(value.count);
    return word;
endfunction

function MessageEndRegister unpackMessageEndRegister(Bit#(32) word);
    MessageEndRegister value = ?;
    value.data = unpack(truncate(word >> 0));
    value.count = unpack(truncate(word >> 24));
    return value;
endfunction

endpackage
