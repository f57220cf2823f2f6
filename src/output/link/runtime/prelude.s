# The run-time of sysi. Every function is weak, so a program may bring its own.
# It keeps to the registers of RV32E, and multiplies and divides only where the target can.

    .macro sysp_function name, alignment=.LCODE_ALIGNMENT
    .section .text.\name, "ax", @progbits
    .balign \alignment
    .weak \name
    .type \name, @function
\name:
    .endm

    .macro sysp_end name
    .size \name, . - \name
    .endm

# To a function that the program may have replaced, and so may be far off.
    .macro sysp_call name
    .if .LIS_NEAR
    jal     \name
    .else
    call    \name
    .endif
    .endm

    .macro sysp_tail name
    .if .LIS_NEAR
    j       \name
    .else
    tail    \name
    .endif
    .endm

