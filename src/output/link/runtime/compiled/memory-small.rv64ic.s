# What sysi makes of `sysp/memory.sysp`. `./x bless` writes it.

sysp_function sysi_fill
    li a5, 0
    j .Lsysi_memory_small_0_2
.Lsysi_memory_small_0_1:
    add a4, a0, a5
    sb a1, 0(a4)
    addi a5, a5, 1
.Lsysi_memory_small_0_2:
    blt a5, a2, .Lsysi_memory_small_0_1
    mv a0, a3
    ret
sysp_end sysi_fill

sysp_function sysi_move_apart
    li a5, 0
    j .Lsysi_memory_small_1_2
.Lsysi_memory_small_1_1:
    add a4, a0, a5
    add t0, a1, a5
    lbu t0, 0(t0)
    sb t0, 0(a4)
    addi a5, a5, 1
.Lsysi_memory_small_1_2:
    blt a5, a2, .Lsysi_memory_small_1_1
    mv a0, a3
    ret
sysp_end sysi_move_apart

sysp_function sysi_move_down
    add a1, a0, a1
    li a4, 0
    j .Lsysi_memory_small_2_2
.Lsysi_memory_small_2_1:
    add t0, a0, a4
    add a5, a1, a4
    lbu a5, 0(a5)
    sb a5, 0(t0)
    addi a4, a4, 1
.Lsysi_memory_small_2_2:
    blt a4, a2, .Lsysi_memory_small_2_1
    mv a0, a3
    ret
sysp_end sysi_move_down

sysp_function sysi_move_up
    add a1, a0, a1
    j .Lsysi_memory_small_3_2
.Lsysi_memory_small_3_1:
    add a5, a0, a2
    lbu a4, -1(a5)
    add a5, a1, a2
    sb a4, -1(a5)
    addi a2, a2, -1
.Lsysi_memory_small_3_2:
    bgtz a2, .Lsysi_memory_small_3_1
    mv a0, a3
    ret
sysp_end sysi_move_up

sysp_function sysi_compare_bytes
    li a5, 0
.Lsysi_memory_small_4_1:
    bge a5, a2, .Lsysi_memory_small_4_4
    add a4, a0, a5
    lbu a4, 0(a4)
    add a3, a1, a5
    lbu a3, 0(a3)
    addi a5, a5, 1
    beq a4, a3, .Lsysi_memory_small_4_1
    sub a0, a4, a3
    ret
.Lsysi_memory_small_4_4:
    li a0, 0
    ret
sysp_end sysi_compare_bytes
