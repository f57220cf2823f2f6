# What sysi makes of `sysp/divide.sysp`. `./x bless` writes it.

sysp_function sysi_div
    or a5, a2, a3
    beqz a5, .Lsysi_divide_0_9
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
    lw a5, 4(sp)
    lw a4, 8(sp)
    beq a5, a4, .Lsysi_divide_0_8
    snez a5, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a5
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
    bgez a1, .Lsysi_divide_1_7
    snez a5, a0
    neg a4, a1
    neg a0, a0
    sub a5, a4, a5
.Lsysi_divide_1_2:
    bgez a3, .Lsysi_divide_1_4
    snez a4, a2
    neg a3, a3
    neg a2, a2
    sub a3, a3, a4
.Lsysi_divide_1_4:
    sw a1, 12(sp)
    sw a0, 8(sp)
    mv a1, a5
    sw a5, 24(sp)
    sw a2, 16(sp)
    sw a3, 20(sp)
    call sysi_divu
    lw a5, 16(sp)
    mulhu a4, a0, a5
    lw a3, 20(sp)
    mul a3, a0, a3
    mul a1, a1, a5
    add a3, a3, a1
    mul a0, a0, a5
    add a4, a4, a3
    lw a5, 8(sp)
    sltu a3, a5, a0
    lw a1, 24(sp)
    sub a1, a1, a4
    sub a0, a5, a0
    sub a1, a1, a3
    lw a5, 12(sp)
    bgez a5, .Lsysi_divide_1_6
    snez a5, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a5
.Lsysi_divide_1_6:
    lw ra, 28(sp)
    addi sp, sp, 32
    ret
.Lsysi_divide_1_7:
    mv a5, a1
    j .Lsysi_divide_1_2
sysp_end sysi_rem

sysp_function sysi_divu
    beqz a3, .Lsysi_divide_2_13
    slli a5, a3, 16
    srli t1, a3, 16
    srli t0, a2, 16
    or t0, t0, a5
    li a5, -2
    sltiu a4, t0, -2
    sltu a4, t1, a4
    neg a4, a4
    xori t2, t0, -2
    and t2, t2, a4
    xori t2, t2, -2
    addi t2, t2, 1
    bgeu a3, a5, 1f
    mv a5, a3
1:
    addi t3, a5, 1
    li a4, 0
    j .Lsysi_divide_2_5
.Lsysi_divide_2_2:
    bltu a3, a1, .Lsysi_divide_2_8
    li a5, 1
.Lsysi_divide_2_4:
    add a4, a4, a5
    mulhu t4, a5, a2
    mul t5, a5, a3
    mul a5, a5, a2
    add t4, t4, t5
    sltu t5, a0, a5
    sub a1, a1, t4
    sub a0, a0, a5
    sub a1, a1, t5
.Lsysi_divide_2_5:
    sltu a5, a0, a2
    sltu t4, a3, a1
    sltu t5, a1, a3
    or t5, t5, a5
    bgeu t4, t5, .Lsysi_divide_2_2
.Lsysi_divide_2_6:
    li a1, 0
.Lsysi_divide_2_7:
    mv a0, a4
    ret
.Lsysi_divide_2_8:
    lui a5, 0x10
    bgeu a1, a5, .Lsysi_divide_2_10
    slli a5, a1, 16
    srli t4, a0, 16
    or t4, t4, a5
    divu a5, t4, t2
    j .Lsysi_divide_2_4
.Lsysi_divide_2_10:
    sltu a5, t0, a1
    bgeu t1, a5, .Lsysi_divide_2_12
    divu a5, a1, t2
    slli a5, a5, 16
    j .Lsysi_divide_2_4
.Lsysi_divide_2_12:
    divu a5, a1, t3
    j .Lsysi_divide_2_4
.Lsysi_divide_2_13:
    or a5, a2, a3
    beqz a5, .Lsysi_divide_2_27
    bnez a1, .Lsysi_divide_2_16
    divu a4, a0, a2
    j .Lsysi_divide_2_6
.Lsysi_divide_2_16:
    divu t1, a1, a2
    mul a5, t1, a2
    sub a3, a1, a5
    add a5, zero, a0
    sltu a4, a5, a0
    add a3, a3, a4
    lui a4, 0x10
    bgeu a2, a4, .Lsysi_divide_2_20
    slli a3, a3, 16
    srli a4, a5, 16
    or a4, a4, a3
    divu a3, a4, a2
    mul a1, a3, a2
    sub a4, a4, a1
    slli a4, a4, 16
    slli a5, a5, 16
    srli a5, a5, 16
    add a4, a4, a5
    divu a4, a4, a2
    slli a5, a3, 16
.Lsysi_divide_2_18:
    add a5, a5, a4
    add a4, zero, a5
    sltu a5, a4, a5
    add a1, t1, a5
    j .Lsysi_divide_2_7
.Lsysi_divide_2_20:
    li a4, -1
    divu a4, a4, a2
    mul a2, a2, a4
    mulhu a1, a5, a4
    mul a3, a3, a4
    mul a0, a5, a4
    add a5, a1, a3
    slli a4, a5, 16
    srli t2, a5, 16
    srli t0, a0, 16
    or t0, t0, a4
    srli a1, a2, 16
    divu a5, a5, a1
    mulhu a4, a5, a2
    mul a3, a5, a2
    j .Lsysi_divide_2_22
.Lsysi_divide_2_21:
    sltu t3, a3, a2
    sub a3, a3, a2
    sub a4, a4, t3
    addi a5, a5, -1
.Lsysi_divide_2_22:
    sltu t3, t0, a3
    sltu t4, a4, t2
    sltu t5, t2, a4
    or t5, t5, t3
    bltu t4, t5, .Lsysi_divide_2_21
    mul a4, a5, a2
    sub t0, t0, a4
    srli a3, t0, 16
    slli t0, t0, 16
    slli a4, a0, 16
    srli a4, a4, 16
    add a0, t0, a4
    sltu a4, a0, a4
    add t0, a3, a4
    slli a4, t0, 16
    srli a3, a0, 16
    or a4, a3, a4
    divu a4, a4, a1
    mulhu a3, a4, a2
    mul a1, a4, a2
    j .Lsysi_divide_2_25
.Lsysi_divide_2_24:
    sltu t2, a1, a2
    sub a1, a1, a2
    sub a3, a3, t2
    addi a4, a4, -1
.Lsysi_divide_2_25:
    sltu t2, a0, a1
    sltu t3, a3, t0
    sltu t4, t0, a3
    or t4, t4, t2
    bltu t3, t4, .Lsysi_divide_2_24
    slli a5, a5, 16
    j .Lsysi_divide_2_18
.Lsysi_divide_2_27:
    li a0, -1
    li a1, -1
    ret
sysp_end sysi_divu

sysp_function sysi_remu
    addi sp, sp, -32
    sw ra, 28(sp)
    sw a0, 12(sp)
    sw a1, 16(sp)
    sw a2, 20(sp)
    sw a3, 24(sp)
    call sysi_divu
    lw a5, 20(sp)
    mulhu a4, a0, a5
    lw a3, 24(sp)
    mul a3, a0, a3
    mul a1, a1, a5
    add a3, a3, a1
    mul a0, a0, a5
    add a4, a4, a3
    lw a5, 12(sp)
    sltu a3, a5, a0
    lw a2, 16(sp)
    sub a4, a2, a4
    sub a0, a5, a0
    sub a1, a4, a3
    lw ra, 28(sp)
    addi sp, sp, 32
    ret
sysp_end sysi_remu
