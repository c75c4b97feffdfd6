/* All lies in the one RAM, which starts as zeros. The stack grows down from its end. */
ENTRY(start)
SECTIONS {
    . = RAM_ORIGIN;
    .text : { KEEP(*(.text.start)) *(.text .text.*) }
    .data : { *(.rodata .rodata.* .srodata .srodata.* .data .data.* .sdata .sdata.*) }
    .bss : { *(.sbss .sbss.* .bss .bss.* COMMON) }
    stack_top = RAM_ORIGIN + RAM_SIZE;
}
