// The registers in front of a stand-in controller: what reaches it, what is read back, and what sets MISUSE.
package RegistersBench;

import BuildVector :: *;
import ConfigReg :: *;
import StmtFSM :: *;
import Vector :: *;

import AxiLite :: *;
import ByteMemory :: *;
import Config :: *;
import Controller :: *;
import Counters :: *;
import MessageQueue :: *;
import ProgramMemory :: *;
import RegisterMap :: *;
import Registers :: *;
import Testing :: *;

typedef union tagged {
   void Nothing;
   Command Commanded;
   Tuple3#(ProgramAddress, UInt#(2), Bit#(32)) ProgramWritten;
   Tuple3#(WordAddress, ByteMask, Word) BytesWritten;
   MessagePiece PiecePut;
} Call deriving (Bits, Eq, FShow);

// An access without strobes is a read, which must give `data`.
typedef struct {
   Bit#(16) address;
   Bit#(32) data;
   Bit#(4) strobes;
   Call call;
   Bool isMisuse;
} Access;

function Access access(Bit#(16) address, Bit#(32) data, Bit#(4) strobes, Call call, Bool isMisuse) =
   Access {address: address, data: data, strobes: strobes, call: call, isMisuse: isMisuse};
function Access reads(Bit#(16) address, Bit#(32) data) = access(address, data, 0, Nothing, False);
function Access isHidden(Bit#(16) address) = access(address, 0, 0, Nothing, True);
function Access reaches(Bit#(16) address, Bit#(32) data, Call call) = access(address, data, '1, call, False);
function Access isIgnored(Bit#(16) address, Bit#(32) data) = access(address, data, '1, Nothing, True);

Vector#(19, Access) whileIdle = vec(
   reads(identityAddress, identityValue),
   reads(featuresAddress, features),
   reads(faultAddress, packFaultRegister(FaultRegister {code: SpongeOrder, address: 77})),
   reads(messageRoomAddress, 9),
   reads(stallsAddress, 4),
   reads(attemptsAddress, 6),
   reads(bytesAddress + 40, 'hCD05),
   reads(bytesAddress + 44, 'hAB05),
   isHidden(programAddress),
   reaches(entryAddress, 300, Nothing),
   reaches(keepAddress, 64, Nothing),
   reaches(interruptEnableAddress, packInterruptEnableRegister(InterruptEnableRegister {done: True, hungry: False}),
      Nothing),
   reaches(programAddress + 'h58, 7, tagged ProgramWritten tuple3(5, 2, 7)),
   access(bytesAddress + 12, 'h1234, 'b0011, tagged BytesWritten tuple3(1, 'h30, 'h1234_00001234), False),
   reaches(commandAddress, extend(pack(Start)), tagged Commanded Start),
   isIgnored(programAddress + 'h5C, 7),
   isIgnored(commandAddress, 'h100 + extend(pack(Start))),
   isIgnored(commandAddress, extend(pack(Abort))),
   access(entryAddress, 1, 'b0111, Nothing, True));

Vector#(7, Access) whileRunning = vec(
   isIgnored(entryAddress, 1),
   isIgnored(keepAddress, 0),
   isIgnored(bytesAddress, 1),
   isIgnored(programAddress, 1),
   isHidden(bytesAddress + 40),
   reaches(messageEndAddress, 5, tagged PiecePut MessagePiece {last: True, data: 5}),
   reaches(commandAddress, extend(pack(Abort)), tagged Commanded Abort));

Vector#(2, Access) whileWiping = vec(isIgnored(messageDataAddress, 5), isHidden(bytesAddress + 40));

module mkRegistersBench(Empty);
   Reg#(UInt#(5)) number <- mkConfigReg(0);
   Access now = append(whileIdle, append(whileRunning, whileWiping))[min(number, 27)];
   StatusRegister state = unpack(0);
   state.running = number >= 19 && number < 26;
   state.hungry = state.running;
   state.wiping = number == 26 || number == 27;
   state.done = number == 28;
   Reg#(Settings) settings <- mkConfigRegU;
   Reg#(WordAddress) requested <- mkConfigReg(0);
   Reg#(Call) called <- mkConfigReg(Nothing);

   Registers registers <- mkRegisters(
      interface Controller;
         method configure = settings._write;
         method Bool takes(Command command) = state.running == (command == Abort);
         method Action command(Command chosen) = called._write(tagged Commanded chosen);
         method status = state;
         method fault = FaultRegister {code: SpongeOrder, address: 77};
         method totals = Counts {cycles: 1, streamBusy: 2, arithmeticBusy: 3, stalls: 4, messageWait: 5, attempts: 6};
         method Action writeProgram(ProgramAddress address, UInt#(2) part, Bit#(32) data) =
            called._write(tagged ProgramWritten tuple3(address, part, data));
         interface BytePort bytes;
            method request = requested._write;
            method Word response = {32'hAB00 + extend(pack(requested)), 32'hCD00 + extend(pack(requested))};
            method Action write(WordAddress address, ByteMask mask, Word data) =
               called._write(tagged BytesWritten tuple3(address, mask, data));
         endinterface
         interface MessageWriter message;
            method room = 9;
            method Action put(MessagePiece piece) = called._write(tagged PiecePut piece);
            method overflowed = False;
         endinterface
         interface trace = ?;
      endinterface);
   let bus = registers.target;

   StatusRegister misuse = unpack(0);
   misuse.misuse = True;

   mkWatchdog(1000);
   mkAutoFSM(seq
      for (number <= 0; number < 28; number <= number + 1) seq
         called <= Nothing;
         action
            if (now.strobes == 0) bus.request(now.address);
            else bus.write(now.address, now.data, now.strobes);
         endaction
         action
            if (now.strobes == 0) expectEqual("read", tuple2(number, bus.response), tuple2(number, now.data));
            expectEqual("call", tuple3(number, called, registers.interrupt), tuple3(number, now.call, False));
            bus.request(statusAddress);
         endaction
         action
            expectEqual("misuse", tuple2(number, unpackStatusRegister(bus.response).misuse),
               tuple2(number, now.isMisuse));
            bus.write(statusAddress, packStatusRegister(misuse), '1);
         endaction
      endseq
      expectEqual("settings", tuple3(settings.entry, settings.keptWords, settings.dualIssue), tuple3(300, 8, True));
      expectTrue("done raises the interrupt", registers.interrupt);
      pass;
   endseq);
endmodule

endpackage
