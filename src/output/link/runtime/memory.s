# C's functions on memory. The loops of `memcpy` and `memset` are in sysp, which cannot see how an address
# is aligned, nor return one. Where size matters most, they go by bytes alone.

# Runs `words` as far as it can if a0 and `other` are aligned, then `bytes` on the rest, and gives a0.
    .macro sysi_words_then_bytes words, bytes, other
    addi    sp, sp, -32
    sx      ra, 0(sp)
    sx      a0, 8(sp)
    li      a3, 0
    .if .LFOR_SIZE == 0
    or      t0, a0, \other
    andi    t0, t0, .LWORD - 1
    bnez    t0, 1f
    sx      a1, 16(sp)
    sx      a2, 24(sp)
    srli    a2, a2, 1 + .LWORD / 4
    jal     \words
    lx      a0, 8(sp)
    lx      a1, 16(sp)
    lx      a2, 24(sp)
    andi    a3, a2, -.LWORD
    .endif
1:  jal     \bytes
    lx      a0, 8(sp)
    lx      ra, 0(sp)
    addi    sp, sp, 32
    ret
    .endm

sysp_function memcpy
    sysi_words_then_bytes sysi_copy_words, sysi_copy_bytes, a1
sysp_end memcpy

sysp_function memset
    andi    a1, a1, 255
    sysi_words_then_bytes sysi_fill_words, sysi_fill_bytes, zero
sysp_end memset

# Compiled code never calls this or `memcmp`. Its ranges may overlap, which sysp forbids.
sysp_function memmove
    mv      a3, a0
    li      a4, 1
    sub     t0, a0, a1
    bgeu    t0, a2, 2f
    add     a1, a1, a2
    add     a3, a3, a2
    addi    a1, a1, -1
    addi    a3, a3, -1
    li      a4, -1
1:  lbu     t0, 0(a1)
    sb      t0, 0(a3)
    add     a1, a1, a4
    add     a3, a3, a4
    addi    a2, a2, -1
2:  bnez    a2, 1b
    ret
sysp_end memmove

sysp_function memcmp
    add     a2, a2, a0
1:  beq     a0, a2, 2f
    lbu     t0, 0(a0)
    lbu     t1, 0(a1)
    addi    a0, a0, 1
    addi    a1, a1, 1
    beq     t0, t1, 1b
    sub     a0, t0, t1
    ret
2:  li      a0, 0
    ret
sysp_end memcmp

