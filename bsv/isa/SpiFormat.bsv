// Generated from host/registers/spi.rdl by `make generate`. Do not edit.
package SpiFormat;

UInt#(4) spiFormat = 1;
Bit#(16) spiCheckPolynomial = 'h1021;
Bit#(16) spiCheckStart = 'hFFFF;

typedef enum {
    Refused = 51,
    Taken = 165
} SpiStatus deriving (Bits, Eq, FShow);

typedef struct {
    UInt#(14) word;
    UInt#(8) further;
    Bool writes;
    Bool stays;
    UInt#(4) format;
} SpiHeader deriving (Bits, Eq, FShow);

function Bit#(32) packSpiHeader(SpiHeader value);
    Bit#(32) word = 0;
    word[15:2] = pack(value.word);
    word[23:16] = pack(value.further);
    word[24:24] = pack(value.writes);
    word[25:25] = pack(value.stays);
    word[31:28] = pack(value.format);
    return word;
endfunction

function SpiHeader unpackSpiHeader(Bit#(32) word);
    SpiHeader value = ?;
    value.word = unpack(truncate(word >> 2));
    value.further = unpack(truncate(word >> 16));
    value.writes = unpack(truncate(word >> 24));
    value.stays = unpack(truncate(word >> 25));
    value.format = unpack(truncate(word >> 28));
    return value;
endfunction

endpackage
