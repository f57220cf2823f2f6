# What sysi makes of `sysp/divide-bits.sysp`. `./x bless` writes it.

sysp_function sysi_div
    or a5, a2, a3
    beqz a5, .Lsysi_divide_bits_0_9
    slti a4, a1, 0
    slti t0, a3, 0
    bgez a1, .Lsysi_divide_bits_0_3
    snez a5, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a5
.Lsysi_divide_bits_0_3:
    bgez a3, .Lsysi_divide_bits_0_5
    snez a5, a2
    neg a3, a3
    neg a2, a2
    sub a3, a3, a5
.Lsysi_divide_bits_0_5:
    addi sp, sp, -16
    sw ra, 12(sp)
    sw t0, 8(sp)
    sw a4, 4(sp)
    li a4, 0
    call sysi_divide
    lw a5, 4(sp)
    lw a4, 8(sp)
    beq a5, a4, .Lsysi_divide_bits_0_8
    snez a5, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a5
.Lsysi_divide_bits_0_8:
    lw ra, 12(sp)
    addi sp, sp, 16
    ret
.Lsysi_divide_bits_0_9:
    li a0, -1
    li a1, -1
    ret
sysp_end sysi_div

sysp_function sysi_rem
    addi sp, sp, -16
    sw ra, 12(sp)
    bgez a1, .Lsysi_divide_bits_1_7
    snez a5, a0
    neg a4, a1
    neg a0, a0
    sub a5, a4, a5
.Lsysi_divide_bits_1_2:
    bgez a3, .Lsysi_divide_bits_1_4
    snez a4, a2
    neg a3, a3
    neg a2, a2
    sub a3, a3, a4
.Lsysi_divide_bits_1_4:
    sw a1, 8(sp)
    mv a1, a5
    li a4, 1
    call sysi_divide
    lw a5, 8(sp)
    bgez a5, .Lsysi_divide_bits_1_6
    snez a5, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a5
.Lsysi_divide_bits_1_6:
    lw ra, 12(sp)
    addi sp, sp, 16
    ret
.Lsysi_divide_bits_1_7:
    mv a5, a1
    j .Lsysi_divide_bits_1_2
sysp_end sysi_rem

sysp_function sysi_divide
    or a5, a2, a3
    beqz a5, .Lsysi_divide_bits_2_12
    slli a5, a1, 31
    srli t0, a1, 1
    srli t2, a0, 1
    or t2, t2, a5
    li a5, 0
    li t1, 0
    j .Lsysi_divide_bits_2_3
.Lsysi_divide_bits_2_2:
    srli t3, a2, 31
    slli a2, a2, 1
    slli a3, a3, 1
    or a3, a3, t3
    addi a5, a5, 1
    seqz t3, a5
    add t1, t1, t3
.Lsysi_divide_bits_2_3:
    sltu t3, t2, a2
    sltu t4, a3, t0
    sltu t5, t0, a3
    or t5, t5, t3
    bgeu t4, t5, .Lsysi_divide_bits_2_2
    li t0, 0
    li t2, 0
    j .Lsysi_divide_bits_2_6
.Lsysi_divide_bits_2_5:
    slli t3, a3, 31
    srli a3, a3, 1
    srli a2, a2, 1
    or a2, a2, t3
    addi a5, a5, -1
    sltiu t3, a5, -1
    addi t1, t1, -1
    add t1, t1, t3
.Lsysi_divide_bits_2_6:
    srli t3, t0, 31
    slli t0, t0, 1
    slli t2, t2, 1
    or t2, t2, t3
    sltu t3, a0, a2
    sltu t4, a3, a1
    sltu t5, a1, a3
    or t5, t5, t3
    bltu t4, t5, .Lsysi_divide_bits_2_8
    sltu t3, a0, a2
    sub a1, a1, a3
    sub a0, a0, a2
    sub a1, a1, t3
    addi t0, t0, 1
    seqz t3, t0
    add t2, t2, t3
.Lsysi_divide_bits_2_8:
    or t3, a5, t1
    bnez t3, .Lsysi_divide_bits_2_5
    bnez a4, .Lsysi_divide_bits_2_11
    mv a0, t0
    mv a1, t2
.Lsysi_divide_bits_2_11:
    ret
.Lsysi_divide_bits_2_12:
    bnez a4, .Lsysi_divide_bits_2_14
    li a0, -1
    li a1, -1
.Lsysi_divide_bits_2_14:
    ret
sysp_end sysi_divide

sysp_function sysi_divu
    addi sp, sp, -16
    sw ra, 12(sp)
    li a4, 0
    call sysi_divide
    lw ra, 12(sp)
    addi sp, sp, 16
    ret
sysp_end sysi_divu

sysp_function sysi_remu
    addi sp, sp, -16
    sw ra, 12(sp)
    li a4, 1
    call sysi_divide
    lw ra, 12(sp)
    addi sp, sp, 16
    ret
sysp_end sysi_remu
