# What sysi makes of `sysp/divide-bits.sysp`. `./x bless` writes it.

sysp_function sysi_div
    or a4, a2, a3
    beqz a4, .Lsysi_divide_bits_0_9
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
    call sysi_divu
    lw a3, 4(sp)
    lw a5, 8(sp)
    beq a3, a5, .Lsysi_divide_bits_0_8
    snez a4, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a4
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
    mv a5, a1
    bgez a1, .Lsysi_divide_bits_1_2
    snez a4, a0
    neg a5, a1
    neg a0, a0
    sub a5, a5, a4
.Lsysi_divide_bits_1_2:
    bgez a3, .Lsysi_divide_bits_1_4
    snez a4, a2
    neg a3, a3
    neg a2, a2
    sub a3, a3, a4
.Lsysi_divide_bits_1_4:
    sw a1, 8(sp)
    mv a1, a5
    call sysi_remu
    lw a2, 8(sp)
    bgez a2, .Lsysi_divide_bits_1_6
    snez a2, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a2
.Lsysi_divide_bits_1_6:
    lw ra, 12(sp)
    addi sp, sp, 16
    ret
sysp_end sysi_rem

sysp_function sysi_divide
    or a5, a2, a3
    beqz a5, .Lsysi_divide_bits_2_12
    slli a5, a1, 31
    srli t5, a1, 1
    srli t3, a0, 1
    or t3, t3, a5
    li t0, 0
    li t4, 0
    j .Lsysi_divide_bits_2_3
.Lsysi_divide_bits_2_2:
    srli a5, a2, 31
    slli a2, a2, 1
    slli a3, a3, 1
    or a3, a3, a5
    addi t0, t0, 1
    seqz a5, t0
    add t4, t4, a5
.Lsysi_divide_bits_2_3:
    sltu a5, t3, a2
    sltu t6, a3, t5
    sltu t1, t5, a3
    or t1, t1, a5
    bgeu t6, t1, .Lsysi_divide_bits_2_2
    li t2, 0
    li t1, 0
    j .Lsysi_divide_bits_2_6
.Lsysi_divide_bits_2_5:
    slli a5, a3, 31
    srli a3, a3, 1
    srli a2, a2, 1
    or a2, a2, a5
    addi t0, t0, -1
    sltiu a5, t0, -1
    addi t4, t4, -1
    add t4, t4, a5
.Lsysi_divide_bits_2_6:
    srli a5, t2, 31
    slli t2, t2, 1
    slli t1, t1, 1
    or t1, t1, a5
    sltu t5, a0, a2
    sltu a5, a3, a1
    sltu t3, a1, a3
    or t3, t3, t5
    bltu a5, t3, .Lsysi_divide_bits_2_8
    sltu a5, a0, a2
    sub a1, a1, a3
    sub a0, a0, a2
    sub a1, a1, a5
    addi t2, t2, 1
    seqz a5, t2
    add t1, t1, a5
.Lsysi_divide_bits_2_8:
    or a5, t0, t4
    bnez a5, .Lsysi_divide_bits_2_5
    bnez a4, .Lsysi_divide_bits_2_11
    mv a0, t2
    mv a1, t1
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
