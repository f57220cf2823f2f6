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
    addi sp, sp, -12
    sw ra, 8(sp)
    sw t0, 4(sp)
    sw a4, 0(sp)
    call sysi_divu
    lw a3, 0(sp)
    lw a5, 4(sp)
    beq a3, a5, .Lsysi_divide_bits_0_8
    snez a4, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a4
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
    sw a1, 0(sp)
    mv a1, a5
    call sysi_remu
    lw a2, 0(sp)
    bgez a2, .Lsysi_divide_bits_1_6
    snez a2, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a2
.Lsysi_divide_bits_1_6:
    lw ra, 4(sp)
    addi sp, sp, 8
    ret
sysp_end sysi_rem

sysp_function sysi_divide
    or a5, a2, a3
    beqz a5, .Lsysi_divide_bits_2_13
    addi sp, sp, -12
    sw s0, 8(sp)
    sw s1, 4(sp)
    slli s0, a1, 31
    srli s1, a1, 1
    srli a5, a0, 1
    or s0, a5, s0
    li t1, 0
    li t2, 0
    sw a4, 0(sp)
    j .Lsysi_divide_bits_2_4
.Lsysi_divide_bits_2_3:
    srli a5, a2, 31
    slli a2, a2, 1
    slli a3, a3, 1
    or a3, a3, a5
    addi t1, t1, 1
    seqz t0, t1
    add t2, t2, t0
.Lsysi_divide_bits_2_4:
    sltu a4, s0, a2
    sltu t0, a3, s1
    sltu a5, s1, a3
    or a5, a5, a4
    bgeu t0, a5, .Lsysi_divide_bits_2_3
    li t0, 0
    li a5, 0
    j .Lsysi_divide_bits_2_7
.Lsysi_divide_bits_2_6:
    slli s1, a3, 31
    srli a3, a3, 1
    srli a2, a2, 1
    or a2, a2, s1
    addi t1, t1, -1
    sltiu s0, t1, -1
    addi t2, t2, -1
    add t2, t2, s0
.Lsysi_divide_bits_2_7:
    srli s0, t0, 31
    slli t0, t0, 1
    slli a5, a5, 1
    or a5, a5, s0
    sltu a4, a0, a2
    sltu s1, a3, a1
    sltu s0, a1, a3
    or a4, s0, a4
    bltu s1, a4, .Lsysi_divide_bits_2_9
    sltu a4, a0, a2
    sub a1, a1, a3
    sub a0, a0, a2
    sub a1, a1, a4
    addi t0, t0, 1
    seqz s0, t0
    add a5, a5, s0
.Lsysi_divide_bits_2_9:
    or s0, t1, t2
    bnez s0, .Lsysi_divide_bits_2_6
    lw a3, 0(sp)
    bnez a3, .Lsysi_divide_bits_2_12
    mv a0, t0
    mv a1, a5
.Lsysi_divide_bits_2_12:
    lw s0, 8(sp)
    lw s1, 4(sp)
    addi sp, sp, 12
    ret
.Lsysi_divide_bits_2_13:
    bnez a4, .Lsysi_divide_bits_2_15
    li a0, -1
    li a1, -1
.Lsysi_divide_bits_2_15:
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
