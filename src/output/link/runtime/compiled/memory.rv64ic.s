# What sysi makes of `sysp/memory.sysp`. `./x bless` writes it.

sysp_function sysi_copy_bytes
    bge a3, a2, .Lsysi_memory_0_3
    add a5, a0, a2
    add a4, a0, a3
    add a3, a1, a3
.Lsysi_memory_0_2:
    lbu a2, 0(a3)
    sb a2, 0(a4)
    addi a4, a4, 1
    addi a3, a3, 1
    bne a4, a5, .Lsysi_memory_0_2
.Lsysi_memory_0_3:
    ret
sysp_end sysi_copy_bytes

sysp_function sysi_copy_words
    sext.w t2, a2
    srliw t1, a2, 2
    blez t1, .Lsysi_memory_1_3
    slli a5, t1, 5
    add a5, a0, a5
    mv a4, a0
    mv a3, a1
.Lsysi_memory_1_2:
    ld t0, 0(a3)
    sd t0, 0(a4)
    ld t0, 8(a3)
    sd t0, 8(a4)
    ld t0, 16(a3)
    sd t0, 16(a4)
    ld t0, 24(a3)
    sd t0, 24(a4)
    addi a4, a4, 32
    addi a3, a3, 32
    bne a4, a5, .Lsysi_memory_1_2
.Lsysi_memory_1_3:
    slli a5, t1, 2
    sext.w a4, a5
    bgeu a4, t2, .Lsysi_memory_1_6
    slli a4, a2, 32
    srli a4, a4, 32
    slli a3, t1, 5
    slli t1, t1, 5
    add a3, a0, a3
    add a2, a1, t1
.Lsysi_memory_1_5:
    ld a1, 0(a2)
    sd a1, 0(a3)
    addi a5, a5, 1
    addi a3, a3, 8
    addi a2, a2, 8
    blt a5, a4, .Lsysi_memory_1_5
.Lsysi_memory_1_6:
    ret
sysp_end sysi_copy_words

sysp_function sysi_fill_bytes
    bge a3, a2, .Lsysi_memory_2_3
    add a5, a0, a2
    add a4, a0, a3
.Lsysi_memory_2_2:
    sb a1, 0(a4)
    addi a4, a4, 1
    bne a4, a5, .Lsysi_memory_2_2
.Lsysi_memory_2_3:
    ret
sysp_end sysi_fill_bytes

sysp_function sysi_fill_words
    sext.w t0, a2
    slli a5, a1, 8
    or a1, a1, a5
    slli a5, a1, 16
    or a5, a1, a5
    slli a4, a5, 32
    or a5, a5, a4
    srliw a1, a2, 2
    blez a1, .Lsysi_memory_3_3
    slli a4, a1, 5
    add a4, a0, a4
    mv a3, a0
.Lsysi_memory_3_2:
    sd a5, 0(a3)
    sd a5, 8(a3)
    sd a5, 16(a3)
    sd a5, 24(a3)
    addi a3, a3, 32
    bne a3, a4, .Lsysi_memory_3_2
.Lsysi_memory_3_3:
    slli a4, a1, 2
    sext.w a3, a4
    bgeu a3, t0, .Lsysi_memory_3_6
    slli a3, a2, 32
    srli a3, a3, 32
    slli a1, a1, 5
    add a2, a0, a1
.Lsysi_memory_3_5:
    sd a5, 0(a2)
    addi a4, a4, 1
    addi a2, a2, 8
    blt a4, a3, .Lsysi_memory_3_5
.Lsysi_memory_3_6:
    ret
sysp_end sysi_fill_words

sysp_function sysi_move_apart
    blez a2, .Lsysi_memory_4_3
    add a5, a0, a2
.Lsysi_memory_4_2:
    lbu a4, 0(a1)
    sb a4, 0(a0)
    addi a0, a0, 1
    addi a1, a1, 1
    bne a0, a5, .Lsysi_memory_4_2
.Lsysi_memory_4_3:
    mv a0, a3
    ret
sysp_end sysi_move_apart

sysp_function sysi_move_down
    blez a2, .Lsysi_memory_5_3
    add a5, a0, a1
    add a4, a0, a2
.Lsysi_memory_5_2:
    lbu a2, 0(a5)
    sb a2, 0(a0)
    addi a0, a0, 1
    addi a5, a5, 1
    bne a0, a4, .Lsysi_memory_5_2
.Lsysi_memory_5_3:
    mv a0, a3
    ret
sysp_end sysi_move_down

sysp_function sysi_move_up
    blez a2, .Lsysi_memory_6_3
    add a5, a0, a1
    add a5, a5, a2
    add a4, a0, a2
.Lsysi_memory_6_2:
    lbu a2, -1(a4)
    sb a2, -1(a5)
    addi a4, a4, -1
    addi a5, a5, -1
    bne a4, a0, .Lsysi_memory_6_2
.Lsysi_memory_6_3:
    mv a0, a3
    ret
sysp_end sysi_move_up

sysp_function sysi_compare_bytes
    blez a2, .Lsysi_memory_7_4
    add a5, a0, a2
.Lsysi_memory_7_2:
    lbu a4, 0(a0)
    lbu a3, 0(a1)
    bne a4, a3, .Lsysi_memory_7_5
    addi a0, a0, 1
    addi a1, a1, 1
    bne a0, a5, .Lsysi_memory_7_2
.Lsysi_memory_7_4:
    li a0, 0
    ret
.Lsysi_memory_7_5:
    sub a0, a4, a3
    ret
sysp_end sysi_compare_bytes
