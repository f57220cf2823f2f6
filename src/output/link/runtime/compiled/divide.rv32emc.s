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
    addi sp, sp, -12
    sw ra, 8(sp)
    sw t0, 4(sp)
    sw a4, 0(sp)
    call sysi_divu
    lw a3, 0(sp)
    lw a5, 4(sp)
    beq a3, a5, .Lsysi_divide_0_8
    snez a4, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a4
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
    sw a1, 4(sp)
    mv a1, a2
    j .Lsysi_divide_1_9
.Lsysi_divide_1_8:
    sw a1, 4(sp)
    sw a0, 0(sp)
    mv a1, a4
    sw a4, 16(sp)
    sw a2, 8(sp)
    sw a3, 12(sp)
    call sysi_divu
    lw a2, 8(sp)
    mulhu a4, a0, a2
    lw a3, 12(sp)
    mul a3, a0, a3
    mul a1, a1, a2
    add a3, a3, a1
    mul a5, a0, a2
    add a4, a4, a3
    lw a0, 0(sp)
    sltu a2, a0, a5
    lw a1, 16(sp)
    sub a1, a1, a4
    sub a0, a0, a5
    sub a1, a1, a2
.Lsysi_divide_1_9:
    lw a2, 4(sp)
    bgez a2, .Lsysi_divide_1_11
    snez a2, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a2
.Lsysi_divide_1_11:
    lw ra, 20(sp)
    addi sp, sp, 24
    ret
sysp_end sysi_rem

sysp_function sysi_divu
    addi sp, sp, -12
    sw s0, 8(sp)
    sw s1, 4(sp)
    lui a5, 0x10
    beqz a3, .Lsysi_divide_2_15
    mv t0, a2
    mv s0, a0
    slli a4, a3, 16
    srli t1, a3, 16
    srli s1, t0, 16
    or s1, s1, a4
    li a5, -2
    sltiu a4, s1, -2
    mv t2, s1
    bltu t1, a4, .Lsysi_divide_2_4
    li t2, -2
.Lsysi_divide_2_4:
    addi t2, t2, 1
    bgeu a3, a5, 1f
    mv a5, a3
1:
    addi a5, a5, 1
    li a0, 0
    sw a5, 0(sp)
    j .Lsysi_divide_2_9
.Lsysi_divide_2_5:
    li a4, 1
    bgeu a3, a1, .Lsysi_divide_2_8
    lui a4, 0x10
    bgeu a1, a4, .Lsysi_divide_2_12
    slli a5, a1, 16
    srli a4, s0, 16
    or a5, a4, a5
    divu a4, a5, t2
.Lsysi_divide_2_8:
    add a0, a0, a4
    mulhu a2, a4, t0
    mul a5, a4, a3
    mul a4, a4, t0
    add a5, a2, a5
    sltu a2, s0, a4
    sub a1, a1, a5
    sub s0, s0, a4
    sub a1, a1, a2
.Lsysi_divide_2_9:
    sltu a2, s0, t0
    sltu a5, a3, a1
    sltu a4, a1, a3
    or a4, a4, a2
    bgeu a5, a4, .Lsysi_divide_2_5
.Lsysi_divide_2_10:
    li a1, 0
.Lsysi_divide_2_11:
    lw s0, 8(sp)
    lw s1, 4(sp)
    addi sp, sp, 12
    ret
.Lsysi_divide_2_12:
    sltu a5, s1, a1
    bgeu t1, a5, .Lsysi_divide_2_14
    divu a4, a1, t2
    slli a4, a4, 16
    j .Lsysi_divide_2_8
.Lsysi_divide_2_14:
    lw a4, 0(sp)
    divu a4, a1, a4
    j .Lsysi_divide_2_8
.Lsysi_divide_2_15:
    or a3, a2, a3
    beqz a3, .Lsysi_divide_2_28
    bnez a1, .Lsysi_divide_2_18
    divu a0, a0, a2
    j .Lsysi_divide_2_10
.Lsysi_divide_2_18:
    divu s1, a1, a2
    mul s0, s1, a2
    sub a1, a1, s0
    add a3, zero, a0
    sltu a4, a3, a0
    add a4, a1, a4
    bgeu a2, a5, .Lsysi_divide_2_21
    slli a4, a4, 16
    srli s0, a3, 16
    or a4, s0, a4
    divu a5, a4, a2
    mul s0, a5, a2
    sub a4, a4, s0
    slli a4, a4, 16
    slli a3, a3, 16
    srli a3, a3, 16
    add a3, a4, a3
    divu a1, a3, a2
    slli a5, a5, 16
    add a1, a5, a1
.Lsysi_divide_2_20:
    add a0, zero, a1
    sltu a1, a0, a1
    add a1, s1, a1
    j .Lsysi_divide_2_11
.Lsysi_divide_2_21:
    li s0, -1
    divu s0, s0, a2
    mul a2, a2, s0
    mulhu t0, a3, s0
    mul a4, a4, s0
    mul s0, a3, s0
    add t0, t0, a4
    slli a3, t0, 16
    srli t1, t0, 16
    srli a0, s0, 16
    or a0, a0, a3
    srli a1, a2, 16
    divu t0, t0, a1
    mulhu a5, t0, a2
    mul a3, t0, a2
    sw s1, 0(sp)
    j .Lsysi_divide_2_23
.Lsysi_divide_2_22:
    sltu a4, a3, a2
    sub a3, a3, a2
    sub a5, a5, a4
    addi t0, t0, -1
.Lsysi_divide_2_23:
    sltu a4, a0, a3
    sltu t2, a5, t1
    sltu s1, t1, a5
    or a4, s1, a4
    bltu t2, a4, .Lsysi_divide_2_22
    mul a4, t0, a2
    sub a0, a0, a4
    srli t1, a0, 16
    slli a0, a0, 16
    slli s0, s0, 16
    srli s0, s0, 16
    add a0, a0, s0
    sltu a5, a0, s0
    add t1, t1, a5
    slli a5, t1, 16
    srli a4, a0, 16
    or a4, a4, a5
    divu a1, a4, a1
    mulhu s1, a1, a2
    mul a3, a1, a2
    j .Lsysi_divide_2_26
.Lsysi_divide_2_25:
    sltu a5, a3, a2
    sub a3, a3, a2
    sub s1, s1, a5
    addi a1, a1, -1
.Lsysi_divide_2_26:
    sltu a4, a0, a3
    sltu a5, s1, t1
    sltu s0, t1, s1
    or s0, s0, a4
    bltu a5, s0, .Lsysi_divide_2_25
    slli t0, t0, 16
    add a1, t0, a1
    lw s1, 0(sp)
    j .Lsysi_divide_2_20
.Lsysi_divide_2_28:
    li a0, -1
    li a1, -1
    lw s0, 8(sp)
    lw s1, 4(sp)
    addi sp, sp, 12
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
    addi sp, sp, -20
    sw ra, 16(sp)
    sw a0, 0(sp)
    sw a1, 4(sp)
    sw a2, 8(sp)
    sw a3, 12(sp)
    call sysi_divu
    lw a4, 8(sp)
    mulhu a2, a0, a4
    lw a3, 12(sp)
    mul a3, a0, a3
    mul a1, a1, a4
    add a3, a3, a1
    mul a5, a0, a4
    add a2, a2, a3
    lw a0, 0(sp)
    sltu a3, a0, a5
    lw a1, 4(sp)
    sub a1, a1, a2
    sub a0, a0, a5
    sub a1, a1, a3
    lw ra, 16(sp)
    addi sp, sp, 20
    ret
sysp_end sysi_remu
