# Division of the 64 bits in a1:a0 by those in a3:a2, for RV32. Each gives what RV64's instruction
# of that name would, when dividing by zero too.

# One digit of long division in base 65536. The divisor a4 has its top bit set, and its two digits
# in t0 and t1. Brings the digit a2 down beside the remainder a1. The first guess is at most 2 too high.
    .macro sysi_divide_digit digit
    divu    \digit, a1, t0
    remu    a1, a1, t0
    mul     a3, \digit, t1
    slli    a1, a1, 16
    or      a1, a1, a2
    bgeu    a1, a3, .Lright\@
    addi    \digit, \digit, -1
    add     a1, a1, a4
    bltu    a1, a4, .Lright\@
    bgeu    a1, a3, .Lright\@
    addi    \digit, \digit, -1
    add     a1, a1, a4
.Lright\@:
    sub     a1, a1, a3
    .endm

# If the remainder a5:a4 is at least the divisor, moves one divisor from it to the quotient.
    .macro sysi_take_divisor
    bltu    a5, a3, .Lless\@
    sltu    t0, a4, a2
    bne     a5, a3, .Lmore\@
    bnez    t0, .Lless\@
.Lmore\@:
    sub     a4, a4, a2
    sub     a5, a5, a3
    sub     a5, a5, t0
    addi    a0, a0, 1
.Lless\@:
    .endm

# Leaves the unsigned quotient in a1:a0 and the remainder in a5:a4. Returns through t2.
sysp_function sysi_divide
    .if .LDIVIDES
    or      t0, a1, a3
    bnez    t0, 1f
    beqz    a2, 9f
    remu    a4, a0, a2
    divu    a0, a0, a2
    li      a5, 0
    jr      t2
1:  srli    t0, a2, 16
    or      t0, t0, a3
    bnez    t0, 2f
    beqz    a2, 9f
    remu    t0, a1, a2              # a divisor of one digit
    divu    a1, a1, a2
    slli    t0, t0, 16
    srli    t1, a0, 16
    or      t0, t0, t1
    divu    a5, t0, a2
    remu    t0, t0, a2
    slli    t0, t0, 16
    slli    t1, a0, 16
    srli    t1, t1, 16
    or      t0, t0, t1
    divu    a0, t0, a2
    remu    a4, t0, a2
    slli    a5, a5, 16
    or      a0, a0, a5
    li      a5, 0
    jr      t2

2:  addi    sp, sp, -32
    sw      a0, 0(sp)
    sw      a1, 4(sp)
    sw      a2, 8(sp)
    sw      a3, 12(sp)
    sw      s0, 16(sp)
    mv      a4, a3
    bnez    a3, 3f
    mv      a4, a2
3:  li      s0, 0                   # how far the divisor's top word moves up
    .irp count, 16, 8, 4, 2, 1
    srli    t0, a4, 32 - \count
    bnez    t0, 1f
    slli    a4, a4, \count
    addi    s0, s0, \count
1:
    .endr
    not     t1, s0
    bnez    a3, 4f
    remu    a1, a1, a2              # a divisor of one word: the dividend moves up with it
    sll     a1, a1, s0
    srli    t0, a0, 1
    srl     t0, t0, t1
    or      a1, a1, t0
    sll     a0, a0, s0
    j       5f
4:  srli    t0, a2, 1               # of two: its top 32 bits divide half the dividend
    srl     t0, t0, t1
    or      a4, a4, t0
    slli    t0, a1, 31
    srli    a0, a0, 1
    or      a0, a0, t0
    srli    a1, a1, 1
5:  srli    t0, a4, 16
    slli    t1, a4, 16
    srli    t1, t1, 16
    srli    a2, a0, 16
    sysi_divide_digit a5
    slli    a2, a0, 16
    srli    a2, a2, 16
    sysi_divide_digit a0
    slli    a5, a5, 16
    add     a0, a0, a5
    lw      a5, 4(sp)
    lw      a2, 8(sp)
    lw      a3, 12(sp)
    bnez    a3, 6f
    srl     a4, a1, s0
    divu    a1, a5, a2
    li      a5, 0
    j       7f
6:  not     t1, s0                  # scaled back, that is the quotient or one more
    srl     a0, a0, t1
    snez    t0, a0
    sub     a0, a0, t0
    lw      a4, 0(sp)
    mul     t0, a0, a3
    sub     a5, a5, t0
    mulhu   t0, a0, a2
    sub     a5, a5, t0
    mul     t0, a0, a2
    sltu    t1, a4, t0
    sub     a4, a4, t0
    sub     a5, a5, t1
    li      a1, 0
    sysi_take_divisor
7:  lw      s0, 16(sp)
    addi    sp, sp, 32
    jr      t2

    .else
    or      t0, a2, a3              # a bit at a time, from the highest that can be set
    beqz    t0, 9f
    mv      a4, a0
    mv      a5, a1
    li      a0, 0
    li      a1, 0
    li      t1, 0
1:  bltz    a3, 3f
    bltu    a3, a5, 2f
    bne     a3, a5, 3f
    bgeu    a2, a4, 3f
2:  srli    t0, a2, 31
    slli    a3, a3, 1
    or      a3, a3, t0
    slli    a2, a2, 1
    addi    t1, t1, 1
    j       1b
3:  srli    t0, a0, 31
    slli    a1, a1, 1
    or      a1, a1, t0
    slli    a0, a0, 1
    sysi_take_divisor
    slli    t0, a3, 31
    srli    a2, a2, 1
    or      a2, a2, t0
    srli    a3, a3, 1
    addi    t1, t1, -1
    bgez    t1, 3b
    jr      t2
    .endif

9:  mv      a4, a0
    mv      a5, a1
    li      a0, -1
    li      a1, -1
    jr      t2
sysp_end sysi_divide

    .macro sysi_negate high, low
    snez    t0, \low
    neg     \low, \low
    add     \high, \high, t0
    neg     \high, \high
    .endm

sysp_function sysi_divu
    mv      t2, ra
    j       sysi_divide
sysp_end sysi_divu

sysp_function sysi_remu
    jal     t2, sysi_divide
    mv      a0, a4
    mv      a1, a5
    ret
sysp_end sysi_remu

sysp_function sysi_div
    mv      t2, ra
    xor     t1, a1, a3
    bgez    a1, 1f
    sysi_negate a1, a0
1:  bgez    a3, 2f
    sysi_negate a3, a2
2:  or      t0, a2, a3
    beqz    t0, 3f
    bltz    t1, 4f
3:  j       sysi_divide
4:  jal     t2, sysi_divide
    sysi_negate a1, a0
    ret
sysp_end sysi_div

sysp_function sysi_rem
    bgez    a3, 1f
    sysi_negate a3, a2
1:  bltz    a1, 2f
    jal     t2, sysi_divide
    j       3f
2:  sysi_negate a1, a0
    jal     t2, sysi_divide
    sysi_negate a5, a4
3:  mv      a0, a4
    mv      a1, a5
    ret
sysp_end sysi_rem

