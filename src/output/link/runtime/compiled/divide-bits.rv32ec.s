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
    addi sp, sp, -12
    sw ra, 8(sp)
    sw t0, 4(sp)
    sw a4, 0(sp)
    li a4, 0
    call sysi_divide
    lw a5, 0(sp)
    lw a4, 4(sp)
    beq a5, a4, .Lsysi_divide_bits_0_8
    snez a5, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a5
.Lsysi_divide_bits_0_8:
    lw ra, 8(sp)
    addi sp, sp, 12
    ret
.Lsysi_divide_bits_0_9:
    li a0, -1
    li a1, -1
    ret
sysp_end sysi_div

sysp_function sysi_rem
    addi sp, sp, -8
    sw ra, 4(sp)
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
    sw a1, 0(sp)
    mv a1, a5
    li a4, 1
    call sysi_divide
    lw a5, 0(sp)
    bgez a5, .Lsysi_divide_bits_1_6
    snez a5, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a5
.Lsysi_divide_bits_1_6:
    lw ra, 4(sp)
    addi sp, sp, 8
    ret
.Lsysi_divide_bits_1_7:
    mv a5, a1
    j .Lsysi_divide_bits_1_2
sysp_end sysi_rem

sysp_function sysi_divide
    or a5, a2, a3
    beqz a5, .Lsysi_divide_bits_2_14
    mv t2, a4
    mv a4, a2
    mv a5, a3
    addi sp, sp, -12
    sw s0, 8(sp)
    sw s1, 4(sp)
    slli a3, a1, 31
    srli a2, a1, 1
    srli t1, a0, 1
    or t1, t1, a3
    li a3, 0
    li t0, 0
    sw t2, 0(sp)
    j .Lsysi_divide_bits_2_5
.Lsysi_divide_bits_2_4:
    srli t2, a4, 31
    slli a4, a4, 1
    slli a5, a5, 1
    or a5, a5, t2
    addi a3, a3, 1
    seqz t2, a3
    add t0, t0, t2
.Lsysi_divide_bits_2_5:
    sltu t2, t1, a4
    sltu s0, a5, a2
    sltu s1, a2, a5
    or s1, s1, t2
    bgeu s0, s1, .Lsysi_divide_bits_2_4
    li a2, 0
    li t1, 0
    j .Lsysi_divide_bits_2_8
.Lsysi_divide_bits_2_7:
    slli t2, a5, 31
    srli a5, a5, 1
    srli a4, a4, 1
    or a4, a4, t2
    addi a3, a3, -1
    sltiu t2, a3, -1
    addi t0, t0, -1
    add t0, t0, t2
.Lsysi_divide_bits_2_8:
    srli t2, a2, 31
    slli a2, a2, 1
    slli t1, t1, 1
    or t1, t1, t2
    sltu t2, a0, a4
    sltu s0, a5, a1
    sltu s1, a1, a5
    or s1, s1, t2
    bltu s0, s1, .Lsysi_divide_bits_2_10
    sltu t2, a0, a4
    sub a1, a1, a5
    sub a0, a0, a4
    sub a1, a1, t2
    addi a2, a2, 1
    seqz t2, a2
    add t1, t1, t2
.Lsysi_divide_bits_2_10:
    or t2, a3, t0
    bnez t2, .Lsysi_divide_bits_2_7
    lw a5, 0(sp)
    bnez a5, .Lsysi_divide_bits_2_13
    mv a0, a2
    mv a1, t1
.Lsysi_divide_bits_2_13:
    lw s0, 8(sp)
    lw s1, 4(sp)
    addi sp, sp, 12
    ret
.Lsysi_divide_bits_2_14:
    bnez a4, .Lsysi_divide_bits_2_16
    li a0, -1
    li a1, -1
.Lsysi_divide_bits_2_16:
    ret
sysp_end sysi_divide

sysp_function sysi_divu
    addi sp, sp, -4
    sw ra, 0(sp)
    li a4, 0
    call sysi_divide
    lw ra, 0(sp)
    addi sp, sp, 4
    ret
sysp_end sysi_divu

sysp_function sysi_remu
    addi sp, sp, -4
    sw ra, 0(sp)
    li a4, 1
    call sysi_divide
    lw ra, 0(sp)
    addi sp, sp, 4
    ret
sysp_end sysi_remu
