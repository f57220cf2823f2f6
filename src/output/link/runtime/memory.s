# C's functions on memory. Their loops are in sysp, which cannot see how an address
# is aligned or where it lies. Where size matters most, they go by bytes alone.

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

# Two ranges that overlap are one row to sysp, which starts at the lower. Each routine gives back a3.
sysp_function memmove
    mv      a3, a0
    sub     a4, a0, a1
    bltu    a4, a2, 1f
    neg     a4, a4
    bltu    a4, a2, 2f
    j       sysi_move_apart
1:  mv      a0, a1
    mv      a1, a4
    j       sysi_move_up
2:  mv      a1, a4
    j       sysi_move_down
sysp_end memmove

sysp_function memcmp
    j       sysi_compare_bytes
sysp_end memcmp
