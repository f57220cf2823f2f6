# What code with secrets calls. No branch or address here depends on a secret.

# Clears a2 bytes below the stack pointer, and each scratch register but a0 and a1.
sysp_function sysi_op_scrub
    sub     t1, sp, a2
    beqz    a2, 2f
1:  sx      zero, 0(t1)
    addi    t1, t1, .LWORD
    bne     t1, sp, 1b
2:  li      t0, 0
    li      t2, 0
    li      a3, 0
    li      a4, 0
    li      a5, 0
    .if .LEMBEDDED == 0
    li      a6, 0
    li      a7, 0
    li      t3, 0
    li      t4, 0
    li      t5, 0
    li      t6, 0
    .endif
    ret
sysp_end sysi_op_scrub

    .if .LMULTIPLIES == 0
    .macro sysi_steady_product name, bits
sysp_function \name
    mv      a2, a0
    li      a0, 0
    li      a4, \bits
1:  andi    a3, a1, 1
    neg     a3, a3
    and     a3, a3, a2
    add     a0, a0, a3
    srli    a1, a1, 1
    slli    a2, a2, 1
    addi    a4, a4, -1
    bnez    a4, 1b
    .if \bits != 8 * .LWORD
    sext.w  a0, a0
    .endif
    ret
sysp_end \name
    .endm

    sysi_steady_product sysi_steady_mul, (8*.LWORD)
    .if .LWORD == 8
    sysi_steady_product sysi_steady_mulw, 32
    .endif

# The high half of the unsigned product, less a5.
sysp_function sysi_steady_high
    mv      a2, a0
    li      a0, 0
    li      a4, 8 * .LWORD
1:  andi    a3, a1, 1
    neg     a3, a3
    and     a3, a3, a2
    add     a0, a0, a3
    sltu    a3, a0, a3
    slli    a3, a3, 8 * .LWORD - 1
    srli    a0, a0, 1
    or      a0, a0, a3
    srli    a1, a1, 1
    addi    a4, a4, -1
    bnez    a4, 1b
    sub     a0, a0, a5
    ret
sysp_end sysi_steady_high

sysp_function sysi_steady_mulhu
    li      a5, 0
    j       sysi_steady_high
sysp_end sysi_steady_mulhu

sysp_function sysi_steady_mulhsu
    srai    a5, a0, 8 * .LWORD - 1
    and     a5, a5, a1
    j       sysi_steady_high
sysp_end sysi_steady_mulhsu

sysp_function sysi_steady_mulh
    srai    a5, a0, 8 * .LWORD - 1
    and     a5, a5, a1
    srai    a4, a1, 8 * .LWORD - 1
    and     a4, a4, a0
    add     a5, a5, a4
    j       sysi_steady_high
sysp_end sysi_steady_mulh
    .endif
