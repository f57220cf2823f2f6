# What sysi makes of `sysp/memory.sysp`. `./x bless` writes it.

sysp_function sysi_fill
    blez a2, .Lsysi_memory_0_15
    add a5, a0, a2
    slli a4, a0, 30
    beqz a4, .Lsysi_memory_0_4
.Lsysi_memory_0_2:
    sb a1, 0(a0)
    addi a0, a0, 1
    sub a4, a5, a0
    beqz a4, .Lsysi_memory_0_15
    slli a4, a0, 30
    bnez a4, .Lsysi_memory_0_2
.Lsysi_memory_0_4:
    zext.b a4, a1
    slli a2, a4, 8
    or a4, a4, a2
    li t0, 16
    slli a2, a4, 16
    or a4, a4, a2
    sub a2, a5, a0
    bltu a2, t0, .Lsysi_memory_0_10
    li a2, 16
.Lsysi_memory_0_6:
    sw a4, 0(a0)
    sw a4, 4(a0)
    sw a4, 8(a0)
    sw a4, 12(a0)
    addi a0, a0, 16
    sub t0, a5, a0
    bgeu t0, a2, .Lsysi_memory_0_6
    li a2, 4
    bgeu t0, a2, .Lsysi_memory_0_11
    sub a4, a5, a0
    bnez a4, .Lsysi_memory_0_14
    j .Lsysi_memory_0_15
.Lsysi_memory_0_10:
    li t0, 4
    bltu a2, t0, .Lsysi_memory_0_14
.Lsysi_memory_0_11:
    li a2, 4
.Lsysi_memory_0_12:
    sw a4, 0(a0)
    addi a0, a0, 4
    sub t0, a5, a0
    bgeu t0, a2, .Lsysi_memory_0_12
    sub a4, a5, a0
    beqz a4, .Lsysi_memory_0_15
.Lsysi_memory_0_14:
    sb a1, 0(a0)
    addi a0, a0, 1
    bne a0, a5, .Lsysi_memory_0_14
.Lsysi_memory_0_15:
    mv a0, a3
    ret
sysp_end sysi_fill

sysp_function sysi_move_apart
    blez a2, .Lsysi_memory_1_14
    add a5, a0, a2
    slli a4, a1, 30
    bnez a4, .Lsysi_memory_1_13
    slli a4, a0, 30
    bnez a4, .Lsysi_memory_1_13
    sub a4, a5, a0
    li a2, 16
    bltu a4, a2, .Lsysi_memory_1_9
    li a4, 16
.Lsysi_memory_1_5:
    lw a2, 0(a1)
    lw t0, 4(a1)
    lw t1, 8(a1)
    lw t2, 12(a1)
    sw a2, 0(a0)
    sw t0, 4(a0)
    sw t1, 8(a0)
    sw t2, 12(a0)
    addi a0, a0, 16
    sub a2, a5, a0
    addi a1, a1, 16
    bgeu a2, a4, .Lsysi_memory_1_5
    li a4, 4
    bgeu a2, a4, .Lsysi_memory_1_10
    sub a4, a5, a0
    bnez a4, .Lsysi_memory_1_13
    j .Lsysi_memory_1_14
.Lsysi_memory_1_9:
    li a2, 4
    bltu a4, a2, .Lsysi_memory_1_13
.Lsysi_memory_1_10:
    li a4, 4
.Lsysi_memory_1_11:
    lw a2, 0(a1)
    sw a2, 0(a0)
    addi a0, a0, 4
    sub a2, a5, a0
    addi a1, a1, 4
    bgeu a2, a4, .Lsysi_memory_1_11
    sub a4, a5, a0
    beqz a4, .Lsysi_memory_1_14
.Lsysi_memory_1_13:
    lbu a4, 0(a1)
    sb a4, 0(a0)
    addi a0, a0, 1
    addi a1, a1, 1
    bne a0, a5, .Lsysi_memory_1_13
.Lsysi_memory_1_14:
    mv a0, a3
    ret
sysp_end sysi_move_apart

sysp_function sysi_move_down
    blez a2, .Lsysi_memory_2_5
    add a5, a0, a2
    slli a2, a2, 30
    add a4, a0, a1
    beqz a2, .Lsysi_memory_2_4
.Lsysi_memory_2_2:
    lbu a2, 0(a4)
    sb a2, 0(a0)
    addi a0, a0, 1
    sub a2, a5, a0
    slli a2, a2, 30
    addi a4, a4, 1
    bnez a2, .Lsysi_memory_2_2
    beq a0, a5, .Lsysi_memory_2_5
.Lsysi_memory_2_4:
    lbu a2, 0(a4)
    sb a2, 0(a0)
    lbu a2, 1(a4)
    sb a2, 1(a0)
    lbu a2, 2(a4)
    sb a2, 2(a0)
    lbu a2, 3(a4)
    sb a2, 3(a0)
    addi a0, a0, 4
    addi a4, a4, 4
    bne a0, a5, .Lsysi_memory_2_4
.Lsysi_memory_2_5:
    mv a0, a3
    ret
sysp_end sysi_move_down

sysp_function sysi_move_up
    blez a2, .Lsysi_memory_3_5
    add a4, a0, a1
    add a5, a0, a2
    add a4, a4, a2
    sub a2, a0, a5
    slli a2, a2, 30
    beqz a2, .Lsysi_memory_3_4
.Lsysi_memory_3_2:
    lbu a2, -1(a5)
    sb a2, -1(a4)
    addi a5, a5, -1
    sub a2, a0, a5
    slli a2, a2, 30
    addi a4, a4, -1
    bnez a2, .Lsysi_memory_3_2
    beq a5, a0, .Lsysi_memory_3_5
.Lsysi_memory_3_4:
    lbu a2, -1(a5)
    sb a2, -1(a4)
    lbu a2, -2(a5)
    sb a2, -2(a4)
    lbu a2, -3(a5)
    sb a2, -3(a4)
    lbu a2, -4(a5)
    sb a2, -4(a4)
    addi a5, a5, -4
    addi a4, a4, -4
    bne a5, a0, .Lsysi_memory_3_4
.Lsysi_memory_3_5:
    mv a0, a3
    ret
sysp_end sysi_move_up

sysp_function sysi_compare_bytes
    blez a2, .Lsysi_memory_4_4
    add a5, a0, a2
.Lsysi_memory_4_2:
    lbu a4, 0(a0)
    lbu a3, 0(a1)
    bne a4, a3, .Lsysi_memory_4_5
    addi a0, a0, 1
    addi a1, a1, 1
    bne a0, a5, .Lsysi_memory_4_2
.Lsysi_memory_4_4:
    li a0, 0
    ret
.Lsysi_memory_4_5:
    sub a0, a4, a3
    ret
sysp_end sysi_compare_bytes
