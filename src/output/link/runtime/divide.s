# Division of the 64 bits in a1:a0 by those in a3:a2, for RV32. Each gives what RV64's instruction
# of that name would, when dividing by zero too.

# Leaves the unsigned quotient in a1:a0 and the remainder in a5:a4. Returns through t6; keeps a6.
sysp_function sysi_divide
    or      t0, a1, a3
    bnez    t0, 1f
    beqz    a2, 2f
    remu    a4, a0, a2
    divu    a0, a0, a2
    li      a5, 0
    jr      t6
1:  srli    t0, a2, 16
    or      t0, t0, a3
    bnez    t0, 3f
    beqz    a2, 2f
    remu    t0, a1, a2              # a divisor of 16 bits: long division in base 65536
    divu    a1, a1, a2
    slli    t0, t0, 16
    srli    t1, a0, 16
    or      t0, t0, t1
    divu    t2, t0, a2
    remu    t0, t0, a2
    slli    t0, t0, 16
    slli    t1, a0, 16
    srli    t1, t1, 16
    or      t0, t0, t1
    divu    a0, t0, a2
    remu    a4, t0, a2
    slli    t2, t2, 16
    or      a0, a0, t2
    li      a5, 0
    jr      t6
2:  mv      a4, a0
    mv      a5, a1
    li      a0, -1
    li      a1, -1
    jr      t6
3:  mv      a4, a0                  # otherwise a bit at a time, from the highest that can be set
    mv      a5, a1
    li      a0, 0
    li      a1, 0
    li      t2, 0
4:  bltz    a3, 5f
    bgtu    a3, a5, 5f
    srli    t0, a2, 31
    slli    a3, a3, 1
    or      a3, a3, t0
    slli    a2, a2, 1
    addi    t2, t2, 1
    j       4b
5:  srli    t0, a0, 31
    slli    a1, a1, 1
    or      a1, a1, t0
    slli    a0, a0, 1
    bltu    a5, a3, 7f
    sltu    t0, a4, a2
    bne     a5, a3, 6f
    bnez    t0, 7f
6:  sub     a4, a4, a2
    sub     a5, a5, a3
    sub     a5, a5, t0
    ori     a0, a0, 1
7:  slli    t0, a3, 31
    srli    a2, a2, 1
    or      a2, a2, t0
    srli    a3, a3, 1
    addi    t2, t2, -1
    bgez    t2, 5b
    jr      t6
sysp_end sysi_divide

    .macro sysi_negate_unless_positive sign, high, low
    bgez    \sign, .Lpositive\@
    snez    t0, \low
    neg     \low, \low
    add     \high, \high, t0
    neg     \high, \high
.Lpositive\@:
    .endm

sysp_function sysi_divu
    mv      t6, ra
    j       sysi_divide
sysp_end sysi_divu

sysp_function sysi_remu
    jal     t6, sysi_divide
    mv      a0, a4
    mv      a1, a5
    ret
sysp_end sysi_remu

sysp_function sysi_div
    or      a6, a2, a3
    beqz    a6, 1f
    xor     a6, a1, a3
1:  sysi_negate_unless_positive a1, a1, a0
    sysi_negate_unless_positive a3, a3, a2
    jal     t6, sysi_divide
    sysi_negate_unless_positive a6, a1, a0
    ret
sysp_end sysi_div

sysp_function sysi_rem
    mv      a6, a1
    sysi_negate_unless_positive a1, a1, a0
    sysi_negate_unless_positive a3, a3, a2
    jal     t6, sysi_divide
    mv      a0, a4
    mv      a1, a5
    sysi_negate_unless_positive a6, a1, a0
    ret
sysp_end sysi_rem
