# The GNU assembler must give the same data, and the same common blocks.
    .data
    .section .rodata
    .pushsection .text
    .popsection
    .previous
    .byte   1
    .section .rodata
    .comm   shared, 4
    .comm   shared, 4
    .comm   odd, 3
    .lcomm  first, 1
    .lcomm  second, 3
    .lcomm  third, 100
    .previous
    .byte   2

    .byte   x                       # a use before any `.set` takes the first
    .set    x, 3
    .byte   x
    .set    x, 4
    .byte   x
    .set    y, z + 1
    .byte   y
    .set    z, 5
    .set    z, 7
    .byte   y, z
    .set    place, here
    .byte   place - here
    .set    place, here + 2
    .byte   place - here
here:
    .equiv  once, 9
    .byte   once

    .balign 8, 0, 0
    .byte   10
    .p2align 2, , 0
    .byte   11
    .balign 16, 0, 2
    .byte   12
    .fill   1, 8, -2
    .fill   2, 6, 0x1122334455667788
    .section .rodata
    .byte   13
