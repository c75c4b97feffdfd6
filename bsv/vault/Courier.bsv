// Carries secrets between the vault and byte memory, a word a cycle, while the core is idle.
//
// Scheduling: values come from registers. An errand stays `wanted` until it is over, and for a cycle none is.
package Courier;

export Courier(..), Errand(..), Sources(..), mkCourier;

import ByteMemory :: *;
import ClearedReg :: *;
import DeviceSecret :: *;
import KeySlots :: *;
import RegisterMap :: *;
import Spans :: *;
import VaultMap :: *;

// The key is given between the host's writes of its inputs. The secret follows once it is wanted, and then entropy.
// Emptying is taking a key of no length.
typedef enum {Resting, GivingKey, Pausing, GivingSecret, GivingEntropy, TakingKey, EmptyingSlot, Over} Errand
   deriving (Bits, Eq);

typedef struct {
   DeviceSecret secret;
   Maybe#(Bit#(32)) entropy;
   KeySlots slots;
} Sources;

interface Courier;
   method Bool isOver;
   // It takes the entropy that is offered in this cycle.
   method Bool wantsEntropy;
   // What the errand lacks. It then goes no further.
   method FaultCode fault;
endinterface

// The source has this long for each word of entropy.
typedef UInt#(16) Patience;

module mkCourier#(BytePort bytes, Manifest manifest, Sources sources, Errand wanted, Bool hostWrites)(Courier);
   Bool cancelled = wanted == Resting;
   Reg#(Errand) errand <- mkClearedReg(cancelled);
   Reg#(SpanLength) index <- mkClearedReg(cancelled);
   Reg#(Bool) highHalf <- mkClearedReg(cancelled);
   Reg#(Patience) waited <- mkClearedReg(cancelled);
   Reg#(FaultCode) lack <- mkClearedReg(cancelled);

   let slots = sources.slots;
   Bool works = !cancelled && lack == NoFault;
   Bool needsEntropy = works && errand == GivingEntropy && index != manifest.entropy.words;
   SpanLength slotWords = fromInteger(valueOf(VaultSlotWords));

   (* fire_when_enabled, no_implicit_conditions *)
   rule advance (works);
      Errand next = errand;
      Bool steps = True;
      case (errand)
         Resting: next = wanted;
         GivingKey:
            if (hostWrites) steps = False;
            else begin
               if (index != 0) bytes.write(wordAt(manifest.key, index - 1), '1, slots.response);
               if (index == manifest.key.words) next = Pausing;
               else if (slots.length != manifest.key.words) lack <= NoKey;
               else slots.request(index);
            end
         Pausing: if (wanted == GivingSecret) next = GivingSecret;
         GivingSecret:
            if (index == manifest.deviceSecret.words) next = GivingEntropy;
            else if (sources.secret matches tagged Valid .words)
               bytes.write(wordAt(manifest.deviceSecret, index), '1, words[pack(index)[1:0]]);
            else lack <= NoDeviceSecret;
         GivingEntropy:
            if (!needsEntropy) next = Over;
            else if (sources.entropy matches tagged Valid .half) begin
               bytes.write(wordAt(manifest.entropy, index), highHalf ? 'hF0 : 'h0F, repeated(half));
               highHalf <= !highHalf;
               waited <= 0;
               steps = highHalf;
            end
            else begin
               waited <= waited + 1;
               if (waited == maxBound) lack <= NoEntropy;
               steps = False;
            end
         // The whole slot is written, and read behind that, so nothing of the key before stays in a RAM's output.
         TakingKey, EmptyingSlot: begin
            SpanLength length = errand == TakingKey ? manifest.newKey.words : 0;
            if (index < length) bytes.request(wordAt(manifest.newKey, index));
            if (index != 0 && index <= slotWords) slots.write(index - 1, index <= length ? bytes.response : 0);
            if (index >= 2) slots.request(index - 2);
            slots.setLength(index > slotWords ? length : 0);
            if (index > slotWords) next = Over;
         end
         Over: steps = False;
      endcase
      errand <= next;
      if (next != errand || steps) index <= next != errand ? 0 : index + 1;
   endrule

   method Bool isOver = errand == Over;
   method Bool wantsEntropy = needsEntropy;
   method FaultCode fault = lack;
endmodule

endpackage
