// Runs the pairs of operands.hex through a multiplier, and prints each product and its cycles.
//
// Every register starts unknown, and so are the operands outside the cycle of a start. Two products in three start as
// early as they can. The third waits, and the product before it is printed only after the wait.
module bench;
   parameter WIDTH = 1, CASES = 1, PATIENCE = 1;

   reg [WIDTH-1:0] operands [0:2*CASES-1];
   reg [WIDTH-1:0] a, b;
   reg clock = 0, running = 0, start = 0;
   wire [2*WIDTH-1:0] product;
   wire idle, done;
   integer number, cycles;

   `MULTIPLIER multiplier (
      .CLK(clock), .RST_N(running),
      .start_a(a), .start_b(b), .EN_start(start), .RDY_start(idle),
      .product(product), .RDY_product(done)
   );

   task tick;
      begin
         #1 clock = 1;
         #1 clock = 0;
      end
   endtask

   initial begin
      $readmemh("operands.hex", operands);
      tick;
      running = 1;
      for (number = 0; number < CASES && idle === 1; number = number + 1) begin
         {a, b, start} = {operands[2*number], operands[2*number+1], 1'b1};
         tick;
         {a, b, start} = {{2*WIDTH{1'bx}}, 1'b0};
         for (cycles = 1; done === 0 && cycles < PATIENCE; cycles = cycles + 1) tick;
         if (number % 3 == 2) repeat (3) tick;
         if (done !== 1) $finish(0);
         $display("%h %0d", product, cycles);
      end
      $finish(0);
   end
endmodule
