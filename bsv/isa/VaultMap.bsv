// Generated from host/registers/vault.rdl by `make generate`. Do not edit.
package VaultMap;

import Vector :: *;

UInt#(16) vaultFormat = 1;
typedef 5 VaultSlots;
typedef 128 VaultApprovals;
typedef 704 VaultSlotWords;

Bit#(16) vaultVersionAddress = 16'h0200;
Bit#(16) vaultSlotSizeAddress = 16'h0204;
Bit#(16) vaultStatusAddress = 16'h0208;
Bit#(16) vaultCommandAddress = 16'h020C;
Bit#(16) vaultApproveAddress = 16'h0210;

typedef enum {
    Lock = 1,
    Admit = 2,
    Enclose = 3,
    EmptySlot = 4
} VaultOrder deriving (Bits, Eq, FShow);

typedef struct {
    UInt#(16) format;
    UInt#(8) slots;
    UInt#(8) approvals;
} VaultVersionRegister deriving (Bits, Eq, FShow);

function Bit#(32) packVaultVersionRegister(VaultVersionRegister value);
    Bit#(32) word = 0;
    word[15:0] = pack(value.format);
    word[23:16] = pack(value.slots);
    word[31:24] = pack(value.approvals);
    return word;
endfunction

function VaultVersionRegister unpackVaultVersionRegister(Bit#(32) word);
    VaultVersionRegister value = ?;
    value.format = unpack(truncate(word >> 0));
    value.slots = unpack(truncate(word >> 16));
    value.approvals = unpack(truncate(word >> 24));
    return value;
endfunction

typedef struct {
    Bool locked;
    Bool hasSecret;
    Bool zeroized;
    Bool admitted;
    Bool enclosed;
    UInt#(8) fullSlots;
    UInt#(8) approved;
} VaultStatusRegister deriving (Bits, Eq, FShow);

function Bit#(32) packVaultStatusRegister(VaultStatusRegister value);
    Bit#(32) word = 0;
    word[0:0] = pack(value.locked);
    word[1:1] = pack(value.hasSecret);
    word[2:2] = pack(value.zeroized);
    word[3:3] = pack(value.admitted);
    word[4:4] = pack(value.enclosed);
    word[15:8] = pack(value.fullSlots);
    word[23:16] = pack(value.approved);
    return word;
endfunction

function VaultStatusRegister unpackVaultStatusRegister(Bit#(32) word);
    VaultStatusRegister value = ?;
    value.locked = unpack(truncate(word >> 0));
    value.hasSecret = unpack(truncate(word >> 1));
    value.zeroized = unpack(truncate(word >> 2));
    value.admitted = unpack(truncate(word >> 3));
    value.enclosed = unpack(truncate(word >> 4));
    value.fullSlots = unpack(truncate(word >> 8));
    value.approved = unpack(truncate(word >> 16));
    return value;
endfunction

typedef struct {
    VaultOrder order;
    UInt#(3) slot;
} VaultCommandRegister deriving (Bits, Eq, FShow);

function Bit#(32) packVaultCommandRegister(VaultCommandRegister value);
    Bit#(32) word = 0;
    word[2:0] = Bit#(3)'(zeroExtend(pack(value.order)));
    word[10:8] = pack(value.slot);
    return word;
endfunction

function VaultCommandRegister unpackVaultCommandRegister(Bit#(32) word);
    VaultCommandRegister value = ?;
    value.order = unpack(truncate(word >> 0));
    value.slot = unpack(truncate(word >> 8));
    return value;
endfunction

typedef struct {
    UInt#(16) format;
    UInt#(11) length;
} Outline deriving (Bits, Eq, FShow);

function Bit#(64) packOutline(Outline value);
    Bit#(64) word = 0;
    word[15:0] = pack(value.format);
    word[26:16] = pack(value.length);
    return word;
endfunction

function Outline unpackOutline(Bit#(64) word);
    Outline value = ?;
    value.format = unpack(truncate(word >> 0));
    value.length = unpack(truncate(word >> 16));
    return value;
endfunction

typedef struct {
    UInt#(11) address;
    UInt#(12) words;
} ByteSpan deriving (Bits, Eq, FShow);

function Bit#(64) packByteSpan(ByteSpan value);
    Bit#(64) word = 0;
    word[13:3] = pack(value.address);
    word[46:35] = pack(value.words);
    return word;
endfunction

function ByteSpan unpackByteSpan(Bit#(64) word);
    ByteSpan value = ?;
    value.address = unpack(truncate(word >> 3));
    value.words = unpack(truncate(word >> 35));
    return value;
endfunction

typedef 7 ManifestWords;

typedef struct {
    Outline outline;
    ByteSpan inputs;
    ByteSpan outputs;
    ByteSpan deviceSecret;
    ByteSpan entropy;
    ByteSpan key;
    ByteSpan newKey;
} Manifest deriving (Bits, Eq, FShow);

function Vector#(ManifestWords, Bit#(64)) packManifest(Manifest value);
    Vector#(ManifestWords, Bit#(64)) words = replicate(0);
    words[0] = packOutline(value.outline);
    words[1] = packByteSpan(value.inputs);
    words[2] = packByteSpan(value.outputs);
    words[3] = packByteSpan(value.deviceSecret);
    words[4] = packByteSpan(value.entropy);
    words[5] = packByteSpan(value.key);
    words[6] = packByteSpan(value.newKey);
    return words;
endfunction

function Manifest unpackManifest(Vector#(ManifestWords, Bit#(64)) words);
    Manifest value = ?;
    value.outline = unpackOutline(words[0]);
    value.inputs = unpackByteSpan(words[1]);
    value.outputs = unpackByteSpan(words[2]);
    value.deviceSecret = unpackByteSpan(words[3]);
    value.entropy = unpackByteSpan(words[4]);
    value.key = unpackByteSpan(words[5]);
    value.newKey = unpackByteSpan(words[6]);
    return value;
endfunction

endpackage
