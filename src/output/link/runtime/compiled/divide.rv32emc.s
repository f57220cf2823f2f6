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
    addi sp, sp, -12
    sw ra, 8(sp)
    sw t0, 4(sp)
    sw a4, 0(sp)
    call sysi_divu
    lw a5, 0(sp)
    lw a4, 4(sp)
    beq a5, a4, .Lsysi_divide_0_8
    snez a5, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a5
.Lsysi_divide_0_8:
    lw ra, 8(sp)
    addi sp, sp, 12
    ret
.Lsysi_divide_0_9:
    li a0, -1
    li a1, -1
    ret
sysp_end sysi_div

sysp_function sysi_rem
    addi sp, sp, -24
    sw ra, 20(sp)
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
    sw a1, 4(sp)
    sw a0, 0(sp)
    mv a1, a5
    sw a5, 16(sp)
    sw a2, 8(sp)
    sw a3, 12(sp)
    call sysi_divu
    lw a5, 8(sp)
    mulhu a4, a0, a5
    lw a3, 12(sp)
    mul a3, a0, a3
    mul a1, a1, a5
    add a3, a3, a1
    mul a0, a0, a5
    add a4, a4, a3
    lw a5, 0(sp)
    sltu a3, a5, a0
    lw a1, 16(sp)
    sub a1, a1, a4
    sub a0, a5, a0
    sub a1, a1, a3
    lw a5, 4(sp)
    bgez a5, .Lsysi_divide_1_6
    snez a5, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a5
.Lsysi_divide_1_6:
    lw ra, 20(sp)
    addi sp, sp, 24
    ret
.Lsysi_divide_1_7:
    mv a5, a1
    j .Lsysi_divide_1_2
sysp_end sysi_rem

sysp_function sysi_divu
    addi sp, sp, -12
    sw s0, 8(sp)
    sw s1, 4(sp)
    beqz a3, .Lsysi_divide_2_14
    mv a5, a1
    mv a1, a2
    mv a2, a0
    slli a4, a3, 16
    srli t1, a3, 16
    srli t0, a1, 16
    or t0, t0, a4
    li a4, -2
    sltiu a0, t0, -2
    sltu a0, t1, a0
    neg a0, a0
    xori t2, t0, -2
    and t2, t2, a0
    xori t2, t2, -2
    addi t2, t2, 1
    bgeu a3, a4, 1f
    mv a4, a3
1:
    addi a4, a4, 1
    li a0, 0
    sw a4, 0(sp)
    j .Lsysi_divide_2_6
.Lsysi_divide_2_3:
    bltu a3, a5, .Lsysi_divide_2_9
    li a4, 1
.Lsysi_divide_2_5:
    add a0, a0, a4
    mulhu s0, a4, a1
    mul s1, a4, a3
    mul a4, a4, a1
    add s0, s0, s1
    sltu s1, a2, a4
    sub a5, a5, s0
    sub a2, a2, a4
    sub a5, a5, s1
.Lsysi_divide_2_6:
    sltu a4, a2, a1
    sltu s0, a3, a5
    sltu s1, a5, a3
    or s1, s1, a4
    bgeu s0, s1, .Lsysi_divide_2_3
.Lsysi_divide_2_7:
    li a1, 0
.Lsysi_divide_2_8:
    lw s0, 8(sp)
    lw s1, 4(sp)
    addi sp, sp, 12
    ret
.Lsysi_divide_2_9:
    lui a4, 0x10
    bgeu a5, a4, .Lsysi_divide_2_11
    slli a4, a5, 16
    srli s0, a2, 16
    or a4, s0, a4
    divu a4, a4, t2
    j .Lsysi_divide_2_5
.Lsysi_divide_2_11:
    sltu a4, t0, a5
    bgeu t1, a4, .Lsysi_divide_2_13
    divu a4, a5, t2
    slli a4, a4, 16
    j .Lsysi_divide_2_5
.Lsysi_divide_2_13:
    lw s0, 0(sp)
    divu a4, a5, s0
    j .Lsysi_divide_2_5
.Lsysi_divide_2_14:
    or a5, a2, a3
    beqz a5, .Lsysi_divide_2_28
    bnez a1, .Lsysi_divide_2_17
    divu a0, a0, a2
    j .Lsysi_divide_2_7
.Lsysi_divide_2_17:
    divu t0, a1, a2
    mul a5, t0, a2
    sub a4, a1, a5
    add a5, zero, a0
    sltu a3, a5, a0
    add a4, a4, a3
    lui a3, 0x10
    bgeu a2, a3, .Lsysi_divide_2_20
    slli a4, a4, 16
    srli a3, a5, 16
    or a4, a3, a4
    divu a3, a4, a2
    mul a1, a3, a2
    sub a4, a4, a1
    slli a4, a4, 16
    slli a5, a5, 16
    srli a5, a5, 16
    add a4, a4, a5
    divu a4, a4, a2
    slli a3, a3, 16
    add a5, a3, a4
.Lsysi_divide_2_19:
    add a0, zero, a5
    sltu a5, a0, a5
    add a1, t0, a5
    j .Lsysi_divide_2_8
.Lsysi_divide_2_20:
    mv t2, t0
    mv a0, a5
    mv a1, a4
    li a4, -1
    divu a4, a4, a2
    mul a5, a2, a4
    mulhu a3, a0, a4
    mul a2, a1, a4
    mul a0, a0, a4
    add a4, a3, a2
    slli a3, a4, 16
    srli t1, a4, 16
    srli t0, a0, 16
    or t0, t0, a3
    srli a1, a5, 16
    divu a4, a4, a1
    mulhu a3, a4, a5
    mul a2, a4, a5
    sw t2, 0(sp)
    j .Lsysi_divide_2_23
.Lsysi_divide_2_22:
    sltu t2, a2, a5
    sub a2, a2, a5
    sub a3, a3, t2
    addi a4, a4, -1
.Lsysi_divide_2_23:
    sltu t2, t0, a2
    sltu s0, a3, t1
    sltu s1, t1, a3
    or s1, s1, t2
    bltu s0, s1, .Lsysi_divide_2_22
    mul a3, a4, a5
    sub t0, t0, a3
    srli a2, t0, 16
    slli t0, t0, 16
    slli a3, a0, 16
    srli a3, a3, 16
    add a0, t0, a3
    sltu a3, a0, a3
    add t0, a2, a3
    slli a3, t0, 16
    srli a2, a0, 16
    or a3, a2, a3
    divu a3, a3, a1
    mulhu a2, a3, a5
    mul a1, a3, a5
    j .Lsysi_divide_2_26
.Lsysi_divide_2_25:
    sltu t1, a1, a5
    sub a1, a1, a5
    sub a2, a2, t1
    addi a3, a3, -1
.Lsysi_divide_2_26:
    sltu t1, a0, a1
    sltu t2, a2, t0
    sltu s0, t0, a2
    or s0, s0, t1
    bltu t2, s0, .Lsysi_divide_2_25
    slli a5, a4, 16
    add a5, a5, a3
    lw t0, 0(sp)
    j .Lsysi_divide_2_19
.Lsysi_divide_2_28:
    li a0, -1
    li a1, -1
    lw s0, 8(sp)
    lw s1, 4(sp)
    addi sp, sp, 12
    ret
sysp_end sysi_divu

sysp_function sysi_remu
    addi sp, sp, -20
    sw ra, 16(sp)
    sw a0, 0(sp)
    sw a1, 4(sp)
    sw a2, 8(sp)
    sw a3, 12(sp)
    call sysi_divu
    lw a5, 8(sp)
    mulhu a4, a0, a5
    lw a3, 12(sp)
    mul a3, a0, a3
    mul a1, a1, a5
    add a3, a3, a1
    mul a0, a0, a5
    add a4, a4, a3
    lw a5, 0(sp)
    sltu a3, a5, a0
    lw a2, 4(sp)
    sub a4, a2, a4
    sub a0, a5, a0
    sub a1, a4, a3
    lw ra, 16(sp)
    addi sp, sp, 20
    ret
sysp_end sysi_remu
