// Generated from compiler/sabrium_compiler/instruction_set.toml by `make generate`. Do not edit.

package Isa;

import Config :: *;

typedef 64 SlotCount;
typedef 8 BankCount;
typedef 16384 PageBytes;
typedef 8 SmallSlotCount;
typedef 16 TableCount;
typedef 1024 ProgramLength;
typedef 4 FlagCount;
typedef 8 ScalarCount;
typedef 4 CallDepth;

typedef Bit#(96) InstructionWord;
typedef UInt#(6) Slot;
typedef UInt#(2) Flag;
typedef UInt#(3) Scalar;

typedef enum {
    Control = 0,
    Bytes = 1,
    Hints = 2,
    Coefficient = 3,
    Arithmetic = 4,
    Scalar = 5,
    Items = 6
} Format deriving (Bits, Eq, FShow);

Bool hasBase = features[0] == 1;
Bool hasQ24 = features[1] == 1;
Bool hasQ25 = features[2] == 1;
Bool hasStrings = features[3] == 1;
Bool hasIndexing = features[4] == 1;
Bool hasRings = features[5] == 1;
Bool hasItems = features[6] == 1;
Bool hasConvolution = features[7] == 1;
Bool hasVault = features[8] == 1;

typedef enum {
    Sha3_256 = 0,
    Sha3_512 = 1,
    Shake128 = 2,
    Shake256 = 3,
    Cshake128 = 4,
    Cshake256 = 5
} HashFunction deriving (Bits, Eq, FShow);

typedef enum {
    None = 0,
    Single = 1,
    Sum = 2,
    Difference = 3
} Combine deriving (Bits, Eq, FShow);

typedef enum {
    Fixed = 0,
    Whole = 1,
    Half = 2,
    Quarter = 3
} RingSpan deriving (Bits, Eq, FShow);

function Modulus asModulus(Bit#(2) code) = unpack(truncate(code));

function Format formatOf(InstructionWord word) = unpack(word[7:5]);

typedef enum {
    Halt = 1,
    Refuse = 2,
    Jump = 3,
    BranchSet = 4,
    BranchClear = 5,
    Call = 6,
    Return = 7,
    Loop = 8,
    Set = 9,
    Clear = 10,
    Attempt = 11
} ControlOp deriving (Bits, Eq, FShow);

typedef struct {
    ControlOp op;
    Flag flag;  // The flag tested or cleared
    Scalar scalar;  // The scalar written
    Scalar base;  // The scalar added to `value`
    UInt#(16) value;  // A constant, a reason's number, or target minus own address mod 2^16
} ControlInstruction deriving (Bits, Eq, FShow);

function ControlInstruction asControl(InstructionWord word) = ControlInstruction {
    op: unpack(word[3:0]),
    flag: unpack(word[9:8]),
    scalar: unpack(word[12:10]),
    base: unpack(word[15:13]),
    value: unpack(word[31:16])
};

typedef enum {
    Hash = 1,
    Begin = 2,
    Absorb = 3,
    AbsorbMessage = 4,
    Finish = 5,
    Squeeze = 6,
    Copy = 7,
    Cmov = 8,
    Compare = 9,
    Write = 10,
    Xor = 11,
    Load = 12,
    Store = 13
} BytesOp deriving (Bits, Eq, FShow);

typedef struct {
    BytesOp op;
    UInt#(14) source;  // The address read
    UInt#(14) target;  // The address written, or compared
    UInt#(15) length;  // The number of bytes
    Flag flag;  // The flag tested or set
    HashFunction hash;  // The function that the sponge begins
    UInt#(2) suffix;  // How many bytes of `scalar + value` follow the source
    Scalar scalar;  // The scalar added to `value`
    UInt#(16) value;  // A constant
} BytesInstruction deriving (Bits, Eq, FShow);

function BytesInstruction asBytes(InstructionWord word) = BytesInstruction {
    op: unpack(word[3:0]),
    source: unpack(word[21:8]),
    target: unpack(word[35:22]),
    length: unpack(word[50:36]),
    flag: unpack(word[52:51]),
    hash: unpack(hasStrings ? word[55:53] : word[55:53] & 3),
    suffix: unpack(word[57:56]),
    scalar: unpack(word[60:58]),
    value: unpack(word[76:61])
};

typedef enum {
    HintEncode = 1,
    HintDecode = 2
} HintsOp deriving (Bits, Eq, FShow);

typedef struct {
    HintsOp op;
    UInt#(11) bitmap;  // The bitmap's address, divided by 8
    UInt#(14) list;  // The list's address
    UInt#(4) rows;  // The number of polynomials
    UInt#(8) omega;  // The most hints that the list holds
    Flag flag;  // The flag set on failure
} HintsInstruction deriving (Bits, Eq, FShow);

function HintsInstruction asHints(InstructionWord word) = HintsInstruction {
    op: unpack(word[1:0]),
    bitmap: unpack(word[18:8]),
    list: unpack(word[32:19]),
    rows: unpack(word[36:33]),
    omega: unpack(word[44:37]),
    flag: unpack(word[46:45])
};

typedef enum {
    Zero = 1,
    Move = 2,
    Check = 3,
    Pack = 4,
    PackSigned = 5,
    PackOffset = 6,
    Unpack = 7,
    UnpackSigned = 8,
    UnpackOffset = 9,
    SampleBinomial = 10,
    SampleUniform = 11,
    SampleEta = 12,
    SampleBall = 13,
    Round = 14,
    Power2round = 15,
    Decompose = 16,
    Makehint = 17,
    Usehint = 18,
    Compress = 19,
    Decompress = 20,
    Twiddles = 21,
    Fill = 22,
    Absolute = 23,
    Shift = 24,
    ShiftSigned = 25,
    And = 26,
    Total = 27,
    TotalSquares = 28,
    Maximum = 29
} CoefficientOp deriving (Bits, Eq, FShow);

typedef struct {
    CoefficientOp op;
    Slot d;  // The slot, or the table of twiddles, written
    Slot a;  // The first slot of X
    Slot b;  // The second slot of X
    Modulus modulus;  // The modulus
    Bool store;  // Whether `d` is written
    Combine combine;  // X is zero, `a`, `a + b` or `a - b`
    UInt#(11) source;  // IN's address, divided by 8
    UInt#(11) target;  // OUT's address, divided by 8
    Bool sponge;  // Whether IN is the sponge
    UInt#(5) inBits;  // The width of IN's fields; 0 without IN
    UInt#(5) outBits;  // The width of OUT's fields; 0 without OUT
    Flag flag;  // The flag that the check sets
    UInt#(5) shift;  // W, BITS, the logarithm of TOP or ETA, or the code of GAMMA2
    UInt#(23) constant;  // BOUND (0 for no check), TAU, C or VALUE
    RingSpan ring;  // Unless it is 0, q is the ring's and `modulus` is 0. How much of a slot a polynomial fills
} CoefficientInstruction deriving (Bits, Eq, FShow);

function CoefficientInstruction asCoefficient(InstructionWord word) = CoefficientInstruction {
    op: unpack(word[4:0]),
    d: unpack(hasBase ? word[13:8] : word[13:8] & 7),
    a: unpack(hasBase ? word[19:14] : word[19:14] & 7),
    b: unpack(hasBase ? word[25:20] : word[25:20] & 7),
    modulus: asModulus(hasBase ? word[27:26] : word[27:26] & 0),
    store: unpack(word[28:28]),
    combine: unpack(hasBase ? word[30:29] : word[30:29] & 1),
    source: unpack(word[41:31]),
    target: unpack(word[52:42]),
    sponge: unpack(word[53:53]),
    inBits: unpack(hasBase ? word[58:54] : word[58:54] & 15),
    outBits: unpack(hasBase ? word[63:59] : word[63:59] & 15),
    flag: unpack(word[65:64]),
    shift: unpack(word[70:66]),
    constant: unpack(hasBase ? word[93:71] : word[93:71] & 8191),
    ring: unpack(hasRings ? word[95:94] : word[95:94] & 0)
};

typedef enum {
    Ntt = 1,
    Intt = 2,
    Mul = 3,
    Mac = 4,
    Msub = 5,
    Add = 6,
    Sub = 7,
    Scale = 8,
    ScaleAdd = 9,
    Convolve = 10,
    ConvolveAdd = 11,
    Interpolate = 12
} ArithmeticOp deriving (Bits, Eq, FShow);

typedef struct {
    ArithmeticOp op;
    Slot d;  // The slot of D
    Slot a;  // The slot of A
    Slot b;  // The slot of B
    Slot c;  // The slot of C
    Modulus modulus;  // The modulus
    UInt#(25) constant;  // FACTOR: below q, or under a ring below 2^24
    RingSpan ring;  // Unless it is 0, q is the ring's and `modulus` is 0. How much of a slot a polynomial fills
    UInt#(4) twiddleTable;  // A transform's table of twiddles, under a ring
} ArithmeticInstruction deriving (Bits, Eq, FShow);

function ArithmeticInstruction asArithmetic(InstructionWord word) = ArithmeticInstruction {
    op: unpack(word[3:0]),
    d: unpack(hasBase ? word[13:8] : word[13:8] & 7),
    a: unpack(hasBase ? word[19:14] : word[19:14] & 7),
    b: unpack(hasBase ? word[25:20] : word[25:20] & 7),
    c: unpack(hasBase ? word[31:26] : word[31:26] & 7),
    modulus: asModulus(hasBase ? word[33:32] : word[33:32] & 0),
    constant: unpack(hasBase ? word[58:34] : word[58:34] & 8191),
    ring: unpack(hasRings ? word[60:59] : word[60:59] & 0),
    twiddleTable: unpack(hasRings ? word[64:61] : word[64:61] & 0)
};

typedef enum {
    SetLong = 1,
    SetAdd = 2,
    SetSub = 3,
    SetMul = 4,
    SetAnd = 5,
    SetOr = 6,
    SetXor = 7,
    SetLeft = 8,
    SetRight = 9,
    SetLess = 10,
    SetSwap = 11,
    BranchEqual = 12,
    BranchUnequal = 13,
    BranchLess = 14,
    BranchGreater = 15,
    Raise = 16,
    IndexSource = 17,
    IndexTarget = 18,
    Supply = 19,
    Ring = 20
} ScalarOp deriving (Bits, Eq, FShow);

typedef struct {
    ScalarOp op;
    Flag flag;  // The flag set
    Scalar scalar;  // The scalar written
    Scalar left;  // The scalar A
    UInt#(16) value;  // COUNT, or target minus own address mod 2^16
    Scalar right;  // The scalar added to `constant`
    UInt#(32) constant;  // A constant, or Q
    UInt#(26) factor;  // STRIDE, or the reciprocal of Q
    UInt#(3) page;  // PAGE
} ScalarInstruction deriving (Bits, Eq, FShow);

function ScalarInstruction asScalar(InstructionWord word) = ScalarInstruction {
    op: unpack(word[4:0]),
    flag: unpack(word[9:8]),
    scalar: unpack(word[12:10]),
    left: unpack(word[15:13]),
    value: unpack(word[31:16]),
    right: unpack(word[34:32]),
    constant: unpack(hasBase ? word[66:35] : word[66:35] & 8191),
    factor: unpack(word[92:67]),
    page: unpack(word[95:93])
};

typedef enum {
    Repack = 1,
    Gather = 2,
    GatherReversed = 3,
    SampleBelow = 4,
    Filter = 5,
    SampleTable = 6,
    DecodeRice = 7
} ItemsOp deriving (Bits, Eq, FShow);

typedef struct {
    ItemsOp op;
    UInt#(14) source;  // The address of IN or TABLE
    UInt#(11) target;  // OUT's address, divided by 8
    UInt#(15) length;  // The bytes of IN or TABLE
    UInt#(14) count;  // The fields of OUT
    UInt#(6) inBits;  // IN_BITS
    UInt#(6) outBits;  // OUT_BITS
    Bool bigIn;  // Whether the input is big-endian
    Bool bigOut;  // Whether OUT is big-endian
    Flag flag;  // The flag set on failure
    UInt#(18) constant;  // BOUND or STEP
} ItemsInstruction deriving (Bits, Eq, FShow);

function ItemsInstruction asItems(InstructionWord word) = ItemsInstruction {
    op: unpack(word[2:0]),
    source: unpack(word[21:8]),
    target: unpack(word[32:22]),
    length: unpack(word[47:33]),
    count: unpack(word[61:48]),
    inBits: unpack(hasBase ? word[67:62] : word[67:62] & 15),
    outBits: unpack(hasBase ? word[73:68] : word[73:68] & 15),
    bigIn: unpack(word[74:74]),
    bigOut: unpack(word[75:75]),
    flag: unpack(word[77:76]),
    constant: unpack(hasBase ? word[95:78] : word[95:78] & 8191)
};

function InstructionWord controlWord(ControlInstruction instruction);
    InstructionWord word = extend(pack(instruction.op));
    word[7:5] = pack(Format'(Control));
    word[9:8] = pack(instruction.flag);
    word[12:10] = pack(instruction.scalar);
    word[15:13] = pack(instruction.base);
    word[31:16] = pack(instruction.value);
    return word;
endfunction

function InstructionWord bytesWord(BytesInstruction instruction);
    InstructionWord word = extend(pack(instruction.op));
    word[7:5] = pack(Format'(Bytes));
    word[21:8] = pack(instruction.source);
    word[35:22] = pack(instruction.target);
    word[50:36] = pack(instruction.length);
    word[52:51] = pack(instruction.flag);
    word[55:53] = pack(instruction.hash);
    word[57:56] = pack(instruction.suffix);
    word[60:58] = pack(instruction.scalar);
    word[76:61] = pack(instruction.value);
    return word;
endfunction

function Bool isLegalWithBase(InstructionWord word);
    Bit#(5) op = word[4:0];
    Bit#(3) format = word[7:5];
    return op != 0 && (case (format)
        0: (op <= (hasBase ? 11 : 0)
            && word[95:32] == 64'd0);
        1: (op <= (hasIndexing ? 13 : (hasStrings ? 11 : (hasBase ? 10 : 0)))
            && (hasStrings || !(hasIndexing) || op < 11 || op > 11)
            && word[55:53] <= (hasStrings ? 3'd5 : 3)
            && word[57:56] <= 2'd2
            && word[95:77] == 19'd0);
        2: (op <= (hasBase ? 2 : 0)
            && word[95:47] == 49'd0);
        3: (op <= (hasRings ? 29 : (hasBase ? 20 : 0))
            && (!hasRings || word[95:94] == 0
                || (word[27:26] == 0 && op != 11 && op != 12 && op != 13 && op != 15 && op != 16 && op != 17 && op != 18 && op != 19 && op != 20))
            && (word[27:26] != 2'd0 || (hasRings && !(word[95:94] == 0))
                || (op != 19 && op != 20 && op != 21))
            && (word[27:26] != 2'd1 || (hasRings && !(word[95:94] == 0))
                || (op != 12 && op != 13 && op != 15 && op != 16 && op != 17 && op != 18 && op != 21))
            && (word[27:26] != 2'd2 || (hasRings && !(word[95:94] == 0))
                || (hasQ24 && op != 11 && op != 12 && op != 13 && op != 15 && op != 16 && op != 17 && op != 18 && op != 19 && op != 20 && op != 21))
            && (word[27:26] != 2'd3 || (hasRings && !(word[95:94] == 0))
                || (hasQ25 && op != 11 && op != 12 && op != 13 && op != 15 && op != 16 && op != 17 && op != 18 && op != 19 && op != 20 && op != 21))
            && word[58:54] <= 5'd24
            && word[63:59] <= 5'd24
            && word[95:94] <= (hasRings ? 2'd3 : 0));
        4: (op <= (hasConvolution ? 12 : (hasBase ? 9 : 0))
            && (!hasRings || word[60:59] == 0
                || (word[33:32] == 0 && op != 10 && op != 11 && op != 12 && word[58:34] < 25'd16777216))
            && (word[33:32] != 2'd0 || (hasRings && !(word[60:59] == 0))
                || (word[58:34] < 25'd8380417))
            && (word[33:32] != 2'd1 || (hasRings && !(word[60:59] == 0))
                || (op != 10 && op != 11 && op != 12 && word[58:34] < 25'd3329))
            && (word[33:32] != 2'd2 || (hasRings && !(word[60:59] == 0))
                || (hasQ24 && op != 10 && op != 11 && op != 12 && word[58:34] < 25'd16760833))
            && (word[33:32] != 2'd3 || (hasRings && !(word[60:59] == 0))
                || (hasQ25 && op != 10 && op != 11 && op != 12 && word[58:34] < 25'd33538049))
            && word[60:59] <= (hasRings ? 2'd3 : 0)
            && word[64:61] <= (hasRings ? 4'd15 : 0)
            && word[95:65] == 31'd0);
        5: (op <= (hasRings ? 20 : (hasIndexing ? 19 : 0))
            && (hasIndexing || !(hasRings) || op < 1 || op > 19));
        6: (op <= (hasItems ? 7 : 0)
            && word[67:62] <= 6'd33
            && word[73:68] <= 6'd32);
        default: False;
    endcase);
endfunction

function Bool isLegalWithout(InstructionWord word);
    Bit#(5) op = word[4:0];
    Bit#(3) format = word[7:5];
    return op != 0 && (case (format)
        0: ((op == 1 || op == 2 || op == 3 || op == 4 || op == 5 || op == 6 || op == 7 || op == 8 || op == 9 || op == 10 || op == 11)
            && word[95:32] == 64'd0);
        1: ((op == 1 || op == 2 || op == 3 || op == 4 || op == 5 || op == 6 || op == 7 || op == 8 || op == 9 || op == 10 || (hasStrings && (op == 11)) || (hasIndexing && (op == 12 || op == 13)))
            && word[55:53] <= (hasStrings ? 3'd5 : 3)
            && word[57:56] <= 2'd2
            && word[95:77] == 19'd0);
        2: (False
            && word[95:47] == 49'd0);
        3: ((op == 1 || op == 2 || op == 3 || op == 5 || op == 8 || op == 10 || op == 14)
            && word[13:8] <= 6'd7
            && word[19:14] <= 6'd7
            && word[25:20] <= 6'd7
            && word[27:26] <= 2'd0
            && word[30:29] <= 2'd1
            && word[58:54] <= 5'd13
            && word[63:59] <= 5'd13
            && word[93:71] <= 23'd8191
            && word[58:54] <= 5'd24
            && word[63:59] <= 5'd24
            && word[95:94] <= (hasRings ? 2'd3 : 0));
        4: (((hasConvolution && (op == 10 || op == 11 || op == 12)))
            && word[13:8] <= 6'd7
            && word[19:14] <= 6'd7
            && word[25:20] <= 6'd7
            && word[31:26] <= 6'd7
            && word[33:32] <= 2'd0
            && word[58:34] <= 25'd8191
            && word[60:59] <= (hasRings ? 2'd3 : 0)
            && word[64:61] <= (hasRings ? 4'd15 : 0)
            && word[95:65] == 31'd0);
        5: (False);
        6: (False
            && word[67:62] <= 6'd33
            && word[73:68] <= 6'd32);
        default: False;
    endcase);
endfunction

// The other functions mean something only for a legal word.
function Bool isLegal(InstructionWord word) = hasBase ? isLegalWithBase(word) : isLegalWithout(word);

endpackage
