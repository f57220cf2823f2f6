# Everything that the assembler takes. Linked by us or by the GNU tools, it prints the same bytes.
    .file "syntax.s"
    .option push
    .option norelax
    .equ FIVE, 2 + 3
    .set MASK, (1 << FIVE) - 1
TEN = FIVE * 2
BASE = 64
NINE = 9

    .macro put value, register=a0   /* a comment */
    li      \register, \value
    call    sysp_put_byte
    .endm

    .text
    .globl main
    .type main, @function
main:
    .cfi_startproc
    put     TEN + BASE
    put     'a'; put '\n'
    put     1 + 2 | 4 * 2
    put     -(~MASK) % 7 + 010 + 0b11
    .irp value, 1, 2, 3
    put     \value
    .endr
    .rept 2
    put     ';'
    .endr
    .if FIVE > 5
    put     1
    .elseif FIVE == 5
    put     2
    .else
    put     3
    .endif

    la      s0, bytes
    lla     s1, bytes_end
1:  lbu     a0, (s0)
    call    sysp_put_byte@plt
    add     s0, s0, 1
    bltu    s0, s1, 1b

    lui     t0, %hi(counter + 4)
    li      t1, NINE
    sw      t1, %lo(counter + 4)(t0)
    lw      a0, counter + 4
    addi    a0, a0, FIVE
    sw      a0, shared, t2
2:  auipc   t0, %pcrel_hi(shared)
    lw      a0, %pcrel_lo(2b)(t0)
    jal     sysp_put_byte

    la      t0, table
    lw      t1, 4(t0)
    add     t0, t0, t1
    jr      t0
first:
    put     1
second:
    beqz    zero, 3f                # too far for one instruction
    .fill   1100, 4, 0
    .p2align 4
3:  lw      t0, pointer
    jalr    t0
    li      a0, 0
    tail    sysp_exit
    .cfi_endproc
    .size main, . - main

    .pushsection .text.other, "ax", @progbits
other:
    li      a0, 'z'
    j       sysp_put_byte
    .popsection
    .option pop

    .section .rodata
    .balign 8
bytes:
    .byte   1, -1, 255, 'x'
    .half   0x1234, -2
    .word   0xDEADBEEF
    .balign 8, 0x55
    .dword  -0x123456789
    .ascii  "a,b#c;\"\x41\101\n", "é"
    .string "end"
    .zero   3
    .space  2, 7
    .short  bytes_end - bytes
bytes_end:
    .align  2
table:
    .word   first - table, second - table

    .data
pointer:
    .word   other

    .bss
counter:
    .skip   8
    .comm   shared, 4, 4
