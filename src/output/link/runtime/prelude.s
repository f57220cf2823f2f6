# The run-time of sysi. Every function is weak, so a program may bring its own.

    .macro sysp_function name
    .section .text.\name, "ax", @progbits
    .balign 4
    .weak \name
    .type \name, @function
\name:
    .endm

    .macro sysp_end name
    .size \name, . - \name
    .endm

