# Copying and filling: four words at a time where the addresses allow, then words, then bytes.
# Where size matters most, only bytes.

sysp_function memmove
    sub     t0, a0, a1
    bgeu    t0, a2, .Lcopy_up
    add     a1, a1, a2
    add     a3, a0, a2
    .if .LFOR_SIZE == 0
    or      t0, a1, a3
    andi    t0, t0, .LWORD - 1
    bnez    t0, 2f
    andi    t1, a2, .LWORD - 1
    add     t1, t1, a0
    beq     a3, t1, 2f
1:  addi    a1, a1, -.LWORD
    addi    a3, a3, -.LWORD
    lx      t0, 0(a1)
    sx      t0, 0(a3)
    bne     a3, t1, 1b
    .endif
2:  beq     a3, a0, 4f
3:  addi    a1, a1, -1
    addi    a3, a3, -1
    lbu     t0, 0(a1)
    sb      t0, 0(a3)
    bne     a3, a0, 3b
4:  ret
sysp_end memmove

    .weak memcpy
    .type memcpy, @function
memcpy:
.Lcopy_up:
    mv      a3, a0
    add     a4, a0, a2
    .if .LFOR_SIZE == 0
    or      t0, a0, a1
    andi    t0, t0, .LWORD - 1
    bnez    t0, 4f
    andi    t1, a2, -4 * .LWORD
    beqz    t1, 2f
    add     t1, t1, a0
1:  lx      t0, 0(a1)
    lx      t2, .LWORD(a1)
    lx      a5, 2 * .LWORD(a1)
    lx      a2, 3 * .LWORD(a1)
    sx      t0, 0(a3)
    sx      t2, .LWORD(a3)
    sx      a5, 2 * .LWORD(a3)
    sx      a2, 3 * .LWORD(a3)
    addi    a1, a1, 4 * .LWORD
    addi    a3, a3, 4 * .LWORD
    bne     a3, t1, 1b
2:  andi    t1, a4, -.LWORD
    beq     a3, t1, 4f
3:  lx      t0, 0(a1)
    sx      t0, 0(a3)
    addi    a1, a1, .LWORD
    addi    a3, a3, .LWORD
    bne     a3, t1, 3b
    .endif
4:  beq     a3, a4, 6f
5:  lbu     t0, 0(a1)
    sb      t0, 0(a3)
    addi    a1, a1, 1
    addi    a3, a3, 1
    bne     a3, a4, 5b
6:  ret
sysp_end memcpy

sysp_function memset
    mv      a3, a0
    add     a4, a0, a2
    .if .LFOR_SIZE == 0
    andi    a1, a1, 255
    beqz    a1, 2f
    .irp count, 8, 16, 32
    .if \count < 8 * .LWORD
    slli    t0, a1, \count
    or      a1, a1, t0
    .endif
    .endr
    j       2f
1:  beq     a3, a4, 7f
    sb      a1, 0(a3)
    addi    a3, a3, 1
2:  andi    t0, a3, .LWORD - 1
    bnez    t0, 1b
    sub     t1, a4, a3
    andi    t1, t1, -4 * .LWORD
    beqz    t1, 4f
    add     t1, t1, a3
3:  sx      a1, 0(a3)
    sx      a1, .LWORD(a3)
    sx      a1, 2 * .LWORD(a3)
    sx      a1, 3 * .LWORD(a3)
    addi    a3, a3, 4 * .LWORD
    bne     a3, t1, 3b
4:  andi    t1, a4, -.LWORD
    beq     a3, t1, 6f
5:  sx      a1, 0(a3)
    addi    a3, a3, .LWORD
    bne     a3, t1, 5b
    .endif
6:  beq     a3, a4, 7f
    sb      a1, 0(a3)
    addi    a3, a3, 1
    j       6b
7:  ret
sysp_end memset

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

