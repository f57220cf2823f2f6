# For a target without them: `sysi_op_X` gives what the instruction `X a0, a0, a1` would.

# An instruction on 32 bits, by the routine for whole registers, which keeps t1.
    .macro sysi_on_words name, routine, extend
    .if .LWORD == 8
sysp_function \name
    \extend a0, a0
    \extend a1, a1
    mv      t1, ra
    jal     \routine
    sext.w  a0, a0
    jr      t1
sysp_end \name
    .endif
    .endm

    .if .LMULTIPLIES == 0
sysp_function sysi_op_mul
    mv      a2, a0
    li      a0, 0
1:  andi    a3, a1, 1
    beqz    a3, 2f
    add     a0, a0, a2
2:  srli    a1, a1, 1
    slli    a2, a2, 1
    bnez    a1, 1b
    ret
sysp_end sysi_op_mul

# The high half of the unsigned product, less a5.
sysp_function sysi_high_product
    mv      a2, a0
    li      a0, 0
    beqz    a2, 3f
    li      a4, 8 * .LWORD
1:  andi    a3, a1, 1
    beqz    a3, 2f
    add     a0, a0, a2
    sltu    a3, a0, a2
    slli    a3, a3, 8 * .LWORD - 1
2:  srli    a0, a0, 1
    or      a0, a0, a3
    srli    a1, a1, 1
    addi    a4, a4, -1
    or      a3, a0, a1
    beqz    a3, 3f
    bnez    a4, 1b
3:  sub     a0, a0, a5
    ret
sysp_end sysi_high_product

sysp_function sysi_op_mulhu
    li      a5, 0
    j       sysi_high_product
sysp_end sysi_op_mulhu

sysp_function sysi_op_mulhsu
    srai    a5, a0, 8 * .LWORD - 1
    and     a5, a5, a1
    j       sysi_high_product
sysp_end sysi_op_mulhsu

sysp_function sysi_op_mulh
    srai    a5, a0, 8 * .LWORD - 1
    and     a5, a5, a1
    srai    a4, a1, 8 * .LWORD - 1
    and     a4, a4, a0
    add     a5, a5, a4
    j       sysi_high_product
sysp_end sysi_op_mulh

    sysi_on_words sysi_op_mulw, sysi_op_mul, zext.w
    .endif

    .if .LDIVIDES == 0
# Leaves the unsigned quotient in a0 and the remainder in a2. Returns through t2; keeps a4 and a5.
sysp_function sysi_long_division
    mv      a2, a0
    li      a0, -1
    beqz    a1, 4f
    li      a0, 0
    li      a3, 1
1:  bltz    a1, 2f
    bgeu    a1, a2, 2f
    slli    a1, a1, 1
    slli    a3, a3, 1
    j       1b
2:  bltu    a2, a1, 3f
    sub     a2, a2, a1
    or      a0, a0, a3
3:  srli    a1, a1, 1
    srli    a3, a3, 1
    bnez    a3, 2b
4:  jr      t2
sysp_end sysi_long_division

sysp_function sysi_op_divu
    mv      t2, ra
    j       sysi_long_division
sysp_end sysi_op_divu

sysp_function sysi_op_remu
    jal     t2, sysi_long_division
    mv      a0, a2
    ret
sysp_end sysi_op_remu

    .macro sysi_negate_if_negative sign, value
    bgez    \sign, .Lpositive\@
    neg     \value, \value
.Lpositive\@:
    .endm

sysp_function sysi_op_div
    mv      a5, a1
    beqz    a1, 1f
    xor     a5, a0, a1
1:  sysi_negate_if_negative a0, a0
    sysi_negate_if_negative a1, a1
    jal     t2, sysi_long_division
    sysi_negate_if_negative a5, a0
    ret
sysp_end sysi_op_div

sysp_function sysi_op_rem
    mv      a5, a0
    sysi_negate_if_negative a0, a0
    sysi_negate_if_negative a1, a1
    jal     t2, sysi_long_division
    mv      a0, a2
    sysi_negate_if_negative a5, a0
    ret
sysp_end sysi_op_rem

    sysi_on_words sysi_op_divw, sysi_op_div, sext.w
    sysi_on_words sysi_op_remw, sysi_op_rem, sext.w
    sysi_on_words sysi_op_divuw, sysi_op_divu, zext.w
    sysi_on_words sysi_op_remuw, sysi_op_remu, zext.w
    .endif

