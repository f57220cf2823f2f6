# What sysi makes of `sysp/divide.sysp`. `./x bless` writes it.

sysp_function sysi_div
    or a4, a2, a3
    beqz a4, .Lsysi_divide_0_9
    slti a4, a1, 0
    slti t0, a3, 0
    bgez a1, .Lsysi_divide_0_3
    snez a5, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a5
.Lsysi_divide_0_3:
    bgez a3, .Lsysi_divide_0_5
    snez a5, a2
    neg a3, a3
    neg a2, a2
    sub a3, a3, a5
.Lsysi_divide_0_5:
    addi sp, sp, -16
    sw ra, 12(sp)
    sw t0, 8(sp)
    sw a4, 4(sp)
    call sysi_divu
    lw a3, 4(sp)
    lw a5, 8(sp)
    beq a3, a5, .Lsysi_divide_0_8
    snez a4, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a4
.Lsysi_divide_0_8:
    lw ra, 12(sp)
    addi sp, sp, 16
    ret
.Lsysi_divide_0_9:
    li a0, -1
    li a1, -1
    ret
sysp_end sysi_div

sysp_function sysi_rem
    addi sp, sp, -32
    sw ra, 28(sp)
    mv a4, a1
    bgez a1, .Lsysi_divide_1_2
    snez a5, a0
    neg a4, a1
    neg a0, a0
    sub a4, a4, a5
.Lsysi_divide_1_2:
    bgez a3, .Lsysi_divide_1_4
    snez a5, a2
    neg a3, a3
    neg a2, a2
    sub a3, a3, a5
.Lsysi_divide_1_4:
    bnez a4, .Lsysi_divide_1_8
    bnez a3, .Lsysi_divide_1_8
    or a5, a2, a3
    beqz a5, .Lsysi_divide_1_8
    remu a0, a0, a2
    li a2, 0
    sw a1, 12(sp)
    mv a1, a2
    j .Lsysi_divide_1_9
.Lsysi_divide_1_8:
    sw a1, 12(sp)
    sw a0, 8(sp)
    mv a1, a4
    sw a4, 24(sp)
    sw a2, 16(sp)
    sw a3, 20(sp)
    call sysi_divu
    lw a2, 16(sp)
    mulhu a4, a0, a2
    lw a3, 20(sp)
    mul a3, a0, a3
    mul a1, a1, a2
    add a3, a3, a1
    mul a5, a0, a2
    add a4, a4, a3
    lw a0, 8(sp)
    sltu a2, a0, a5
    lw a1, 24(sp)
    sub a1, a1, a4
    sub a0, a0, a5
    sub a1, a1, a2
.Lsysi_divide_1_9:
    lw a2, 12(sp)
    bgez a2, .Lsysi_divide_1_11
    snez a2, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a2
.Lsysi_divide_1_11:
    lw ra, 28(sp)
    addi sp, sp, 32
    ret
sysp_end sysi_rem

sysp_function sysi_divu
    lui t2, 0x10
    beqz a3, .Lsysi_divide_2_14
    slli a4, a3, 16
    srli t5, a3, 16
    srli t1, a2, 16
    or t3, t1, a4
    li t4, -2
    sltiu t1, t3, -2
    mv t0, t3
    bltu t5, t1, .Lsysi_divide_2_3
    li t0, -2
.Lsysi_divide_2_3:
    addi t0, t0, 1
    bgeu a3, t4, 1f
    mv t4, a3
1:
    addi t4, t4, 1
    li t1, 0
    j .Lsysi_divide_2_8
.Lsysi_divide_2_4:
    li a5, 1
    bgeu a3, a1, .Lsysi_divide_2_7
    bgeu a1, t2, .Lsysi_divide_2_11
    slli a5, a1, 16
    srli a4, a0, 16
    or a5, a4, a5
    divu a5, a5, t0
.Lsysi_divide_2_7:
    add t1, t1, a5
    mulhu t6, a5, a2
    mul a4, a5, a3
    mul a5, a5, a2
    add t6, t6, a4
    sltu a4, a0, a5
    sub a1, a1, t6
    sub a0, a0, a5
    sub a1, a1, a4
.Lsysi_divide_2_8:
    sltu a5, a0, a2
    sltu t6, a3, a1
    sltu a4, a1, a3
    or a5, a4, a5
    bgeu t6, a5, .Lsysi_divide_2_4
.Lsysi_divide_2_9:
    li a1, 0
.Lsysi_divide_2_10:
    mv a0, t1
    ret
.Lsysi_divide_2_11:
    sltu a4, t3, a1
    bgeu t5, a4, .Lsysi_divide_2_13
    divu a5, a1, t0
    slli a5, a5, 16
    j .Lsysi_divide_2_7
.Lsysi_divide_2_13:
    divu a5, a1, t4
    j .Lsysi_divide_2_7
.Lsysi_divide_2_14:
    or a3, a2, a3
    beqz a3, .Lsysi_divide_2_28
    bnez a1, .Lsysi_divide_2_17
    divu t1, a0, a2
    j .Lsysi_divide_2_9
.Lsysi_divide_2_17:
    divu t5, a1, a2
    mul a3, t5, a2
    sub a1, a1, a3
    add a4, zero, a0
    sltu a3, a4, a0
    add a1, a1, a3
    bgeu a2, t2, .Lsysi_divide_2_21
    slli a1, a1, 16
    srli a3, a4, 16
    or a3, a3, a1
    divu t0, a3, a2
    mul a0, t0, a2
    sub a3, a3, a0
    slli a3, a3, 16
    slli a4, a4, 16
    srli a4, a4, 16
    add a3, a3, a4
    divu t4, a3, a2
    slli t0, t0, 16
.Lsysi_divide_2_19:
    add t0, t0, t4
    add t1, zero, t0
    sltu a1, t1, t0
    add a1, t5, a1
    j .Lsysi_divide_2_10
.Lsysi_divide_2_21:
    li a3, -1
    divu t2, a3, a2
    mul a3, a2, t2
    mulhu a5, a4, t2
    mul a1, a1, t2
    mul a4, a4, t2
    add a1, a5, a1
    slli a0, a1, 16
    srli t1, a1, 16
    srli a5, a4, 16
    or a0, a5, a0
    srli t4, a3, 16
    divu t0, a1, t4
    mulhu a5, t0, a3
    mul a2, t0, a3
    j .Lsysi_divide_2_23
.Lsysi_divide_2_22:
    sltu a1, a2, a3
    sub a2, a2, a3
    sub a5, a5, a1
    addi t0, t0, -1
.Lsysi_divide_2_23:
    sltu t2, a0, a2
    sltu t3, a5, t1
    sltu a1, t1, a5
    or a1, a1, t2
    bltu t3, a1, .Lsysi_divide_2_22
    mul a2, t0, a3
    sub a0, a0, a2
    srli t1, a0, 16
    slli a0, a0, 16
    slli a4, a4, 16
    srli a4, a4, 16
    add a0, a0, a4
    sltu a2, a0, a4
    add t1, t1, a2
    slli a5, t1, 16
    srli a1, a0, 16
    or a5, a1, a5
    divu t4, a5, t4
    mulhu a4, t4, a3
    mul a5, t4, a3
    j .Lsysi_divide_2_26
.Lsysi_divide_2_25:
    sltu a2, a5, a3
    sub a5, a5, a3
    sub a4, a4, a2
    addi t4, t4, -1
.Lsysi_divide_2_26:
    sltu a1, a0, a5
    sltu t2, a4, t1
    sltu a2, t1, a4
    or a1, a2, a1
    bltu t2, a1, .Lsysi_divide_2_25
    slli t0, t0, 16
    j .Lsysi_divide_2_19
.Lsysi_divide_2_28:
    li a0, -1
    li a1, -1
    ret
sysp_end sysi_divu

sysp_function sysi_remu
    bnez a1, .Lsysi_divide_3_4
    bnez a3, .Lsysi_divide_3_4
    or a4, a2, a3
    beqz a4, .Lsysi_divide_3_4
    remu a0, a0, a2
    li a1, 0
    ret
.Lsysi_divide_3_4:
    addi sp, sp, -32
    sw ra, 28(sp)
    sw a0, 12(sp)
    sw a1, 16(sp)
    sw a2, 20(sp)
    sw a3, 24(sp)
    call sysi_divu
    lw a4, 20(sp)
    mulhu a2, a0, a4
    lw a3, 24(sp)
    mul a3, a0, a3
    mul a1, a1, a4
    add a3, a3, a1
    mul a5, a0, a4
    add a2, a2, a3
    lw a0, 12(sp)
    sltu a3, a0, a5
    lw a1, 16(sp)
    sub a1, a1, a2
    sub a0, a0, a5
    sub a1, a1, a3
    lw ra, 28(sp)
    addi sp, sp, 32
    ret
sysp_end sysi_remu
