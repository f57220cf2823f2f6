# What sysi makes of `sysp/single.sysp`. `./x bless` writes it.

sysp_function sysi_fadd_s
    sext.w a4, a0
    sext.w a5, a1
    xor a4, a4, a5
    li a5, 1
    slli a5, a5, 31
    and a2, a0, a5
    slli a3, a0, 33
    srli a3, a3, 33
    slli a5, a1, 33
    srli a5, a5, 33
    sext.w a0, a2
    bgeu a3, a5, .Lsysi_single_0_5
    li a2, 1
    slli a2, a2, 31
    and a1, a1, a2
    sext.w a0, a1
    mv a2, a5
.Lsysi_single_0_2:
    srli a5, a2, 23
    li a1, 254
    bgeu a1, a5, .Lsysi_single_0_10
    lui a5, 0x7f800
    bgeu a5, a2, .Lsysi_single_0_6
    lui a0, 0x7fc00
    ret
.Lsysi_single_0_5:
    mv a2, a3
    mv a3, a5
    j .Lsysi_single_0_2
.Lsysi_single_0_6:
    bgez a4, .Lsysi_single_0_9
    bne a2, a3, .Lsysi_single_0_9
    lui a0, 0x7fc00
    ret
.Lsysi_single_0_9:
    or a0, a0, a2
    ret
.Lsysi_single_0_10:
    srli t1, a3, 23
    slliw a1, a2, 9
    srliw a1, a1, 3
    lui t0, 0x20000
    or a1, a1, t0
    slliw t0, a3, 9
    srliw t0, t0, 3
    beqz t1, .Lsysi_single_0_24
    lui a3, 0x20000
    or t0, t0, a3
.Lsysi_single_0_12:
    subw a3, a5, t1
    li a2, 32
    bltu a3, a2, .Lsysi_single_0_26
    snez t0, t0
    bgez a4, .Lsysi_single_0_28
.Lsysi_single_0_14:
    subw a4, a1, t0
    beqz a4, .Lsysi_single_0_30
.Lsysi_single_0_15:
    slli a1, a0, 32
    srli a1, a1, 32
    srliw a3, a4, 28
    li a2, 4
    bgeu a3, a2, .Lsysi_single_0_21
    slliw a4, a4, 1
    srliw a3, a4, 28
    addiw a5, a5, -1
    li a2, 4
    bgeu a3, a2, .Lsysi_single_0_21
    srliw a3, a4, 23
    beqz a3, .Lsysi_single_0_31
.Lsysi_single_0_18:
    srliw a3, a4, 28
    li a2, 4
    bgeu a3, a2, .Lsysi_single_0_21
    li a3, 4
.Lsysi_single_0_20:
    slliw a4, a4, 1
    addiw a5, a5, -1
    srliw a2, a4, 28
    blt a2, a3, .Lsysi_single_0_20
.Lsysi_single_0_21:
    li a3, 254
    bltu a5, a3, .Lsysi_single_0_36
    bltz a5, .Lsysi_single_0_33
    lui a5, 0x7f800
    or a0, a0, a5
    ret
.Lsysi_single_0_24:
    beqz a5, .Lsysi_single_0_38
    li t1, 1
    j .Lsysi_single_0_12
.Lsysi_single_0_26:
    slli a3, a3, 32
    srli a3, a3, 32
    srl a2, t0, a3
    sll a3, a2, a3
    sext.w a3, a3
    xor a3, a3, t0
    snez a3, a3
    or t0, a2, a3
    bltz a4, .Lsysi_single_0_14
.Lsysi_single_0_28:
    add a4, a1, t0
    bnez a4, .Lsysi_single_0_15
.Lsysi_single_0_30:
    li a0, 0
    ret
.Lsysi_single_0_31:
    slliw a4, a4, 8
    addiw a5, a5, -8
    srliw a3, a4, 23
    beqz a3, .Lsysi_single_0_31
    j .Lsysi_single_0_18
.Lsysi_single_0_33:
    negw a5, a5
    li a3, 32
    bltu a5, a3, .Lsysi_single_0_37
    snez a4, a4
.Lsysi_single_0_35:
    sext.w a4, a4
    li a5, 0
.Lsysi_single_0_36:
    slli a5, a5, 32
    srli a5, a5, 32
    srliw a3, a4, 7
    andi a3, a3, 1
    addi a3, a3, 63
    addw a4, a4, a3
    srliw a4, a4, 7
    slli a5, a5, 23
    or a1, a1, a5
    addw a0, a1, a4
    ret
.Lsysi_single_0_37:
    slli a3, a4, 32
    srli a3, a3, 32
    slli a5, a5, 32
    srli a5, a5, 32
    srl a3, a3, a5
    sll a5, a3, a5
    sext.w a5, a5
    xor a5, a5, a4
    snez a5, a5
    or a4, a3, a5
    sext.w a4, a4
    j .Lsysi_single_0_35
.Lsysi_single_0_38:
    bltz a4, .Lsysi_single_0_40
    add a2, a2, a3
    sext.w a2, a2
    or a0, a0, a2
    ret
.Lsysi_single_0_40:
    bne a2, a3, .Lsysi_single_0_42
    li a0, 0
    ret
.Lsysi_single_0_42:
    subw a2, a2, a3
    or a0, a0, a2
    ret
sysp_end sysi_fadd_s

sysp_function sysi_fsub_s
    sext.w a5, a1
    lui a4, 0x80000
    xor a5, a5, a4
    sext.w a4, a0
    xor a4, a4, a5
    li a3, 1
    slli a3, a3, 31
    and a1, a0, a3
    slli a3, a0, 33
    srli a3, a3, 33
    slli a0, a5, 33
    srli a0, a0, 33
    sext.w a1, a1
    bgeu a3, a0, .Lsysi_single_1_5
    lui a2, 0x80000
    and a1, a5, a2
    mv a2, a0
.Lsysi_single_1_2:
    srli a5, a2, 23
    li a0, 254
    bgeu a0, a5, .Lsysi_single_1_10
    lui a5, 0x7f800
    bgeu a5, a2, .Lsysi_single_1_6
    lui a0, 0x7fc00
    ret
.Lsysi_single_1_5:
    mv a2, a3
    mv a3, a0
    j .Lsysi_single_1_2
.Lsysi_single_1_6:
    bgez a4, .Lsysi_single_1_9
    bne a2, a3, .Lsysi_single_1_9
    lui a0, 0x7fc00
    ret
.Lsysi_single_1_9:
    or a0, a1, a2
    ret
.Lsysi_single_1_10:
    srli t1, a3, 23
    slliw a0, a2, 9
    srliw a0, a0, 3
    lui t0, 0x20000
    or a0, a0, t0
    slliw t0, a3, 9
    srliw t0, t0, 3
    beqz t1, .Lsysi_single_1_24
    lui a3, 0x20000
    or t0, t0, a3
.Lsysi_single_1_12:
    subw a3, a5, t1
    li a2, 32
    bltu a3, a2, .Lsysi_single_1_26
    snez t0, t0
    bgez a4, .Lsysi_single_1_28
.Lsysi_single_1_14:
    subw a4, a0, t0
    beqz a4, .Lsysi_single_1_30
.Lsysi_single_1_15:
    slli a0, a1, 32
    srli a0, a0, 32
    srliw a3, a4, 28
    li a2, 4
    bgeu a3, a2, .Lsysi_single_1_21
    slliw a4, a4, 1
    srliw a3, a4, 28
    addiw a5, a5, -1
    li a2, 4
    bgeu a3, a2, .Lsysi_single_1_21
    srliw a3, a4, 23
    beqz a3, .Lsysi_single_1_31
.Lsysi_single_1_18:
    srliw a3, a4, 28
    li a2, 4
    bgeu a3, a2, .Lsysi_single_1_21
    li a3, 4
.Lsysi_single_1_20:
    slliw a4, a4, 1
    addiw a5, a5, -1
    srliw a2, a4, 28
    blt a2, a3, .Lsysi_single_1_20
.Lsysi_single_1_21:
    li a3, 254
    bltu a5, a3, .Lsysi_single_1_36
    bltz a5, .Lsysi_single_1_33
    lui a5, 0x7f800
    or a0, a1, a5
    ret
.Lsysi_single_1_24:
    beqz a5, .Lsysi_single_1_38
    li t1, 1
    j .Lsysi_single_1_12
.Lsysi_single_1_26:
    slli a3, a3, 32
    srli a3, a3, 32
    srl a2, t0, a3
    sll a3, a2, a3
    sext.w a3, a3
    xor a3, a3, t0
    snez a3, a3
    or t0, a2, a3
    bltz a4, .Lsysi_single_1_14
.Lsysi_single_1_28:
    add a4, a0, t0
    bnez a4, .Lsysi_single_1_15
.Lsysi_single_1_30:
    li a0, 0
    ret
.Lsysi_single_1_31:
    slliw a4, a4, 8
    addiw a5, a5, -8
    srliw a3, a4, 23
    beqz a3, .Lsysi_single_1_31
    j .Lsysi_single_1_18
.Lsysi_single_1_33:
    negw a5, a5
    li a3, 32
    bltu a5, a3, .Lsysi_single_1_37
    snez a4, a4
.Lsysi_single_1_35:
    sext.w a4, a4
    li a5, 0
.Lsysi_single_1_36:
    slli a5, a5, 32
    srli a5, a5, 32
    srliw a3, a4, 7
    andi a3, a3, 1
    addi a3, a3, 63
    addw a4, a4, a3
    srliw a4, a4, 7
    slli a5, a5, 23
    or a0, a0, a5
    addw a0, a0, a4
    ret
.Lsysi_single_1_37:
    slli a3, a4, 32
    srli a3, a3, 32
    slli a5, a5, 32
    srli a5, a5, 32
    srl a3, a3, a5
    sll a5, a3, a5
    sext.w a5, a5
    xor a5, a5, a4
    snez a5, a5
    or a4, a3, a5
    sext.w a4, a4
    j .Lsysi_single_1_35
.Lsysi_single_1_38:
    bltz a4, .Lsysi_single_1_40
    add a2, a2, a3
    sext.w a2, a2
    or a0, a1, a2
    ret
.Lsysi_single_1_40:
    bne a2, a3, .Lsysi_single_1_42
    li a0, 0
    ret
.Lsysi_single_1_42:
    subw a2, a2, a3
    or a0, a1, a2
    ret
sysp_end sysi_fsub_s

sysp_function sysi_fmul_s
    mv a5, a0
    sext.w a4, a5
    sext.w a3, a1
    xor a4, a4, a3
    lui a3, 0x80000
    and a0, a4, a3
    li a3, 1
    slli a3, a3, 31
    and t1, a4, a3
    slli a5, a5, 33
    srli a3, a5, 33
    slli a1, a1, 33
    srli t0, a1, 33
    srli a5, a3, 23
    addiw a4, a5, -1
    li a2, 254
    bltu a4, a2, .Lsysi_single_2_5
    addiw a4, a3, -1
    lui a2, 0x7f800
    addiw a2, a2, -1
    bltu a4, a2, .Lsysi_single_2_5
.Lsysi_single_2_2:
    mv a5, a3
    bgeu a3, t0, 1f
    mv a5, t0
1:
    lui a4, 0x7f800
    bltu a5, a4, .Lsysi_single_2_29
    lui a4, 0x7f800
    bgeu a4, a5, .Lsysi_single_2_16
    lui a0, 0x7fc00
    ret
.Lsysi_single_2_5:
    srli a4, t0, 23
    addiw a2, a4, -1
    li a1, 254
    bltu a2, a1, .Lsysi_single_2_7
    addiw a2, t0, -1
    lui a1, 0x7f800
    addiw a1, a1, -1
    bgeu a2, a1, .Lsysi_single_2_2
.Lsysi_single_2_7:
    slliw a3, a3, 9
    srliw a3, a3, 2
    beqz a5, .Lsysi_single_2_19
    lui a2, 0x40000
    or a3, a3, a2
.Lsysi_single_2_9:
    slliw a2, t0, 9
    srliw a2, a2, 2
    beqz a4, .Lsysi_single_2_22
    lui a1, 0x40000
    or a2, a2, a1
.Lsysi_single_2_11:
    slli a1, a3, 32
    srli a1, a1, 32
    slli a2, a2, 33
    srli a2, a2, 33
    slli a2, a2, 1
    mul a1, a1, a2
    srli t0, a1, 32
    mulw a3, a3, a2
    snez a3, a3
    or a3, t0, a3
    addw a5, a5, a4
    srli a1, a1, 60
    addiw a4, a5, -127
    sext.w a5, a3
    li a2, 4
    bgeu a1, a2, .Lsysi_single_2_13
    slliw a5, a3, 1
    addiw a4, a4, -1
.Lsysi_single_2_13:
    li a3, 254
    bltu a4, a3, .Lsysi_single_2_28
    bltz a4, .Lsysi_single_2_25
    lui a5, 0x7f800
    or a0, a0, a5
    ret
.Lsysi_single_2_16:
    bgeu t0, a3, 1f
    mv a3, t0
1:
    beqz a3, .Lsysi_single_2_18
    lui a5, 0x7f800
    or a0, a0, a5
    ret
.Lsysi_single_2_18:
    lui a0, 0x7fc00
    ret
.Lsysi_single_2_19:
    li a2, 4
    li a5, 1
.Lsysi_single_2_20:
    slliw a3, a3, 1
    addiw a5, a5, -1
    srliw a1, a3, 28
    blt a1, a2, .Lsysi_single_2_20
    j .Lsysi_single_2_9
.Lsysi_single_2_22:
    li a1, 4
    li a4, 1
.Lsysi_single_2_23:
    slliw a2, a2, 1
    addiw a4, a4, -1
    srliw t0, a2, 28
    blt t0, a1, .Lsysi_single_2_23
    j .Lsysi_single_2_11
.Lsysi_single_2_25:
    negw a4, a4
    li a3, 32
    bltu a4, a3, .Lsysi_single_2_30
    snez a5, a5
.Lsysi_single_2_27:
    sext.w a5, a5
    li a4, 0
.Lsysi_single_2_28:
    slli a4, a4, 32
    srli a4, a4, 32
    srliw a3, a5, 7
    andi a3, a3, 1
    addi a3, a3, 63
    addw a5, a5, a3
    srliw a5, a5, 7
    slli a4, a4, 23
    or a0, t1, a4
    addw a0, a0, a5
.Lsysi_single_2_29:
    ret
.Lsysi_single_2_30:
    slli a3, a5, 32
    srli a3, a3, 32
    slli a4, a4, 32
    srli a4, a4, 32
    srl a3, a3, a4
    sll a4, a3, a4
    sext.w a4, a4
    xor a4, a4, a5
    snez a4, a4
    or a5, a3, a4
    sext.w a5, a5
    j .Lsysi_single_2_27
sysp_end sysi_fmul_s

sysp_function sysi_fdiv_s
    mv a5, a0
    sext.w a4, a5
    sext.w a3, a1
    xor a4, a4, a3
    lui a3, 0x80000
    and a0, a4, a3
    li a3, 1
    slli a3, a3, 31
    and t0, a4, a3
    slli a5, a5, 33
    srli a3, a5, 33
    slli a1, a1, 33
    srli t1, a1, 33
    srli a5, a3, 23
    addiw a4, a5, -1
    li a2, 254
    bltu a4, a2, .Lsysi_single_3_4
    addiw a4, a3, -1
    lui a2, 0x7f800
    addiw a2, a2, -1
    bltu a4, a2, .Lsysi_single_3_4
.Lsysi_single_3_2:
    bne a3, t1, .Lsysi_single_3_17
    lui a0, 0x7fc00
    ret
.Lsysi_single_3_4:
    srli a4, t1, 23
    addiw a2, a4, -1
    li a1, 254
    bltu a2, a1, .Lsysi_single_3_6
    addiw a2, t1, -1
    lui a1, 0x7f800
    addiw a1, a1, -1
    bgeu a2, a1, .Lsysi_single_3_2
.Lsysi_single_3_6:
    slliw a3, a3, 9
    srliw a3, a3, 2
    beqz a5, .Lsysi_single_3_21
    lui a2, 0x40000
    or a3, a3, a2
.Lsysi_single_3_8:
    srli a3, a3, 1
    slli a3, a3, 33
    srli t2, a3, 33
    slliw a3, t1, 9
    srliw a3, a3, 2
    beqz a4, .Lsysi_single_3_24
    lui a2, 0x40000
    or a3, a3, a2
.Lsysi_single_3_10:
    srli a2, a3, 1
    slli a2, a2, 33
    srli a2, a2, 33
    srli a3, a3, 15
    slli a3, a3, 48
    srli a3, a3, 48
    addi a3, a3, 1
    divu a1, t2, a3
    slliw t2, t2, 14
    mulw t1, a1, a2
    subw t2, t2, t1
    divuw t1, t2, a3
    slliw a3, a1, 14
    addw a3, a3, t1
    slliw a1, t2, 14
    mulw t1, t1, a2
    subw a1, a1, t1
    bltu a1, a2, .Lsysi_single_3_12
.Lsysi_single_3_11:
    addiw a3, a3, 1
    subw a1, a1, a2
    bgeu a1, a2, .Lsysi_single_3_11
.Lsysi_single_3_12:
    slliw t1, a3, 2
    snez a1, a1
    or a2, t1, a1
    addiw a5, a5, 127
    subw a5, a5, a4
    srliw t1, t1, 28
    addiw a5, a5, -1
    li a4, 4
    bgeu t1, a4, .Lsysi_single_3_27
    slliw a2, a2, 1
    addiw a5, a5, -1
    srliw a4, a3, 4
    andi a4, a4, 1
.Lsysi_single_3_14:
    li a3, 254
    bltu a5, a3, .Lsysi_single_3_31
    bltz a5, .Lsysi_single_3_28
    lui a5, 0x7f800
    or a0, a0, a5
    ret
.Lsysi_single_3_17:
    mv a5, a3
    bgeu a3, t1, 1f
    mv a5, t1
1:
    lui a4, 0x7f800
    bgeu a4, a5, .Lsysi_single_3_19
    lui a0, 0x7fc00
    ret
.Lsysi_single_3_19:
    bltu a3, t1, .Lsysi_single_3_32
    lui a5, 0x7f800
    or a0, a0, a5
    ret
.Lsysi_single_3_21:
    li a2, 4
    li a5, 1
.Lsysi_single_3_22:
    slliw a3, a3, 1
    addiw a5, a5, -1
    srliw a1, a3, 28
    blt a1, a2, .Lsysi_single_3_22
    j .Lsysi_single_3_8
.Lsysi_single_3_24:
    li a2, 4
    li a4, 1
.Lsysi_single_3_25:
    slliw a3, a3, 1
    addiw a4, a4, -1
    srliw a1, a3, 28
    blt a1, a2, .Lsysi_single_3_25
    j .Lsysi_single_3_10
.Lsysi_single_3_27:
    srliw a4, a3, 5
    andi a4, a4, 1
    j .Lsysi_single_3_14
.Lsysi_single_3_28:
    negw a5, a5
    li a4, 32
    bltu a5, a4, .Lsysi_single_3_33
    snez a5, a2
.Lsysi_single_3_30:
    sext.w a2, a5
    srli a5, a5, 7
    andi a4, a5, 1
    li a5, 0
.Lsysi_single_3_31:
    slli a5, a5, 32
    srli a5, a5, 32
    addi a4, a4, 63
    addw a2, a2, a4
    srliw a2, a2, 7
    slli a5, a5, 23
    or a0, t0, a5
    addw a0, a0, a2
.Lsysi_single_3_32:
    ret
.Lsysi_single_3_33:
    slli a4, a2, 32
    srli a4, a4, 32
    slli a5, a5, 32
    srli a5, a5, 32
    srl a4, a4, a5
    sll a5, a4, a5
    sext.w a5, a5
    xor a5, a5, a2
    snez a5, a5
    or a5, a4, a5
    sext.w a5, a5
    j .Lsysi_single_3_30
sysp_end sysi_fdiv_s

sysp_function sysi_fsqrt_s
    mv a4, a0
    addiw a5, a4, -1
    lui a3, 0x7f800
    addiw a3, a3, -1
    bltu a5, a3, .Lsysi_single_4_4
    sext.w a0, a4
    slli a4, a4, 33
    srli a4, a4, 33
    beqz a4, .Lsysi_single_4_71
    lui a5, 0x7f800
    beq a0, a5, .Lsysi_single_4_71
    lui a0, 0x7fc00
    ret
.Lsysi_single_4_4:
    srliw a5, a4, 23
    slliw a4, a4, 9
    srliw a4, a4, 2
    beqz a5, .Lsysi_single_4_63
    lui a3, 0x40000
    or a4, a4, a3
.Lsysi_single_4_6:
    srli a4, a4, 5
    slli a4, a4, 37
    srli a3, a4, 37
    andi a4, a5, 1
    bnez a4, .Lsysi_single_4_8
    slli a3, a3, 1
.Lsysi_single_4_8:
    lui a4, 0x2000
    bltu a3, a4, .Lsysi_single_4_66
    lui a4, 0xfe000
    add a3, a3, a4
    lui a4, 0x4000
.Lsysi_single_4_10:
    slli a3, a3, 1
    lui a2, 0x1000
    or a2, a4, a2
    bltu a3, a2, .Lsysi_single_4_12
    subw a3, a3, a2
    slli a3, a3, 32
    srli a3, a3, 32
    lui a4, 0x1000
    add a4, a2, a4
.Lsysi_single_4_12:
    slliw a3, a3, 1
    lui a2, 0x800
    or a2, a4, a2
    sext.w a1, a2
    bltu a3, a1, .Lsysi_single_4_14
    subw a3, a3, a2
    lui a4, 0x800
    add a4, a2, a4
.Lsysi_single_4_14:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    lui a2, 0x400
    or a2, a4, a2
    bltu a1, a2, .Lsysi_single_4_16
    subw a3, a3, a2
    lui a4, 0x400
    add a4, a2, a4
.Lsysi_single_4_16:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    lui a2, 0x200
    or a2, a4, a2
    bltu a1, a2, .Lsysi_single_4_18
    subw a3, a3, a2
    lui a4, 0x200
    add a4, a2, a4
.Lsysi_single_4_18:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    lui a2, 0x100
    or a2, a4, a2
    bltu a1, a2, .Lsysi_single_4_20
    subw a3, a3, a2
    lui a4, 0x100
    add a4, a2, a4
.Lsysi_single_4_20:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    lui a2, 0x80
    or a2, a4, a2
    bltu a1, a2, .Lsysi_single_4_22
    subw a3, a3, a2
    lui a4, 0x80
    addw a2, a2, a4
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_22:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    lui a2, 0x40
    or a2, a4, a2
    bltu a1, a2, .Lsysi_single_4_24
    subw a3, a3, a2
    lui a4, 0x40
    addw a2, a2, a4
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_24:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    lui a2, 0x20
    or a2, a4, a2
    bltu a1, a2, .Lsysi_single_4_26
    subw a3, a3, a2
    lui a4, 0x20
    addw a2, a2, a4
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_26:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    lui a2, 0x10
    or a2, a4, a2
    bltu a1, a2, .Lsysi_single_4_28
    subw a3, a3, a2
    lui a4, 0x10
    addw a2, a2, a4
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_28:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    lui a2, 0x8
    or a2, a4, a2
    bltu a1, a2, .Lsysi_single_4_30
    subw a3, a3, a2
    lui a4, 0x8
    addw a2, a2, a4
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_30:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    lui a2, 0x4
    or a2, a4, a2
    bltu a1, a2, .Lsysi_single_4_32
    subw a3, a3, a2
    lui a4, 0x4
    addw a2, a2, a4
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_32:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    lui a2, 0x2
    or a2, a4, a2
    bltu a1, a2, .Lsysi_single_4_34
    subw a3, a3, a2
    lui a4, 0x2
    addw a2, a2, a4
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_34:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    lui a2, 0x1
    or a2, a4, a2
    bltu a1, a2, .Lsysi_single_4_36
    subw a3, a3, a2
    lui a4, 0x1
    addw a2, a2, a4
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_36:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    lui a2, 0x1
    addiw a2, a2, -2048
    or a2, a4, a2
    bltu a1, a2, .Lsysi_single_4_38
    subw a3, a3, a2
    lui a4, 0x1
    addiw a4, a4, -2048
    addw a2, a2, a4
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_38:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    ori a2, a4, 1024
    bltu a1, a2, .Lsysi_single_4_40
    subw a3, a3, a2
    addiw a2, a2, 1024
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_40:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    ori a2, a4, 512
    bltu a1, a2, .Lsysi_single_4_42
    subw a3, a3, a2
    addiw a2, a2, 512
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_42:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    ori a2, a4, 256
    bltu a1, a2, .Lsysi_single_4_44
    subw a3, a3, a2
    addiw a2, a2, 256
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_44:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    ori a2, a4, 128
    bltu a1, a2, .Lsysi_single_4_46
    subw a3, a3, a2
    addiw a2, a2, 128
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_46:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    ori a2, a4, 64
    bltu a1, a2, .Lsysi_single_4_48
    subw a3, a3, a2
    addiw a2, a2, 64
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_48:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    ori a2, a4, 32
    bltu a1, a2, .Lsysi_single_4_50
    subw a3, a3, a2
    addiw a2, a2, 32
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_50:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    ori a2, a4, 16
    bltu a1, a2, .Lsysi_single_4_52
    subw a3, a3, a2
    addiw a2, a2, 16
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_52:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    ori a2, a4, 8
    bltu a1, a2, .Lsysi_single_4_54
    subw a3, a3, a2
    addiw a2, a2, 8
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_54:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    ori a2, a4, 4
    bltu a1, a2, .Lsysi_single_4_56
    subw a3, a3, a2
    addiw a2, a2, 4
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_56:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    ori a2, a4, 2
    bltu a1, a2, .Lsysi_single_4_58
    subw a3, a3, a2
    addiw a2, a2, 2
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_58:
    slliw a3, a3, 1
    slli a2, a3, 32
    srli a1, a2, 32
    ori a2, a4, 1
    bltu a1, a2, .Lsysi_single_4_60
    subw a3, a3, a2
    addiw a2, a2, 1
    slli a4, a2, 32
    srli a4, a4, 32
.Lsysi_single_4_60:
    slliw a3, a3, 1
    addiw a5, a5, 127
    srliw a2, a5, 1
    slliw a5, a4, 4
    snez a3, a3
    or a5, a5, a3
    addiw a3, a2, -1
    srli a4, a4, 3
    andi a4, a4, 1
    li a1, 254
    bltu a3, a1, .Lsysi_single_4_70
    addi a2, a2, -1
    bltz a2, .Lsysi_single_4_67
    lui a0, 0x7f800
    ret
.Lsysi_single_4_63:
    li a3, 4
    li a5, 1
.Lsysi_single_4_64:
    slliw a4, a4, 1
    addiw a5, a5, -1
    srliw a2, a4, 28
    blt a2, a3, .Lsysi_single_4_64
    j .Lsysi_single_4_6
.Lsysi_single_4_66:
    li a4, 0
    j .Lsysi_single_4_10
.Lsysi_single_4_67:
    negw a4, a3
    li a3, 32
    bltu a4, a3, .Lsysi_single_4_72
    snez a4, a5
.Lsysi_single_4_69:
    sext.w a5, a4
    srli a4, a4, 7
    andi a4, a4, 1
    li a3, 0
.Lsysi_single_4_70:
    slli a3, a3, 32
    srli a3, a3, 32
    addi a4, a4, 63
    addw a5, a5, a4
    srliw a5, a5, 7
    slli a3, a3, 23
    addw a0, a3, a5
.Lsysi_single_4_71:
    ret
.Lsysi_single_4_72:
    slli a3, a5, 32
    srli a3, a3, 32
    slli a4, a4, 32
    srli a4, a4, 32
    srl a3, a3, a4
    sll a4, a3, a4
    sext.w a4, a4
    xor a4, a4, a5
    snez a4, a4
    or a4, a3, a4
    sext.w a4, a4
    j .Lsysi_single_4_69
sysp_end sysi_fsqrt_s

sysp_function sysi_fmadd_s
    mv a5, a0
    slli t0, a2, 33
    srli t0, t0, 33
    lui a4, 0x7f800
    bgeu a4, t0, .Lsysi_single_5_2
    lui a0, 0x7fc00
    ret
.Lsysi_single_5_2:
    sext.w a0, a2
    sext.w a4, a5
    sext.w a3, a1
    xor a4, a4, a3
    lui a3, 0x80000
    and t1, a4, a3
    slli a5, a5, 33
    srli a4, a5, 33
    slli t3, a1, 33
    srli t3, t3, 33
    li a5, 1
    slli a5, a5, 31
    and a2, a2, a5
    sext.w t2, a2
    srli a5, a4, 23
    addiw a3, a5, -1
    li a2, 254
    bltu a3, a2, .Lsysi_single_5_9
    addiw a3, a4, -1
    lui a2, 0x7f800
    addiw a2, a2, -1
    bltu a3, a2, .Lsysi_single_5_9
.Lsysi_single_5_4:
    mv a5, a4
    bgeu a4, t3, 1f
    mv a5, t3
1:
    lui a3, 0x7f800
    bgeu a5, a3, .Lsysi_single_5_28
    mv a5, t1
    li a4, 0
    beq t1, t2, .Lsysi_single_5_30
.Lsysi_single_5_6:
    bne a4, t0, .Lsysi_single_5_30
    beqz t0, .Lsysi_single_5_38
    lui a0, 0x7fc00
    ret
.Lsysi_single_5_9:
    srli a3, t3, 23
    addiw a2, a3, -1
    li a1, 254
    bltu a2, a1, .Lsysi_single_5_11
    addiw a2, t3, -1
    lui a1, 0x7f800
    addiw a1, a1, -1
    bgeu a2, a1, .Lsysi_single_5_4
.Lsysi_single_5_11:
    lui a2, 0x7f800
    beq t0, a2, .Lsysi_single_5_65
    slliw a4, a4, 9
    srliw a4, a4, 2
    beqz a5, .Lsysi_single_5_39
    lui a2, 0x40000
    or a4, a4, a2
.Lsysi_single_5_14:
    slliw t3, t3, 9
    srliw a2, t3, 2
    beqz a3, .Lsysi_single_5_42
    lui a1, 0x40000
    or a2, a2, a1
.Lsysi_single_5_16:
    srli a4, a4, 1
    slli a4, a4, 33
    srli a1, a4, 33
    slli a2, a2, 33
    srli a2, a2, 33
    slli a2, a2, 1
    mul a4, a1, a2
    srli a4, a4, 32
    addw a5, a5, a3
    addiw a3, a5, 1
    mulw a5, a1, a2
    addiw a3, a3, -127
    beqz t0, .Lsysi_single_5_53
    srli a2, t0, 23
    slliw a1, t0, 9
    srliw a1, a1, 2
    beqz a2, .Lsysi_single_5_45
    lui a0, 0x40000
    or a1, a1, a0
.Lsysi_single_5_19:
    srli a1, a1, 1
    slli t3, a1, 33
    srli t3, t3, 33
    bge a3, a2, .Lsysi_single_5_48
    mv a1, t2
    mv t0, t3
    mv a0, a2
    mv a2, a5
    li a5, 0
.Lsysi_single_5_21:
    subw t3, a0, a3
    slli a3, t3, 32
    srli a3, a3, 32
    li t4, 32
    bltu t3, t4, .Lsysi_single_5_50
    addi a3, a3, -32
    li t3, 32
    bltu a3, t3, .Lsysi_single_5_49
    snez a4, a4
.Lsysi_single_5_24:
    snez a2, a2
    or a2, a4, a2
    li a4, 0
    beq t1, t2, .Lsysi_single_5_52
.Lsysi_single_5_25:
    subw t0, t0, a4
    sltu a4, a5, a2
    subw a3, t0, a4
    subw a5, a5, a2
    or a2, a3, a5
    beqz a2, .Lsysi_single_5_60
    slli t0, t0, 32
    srli t0, t0, 32
    sub t0, t0, a4
    slli a4, a3, 32
    srli a4, a4, 32
    li a2, 1
    slli a2, a2, 31
    and t0, t0, a2
    beqz t0, .Lsysi_single_5_59
    negw a4, a3
    snez a3, a5
    subw a4, a4, a3
    slli a4, a4, 32
    srli a4, a4, 32
    lui a3, 0x80000
    xor t1, a1, a3
    negw a5, a5
    mv a3, a0
    j .Lsysi_single_5_53
.Lsysi_single_5_28:
    lui a3, 0x7f800
    bgeu a3, a5, .Lsysi_single_5_32
    lui a5, 0x7fc00
    lui a4, 0x7fc00
    bne t1, t2, .Lsysi_single_5_6
.Lsysi_single_5_30:
    beqz a4, .Lsysi_single_5_65
    mv a0, a5
    ret
.Lsysi_single_5_32:
    bgeu a4, t3, 1f
    mv t3, a4
1:
    beqz t3, .Lsysi_single_5_35
    lui a5, 0x7f800
    or a5, t1, a5
    lui a4, 0x7f800
    bne t1, t2, .Lsysi_single_5_6
    j .Lsysi_single_5_30
.Lsysi_single_5_35:
    lui a5, 0x7fc00
    lui a4, 0x7fc00
    bne t1, t2, .Lsysi_single_5_6
    j .Lsysi_single_5_30
.Lsysi_single_5_38:
    li a0, 0
    ret
.Lsysi_single_5_39:
    li a2, 4
    li a5, 1
.Lsysi_single_5_40:
    slliw a4, a4, 1
    addiw a5, a5, -1
    srliw a1, a4, 28
    blt a1, a2, .Lsysi_single_5_40
    j .Lsysi_single_5_14
.Lsysi_single_5_42:
    li a1, 4
    li a3, 1
.Lsysi_single_5_43:
    slliw a2, a2, 1
    addiw a3, a3, -1
    srliw a0, a2, 28
    blt a0, a1, .Lsysi_single_5_43
    j .Lsysi_single_5_16
.Lsysi_single_5_45:
    li a0, 4
    li a2, 1
.Lsysi_single_5_46:
    slliw a1, a1, 1
    addiw a2, a2, -1
    srliw t0, a1, 28
    blt t0, a0, .Lsysi_single_5_46
    j .Lsysi_single_5_19
.Lsysi_single_5_48:
    mv a1, t1
    mv t0, a4
    mv a0, a3
    mv a3, a2
    mv a4, t3
    li a2, 0
    j .Lsysi_single_5_21
.Lsysi_single_5_49:
    srl t3, a4, a3
    sll a3, t3, a3
    sext.w a3, a3
    xor a3, a3, a4
    snez a3, a3
    or a4, t3, a3
    j .Lsysi_single_5_24
.Lsysi_single_5_50:
    slli t3, a2, 32
    srli t3, t3, 32
    slli t4, a4, 1
    li t5, 31
    sub t5, t5, a3
    sll t4, t4, t5
    sext.w t4, t4
    srl t3, t3, a3
    sll t5, t3, a3
    sext.w t5, t5
    xor t5, t5, a2
    snez t5, t5
    or t3, t3, t5
    sext.w t3, t3
    or a2, t4, t3
    srl a4, a4, a3
    bne t1, t2, .Lsysi_single_5_25
.Lsysi_single_5_52:
    add a4, t0, a4
    addw a5, a5, a2
    sltu a3, a5, a2
    add a4, a4, a3
    mv t1, a1
    mv a3, a0
.Lsysi_single_5_53:
    slli t0, t1, 32
    srli t0, t0, 32
    srli a2, a4, 28
    li a1, 4
    bgeu a2, a1, .Lsysi_single_5_56
    li a2, -1
    srli a2, a2, 32
    li a1, 4
.Lsysi_single_5_55:
    slliw a4, a4, 1
    srliw a0, a5, 31
    or a0, a4, a0
    and a4, a0, a2
    slliw a5, a5, 1
    addiw a3, a3, -1
    srliw a0, a0, 28
    blt a0, a1, .Lsysi_single_5_55
.Lsysi_single_5_56:
    snez a5, a5
    or a4, a4, a5
    li a5, 254
    bltu a3, a5, .Lsysi_single_5_64
    bltz a3, .Lsysi_single_5_61
    lui a5, 0x7f800
    or a0, t1, a5
    ret
.Lsysi_single_5_59:
    mv t1, a1
    mv a3, a0
    j .Lsysi_single_5_53
.Lsysi_single_5_60:
    li a0, 0
    ret
.Lsysi_single_5_61:
    negw a5, a3
    li a3, 32
    bltu a5, a3, .Lsysi_single_5_66
    snez a4, a4
.Lsysi_single_5_63:
    slli a4, a4, 32
    srli a4, a4, 32
    li a3, 0
.Lsysi_single_5_64:
    slli a3, a3, 32
    srli a3, a3, 32
    srli a5, a4, 7
    andi a5, a5, 1
    addi a5, a5, 63
    addw a4, a4, a5
    srliw a4, a4, 7
    slli a3, a3, 23
    or a0, t0, a3
    addw a0, a0, a4
.Lsysi_single_5_65:
    ret
.Lsysi_single_5_66:
    slli a5, a5, 32
    srli a5, a5, 32
    srl a3, a4, a5
    sll a5, a3, a5
    slli a5, a5, 32
    srli a5, a5, 32
    xor a5, a5, a4
    snez a5, a5
    or a4, a3, a5
    sext.w a4, a4
    j .Lsysi_single_5_63
sysp_end sysi_fmadd_s

sysp_function sysi_fmin_s
    mv a5, a0
    sext.w a0, a1
    slli a4, a5, 33
    srli a3, a4, 33
    slli a4, a1, 33
    srli a4, a4, 33
    lui a2, 0x7f800
    bgeu a2, a3, .Lsysi_single_6_3
    lui a5, 0x7f800
    bgeu a5, a4, .Lsysi_single_6_9
    lui a0, 0x7fc00
    ret
.Lsysi_single_6_3:
    sext.w a5, a5
    lui a3, 0x7f800
    bgeu a3, a4, .Lsysi_single_6_5
    mv a0, a5
    ret
.Lsysi_single_6_5:
    or a4, a5, a0
    lui a3, 0x80000
    and a4, a4, a3
    beqz a4, .Lsysi_single_6_10
    sltu a4, a0, a5
.Lsysi_single_6_7:
    li a3, 1
    bne a4, a3, .Lsysi_single_6_9
    mv a0, a5
.Lsysi_single_6_9:
    ret
.Lsysi_single_6_10:
    sltu a4, a5, a0
    j .Lsysi_single_6_7
sysp_end sysi_fmin_s

sysp_function sysi_fmax_s
    mv a5, a0
    sext.w a0, a1
    slli a4, a5, 33
    srli a3, a4, 33
    slli a4, a1, 33
    srli a4, a4, 33
    lui a2, 0x7f800
    bgeu a2, a3, .Lsysi_single_7_3
    lui a5, 0x7f800
    bgeu a5, a4, .Lsysi_single_7_8
    lui a0, 0x7fc00
    ret
.Lsysi_single_7_3:
    sext.w a5, a5
    lui a3, 0x7f800
    bgeu a3, a4, .Lsysi_single_7_5
    mv a0, a5
    ret
.Lsysi_single_7_5:
    or a4, a5, a0
    lui a3, 0x80000
    and a4, a4, a3
    beqz a4, .Lsysi_single_7_9
    sltu a4, a0, a5
    bnez a4, .Lsysi_single_7_8
.Lsysi_single_7_7:
    mv a0, a5
.Lsysi_single_7_8:
    ret
.Lsysi_single_7_9:
    sltu a4, a5, a0
    bnez a4, .Lsysi_single_7_8
    j .Lsysi_single_7_7
sysp_end sysi_fmax_s

sysp_function sysi_feq_s
    sext.w a5, a0
    sext.w a4, a1
    bne a5, a4, .Lsysi_single_8_2
    slli a0, a0, 33
    srli a0, a0, 33
    lui a5, 0x7f800
    sltu a5, a5, a0
    xori a0, a5, 1
    ret
.Lsysi_single_8_2:
    or a5, a5, a4
    slliw a5, a5, 1
    seqz a0, a5
    ret
sysp_end sysi_feq_s

sysp_function sysi_flt_s
    sext.w a4, a0
    sext.w a3, a1
    or a5, a4, a3
    lui a2, 0x80000
    and a2, a5, a2
    beqz a2, .Lsysi_single_9_4
    sltu a4, a3, a4
    beqz a4, .Lsysi_single_9_6
.Lsysi_single_9_2:
    slli a0, a0, 33
    srli a0, a0, 33
    lui a4, 0x7f800
    bgeu a4, a0, .Lsysi_single_9_8
    li a5, 1
    seqz a0, a5
    ret
.Lsysi_single_9_4:
    sltu a4, a4, a3
    bnez a4, .Lsysi_single_9_2
.Lsysi_single_9_6:
    li a0, 0
    ret
.Lsysi_single_9_8:
    slli a1, a1, 33
    srli a1, a1, 33
    lui a4, 0x7f800
    bgeu a4, a1, .Lsysi_single_9_10
    li a5, 1
    seqz a0, a5
    ret
.Lsysi_single_9_10:
    slliw a5, a5, 1
    seqz a5, a5
    seqz a0, a5
    ret
sysp_end sysi_flt_s

sysp_function sysi_fle_s
    sext.w a4, a1
    sext.w a3, a0
    or a5, a4, a3
    lui a2, 0x80000
    and a2, a5, a2
    beqz a2, .Lsysi_single_10_3
    sltu a4, a3, a4
    beqz a4, .Lsysi_single_10_5
.Lsysi_single_10_2:
    slliw a5, a5, 1
    seqz a0, a5
    ret
.Lsysi_single_10_3:
    sltu a4, a4, a3
    bnez a4, .Lsysi_single_10_2
.Lsysi_single_10_5:
    slli a0, a0, 33
    srli a0, a0, 33
    lui a5, 0x7f800
    bgeu a5, a0, .Lsysi_single_10_9
    li a0, 1
.Lsysi_single_10_7:
    seqz a0, a0
    ret
.Lsysi_single_10_9:
    slli a1, a1, 33
    srli a1, a1, 33
    lui a0, 0x7f800
    sltu a0, a0, a1
    j .Lsysi_single_10_7
sysp_end sysi_fle_s

sysp_function sysi_fcvt_w_s
    slli a5, a0, 33
    srli a5, a5, 33
    srli a3, a5, 23
    addi a4, a3, -127
    bgez a4, .Lsysi_single_11_2
    li a0, 0
    ret
.Lsysi_single_11_2:
    li a4, 1
    slli a4, a4, 31
    and a4, a0, a4
    addiw a3, a3, -127
    li a2, 31
    bltu a3, a2, .Lsysi_single_11_8
    beqz a4, .Lsysi_single_11_7
    lui a4, 0x7f800
    bltu a4, a5, .Lsysi_single_11_6
    lui a0, 0x80000
    ret
.Lsysi_single_11_6:
    lui a0, 0x80000
    addiw a0, a0, -1
    ret
.Lsysi_single_11_7:
    lui a0, 0x80000
    addiw a0, a0, -1
    ret
.Lsysi_single_11_8:
    slliw a0, a0, 8
    lui a5, 0x80000
    or a0, a0, a5
    not a3, a3
    andi a3, a3, 31
    srlw a0, a0, a3
    beqz a4, .Lsysi_single_11_10
    negw a0, a0
.Lsysi_single_11_10:
    ret
sysp_end sysi_fcvt_w_s

sysp_function sysi_fcvt_s_w
    sext.w a5, a0
    beqz a5, .Lsysi_single_12_16
    li a4, 1
    slli a4, a4, 31
    and a0, a0, a4
    beqz a0, .Lsysi_single_12_14
    negw a5, a5
    lui a4, 0x80000
.Lsysi_single_12_3:
    srliw a3, a5, 16
    beqz a3, .Lsysi_single_12_15
    li a3, 157
.Lsysi_single_12_5:
    srliw a2, a5, 24
    bnez a2, .Lsysi_single_12_7
    slliw a5, a5, 8
    addi a3, a3, -8
.Lsysi_single_12_7:
    srliw a2, a5, 28
    bnez a2, .Lsysi_single_12_9
    slliw a5, a5, 4
    addiw a3, a3, -4
    slli a3, a3, 32
    srli a3, a3, 32
.Lsysi_single_12_9:
    srliw a2, a5, 30
    bnez a2, .Lsysi_single_12_11
    slliw a5, a5, 2
    addiw a3, a3, -2
    slli a3, a3, 32
    srli a3, a3, 32
.Lsysi_single_12_11:
    srliw a2, a5, 31
    bnez a2, .Lsysi_single_12_13
    slliw a5, a5, 1
    addiw a3, a3, -1
    slli a3, a3, 32
    srli a3, a3, 32
.Lsysi_single_12_13:
    srliw a2, a5, 1
    slli a1, a2, 1
    sext.w a1, a1
    xor a1, a1, a5
    snez a1, a1
    or a2, a2, a1
    srliw a5, a5, 8
    andi a5, a5, 1
    slliw a3, a3, 23
    or a4, a4, a3
    add a2, a2, a5
    addi a2, a2, 63
    srli a2, a2, 7
    addw a0, a4, a2
    ret
.Lsysi_single_12_14:
    li a4, 0
    j .Lsysi_single_12_3
.Lsysi_single_12_15:
    slliw a5, a5, 16
    li a3, 141
    j .Lsysi_single_12_5
.Lsysi_single_12_16:
    li a0, 0
    ret
sysp_end sysi_fcvt_s_w

sysp_function sysi_fcvt_wu_s
    li a5, 1
    slli a5, a5, 31
    and a5, a0, a5
    beqz a5, .Lsysi_single_13_4
    sext.w a0, a0
    lui a5, 0xff800
    bgeu a5, a0, .Lsysi_single_13_3
    li a0, -1
    ret
.Lsysi_single_13_3:
    li a0, 0
    ret
.Lsysi_single_13_4:
    srliw a5, a0, 23
    addi a4, a5, -127
    bgez a4, .Lsysi_single_13_6
    li a0, 0
    ret
.Lsysi_single_13_6:
    addiw a5, a5, -127
    li a4, 32
    bltu a5, a4, .Lsysi_single_13_8
    li a0, -1
    ret
.Lsysi_single_13_8:
    slliw a0, a0, 8
    lui a4, 0x80000
    or a0, a0, a4
    not a5, a5
    andi a5, a5, 31
    srlw a0, a0, a5
    ret
sysp_end sysi_fcvt_wu_s

sysp_function sysi_fcvt_s_wu
    sext.w a5, a0
    beqz a5, .Lsysi_single_14_13
    srliw a4, a0, 16
    beqz a4, .Lsysi_single_14_12
    li a4, 157
.Lsysi_single_14_3:
    srliw a3, a5, 24
    bnez a3, .Lsysi_single_14_5
    slliw a5, a5, 8
    addi a4, a4, -8
.Lsysi_single_14_5:
    srliw a3, a5, 28
    bnez a3, .Lsysi_single_14_7
    slliw a5, a5, 4
    addiw a4, a4, -4
    slli a4, a4, 32
    srli a4, a4, 32
.Lsysi_single_14_7:
    srliw a3, a5, 30
    bnez a3, .Lsysi_single_14_9
    slliw a5, a5, 2
    addiw a4, a4, -2
    slli a4, a4, 32
    srli a4, a4, 32
.Lsysi_single_14_9:
    srliw a3, a5, 31
    bnez a3, .Lsysi_single_14_11
    slliw a5, a5, 1
    addiw a4, a4, -1
    slli a4, a4, 32
    srli a4, a4, 32
.Lsysi_single_14_11:
    srliw a3, a5, 1
    slli a2, a3, 1
    sext.w a2, a2
    xor a2, a2, a5
    snez a2, a2
    or a3, a3, a2
    srliw a5, a5, 8
    andi a5, a5, 1
    slliw a4, a4, 23
    add a3, a3, a5
    addi a3, a3, 63
    srli a3, a3, 7
    addw a0, a4, a3
    ret
.Lsysi_single_14_12:
    slliw a5, a0, 16
    li a4, 141
    j .Lsysi_single_14_3
.Lsysi_single_14_13:
    li a0, 0
    ret
sysp_end sysi_fcvt_s_wu

sysp_function sysi_fcvt_l_s
    slli a5, a0, 33
    srli a5, a5, 33
    srli a3, a5, 23
    addi a4, a3, -127
    bgez a4, .Lsysi_single_15_2
    li a0, 0
    ret
.Lsysi_single_15_2:
    li a4, 1
    slli a4, a4, 31
    and a4, a0, a4
    addiw a3, a3, -127
    li a2, 63
    bltu a3, a2, .Lsysi_single_15_8
    beqz a4, .Lsysi_single_15_7
    lui a4, 0x7f800
    bltu a4, a5, .Lsysi_single_15_6
    li a0, -1
    slli a0, a0, 63
    ret
.Lsysi_single_15_6:
    li a0, -2
    srli a0, a0, 1
    ret
.Lsysi_single_15_7:
    li a0, -2
    srli a0, a0, 1
    ret
.Lsysi_single_15_8:
    slliw a0, a0, 8
    lui a5, 0x80000
    or a0, a0, a5
    slli a0, a0, 32
    not a3, a3
    andi a3, a3, 63
    srl a0, a0, a3
    beqz a4, .Lsysi_single_15_10
    neg a0, a0
.Lsysi_single_15_10:
    ret
sysp_end sysi_fcvt_l_s

sysp_function sysi_fcvt_s_l
    beqz a0, .Lsysi_single_16_18
    li a5, -1
    slli a5, a5, 63
    and a5, a0, a5
    beqz a5, .Lsysi_single_16_16
    neg a0, a0
    lui a5, 0x80000
.Lsysi_single_16_3:
    srli a4, a0, 32
    beqz a4, .Lsysi_single_16_17
    li a4, 189
.Lsysi_single_16_5:
    srli a3, a0, 48
    bnez a3, .Lsysi_single_16_7
    slli a0, a0, 16
    addi a4, a4, -16
.Lsysi_single_16_7:
    srli a3, a0, 56
    bnez a3, .Lsysi_single_16_9
    slli a0, a0, 8
    addiw a4, a4, -8
    slli a4, a4, 32
    srli a4, a4, 32
.Lsysi_single_16_9:
    srli a3, a0, 60
    bnez a3, .Lsysi_single_16_11
    slli a0, a0, 4
    addiw a4, a4, -4
    slli a4, a4, 32
    srli a4, a4, 32
.Lsysi_single_16_11:
    srli a3, a0, 62
    bnez a3, .Lsysi_single_16_13
    slli a0, a0, 2
    addiw a4, a4, -2
    slli a4, a4, 32
    srli a4, a4, 32
.Lsysi_single_16_13:
    srli a3, a0, 63
    bnez a3, .Lsysi_single_16_15
    slli a0, a0, 1
    addiw a4, a4, -1
    slli a4, a4, 32
    srli a4, a4, 32
.Lsysi_single_16_15:
    srli a3, a0, 33
    slli a2, a3, 33
    xor a2, a2, a0
    snez a2, a2
    or a3, a3, a2
    srli a0, a0, 40
    andi a0, a0, 1
    slliw a4, a4, 23
    or a5, a5, a4
    add a3, a3, a0
    addi a3, a3, 63
    srli a3, a3, 7
    addw a0, a5, a3
    ret
.Lsysi_single_16_16:
    li a5, 0
    j .Lsysi_single_16_3
.Lsysi_single_16_17:
    slli a0, a0, 32
    li a4, 157
    j .Lsysi_single_16_5
.Lsysi_single_16_18:
    li a0, 0
    ret
sysp_end sysi_fcvt_s_l

sysp_function sysi_fcvt_lu_s
    li a5, 1
    slli a5, a5, 31
    and a5, a0, a5
    beqz a5, .Lsysi_single_17_4
    sext.w a0, a0
    lui a5, 0xff800
    bgeu a5, a0, .Lsysi_single_17_3
    li a0, -1
    ret
.Lsysi_single_17_3:
    li a0, 0
    ret
.Lsysi_single_17_4:
    srliw a5, a0, 23
    addi a4, a5, -127
    bgez a4, .Lsysi_single_17_6
    li a0, 0
    ret
.Lsysi_single_17_6:
    addiw a5, a5, -127
    li a4, 64
    bltu a5, a4, .Lsysi_single_17_8
    li a0, -1
    ret
.Lsysi_single_17_8:
    slliw a0, a0, 8
    lui a4, 0x80000
    or a0, a0, a4
    slli a0, a0, 32
    not a5, a5
    andi a5, a5, 63
    srl a0, a0, a5
    ret
sysp_end sysi_fcvt_lu_s

sysp_function sysi_fcvt_s_lu
    beqz a0, .Lsysi_single_18_15
    srli a5, a0, 32
    beqz a5, .Lsysi_single_18_14
    li a5, 189
.Lsysi_single_18_3:
    srli a4, a0, 48
    bnez a4, .Lsysi_single_18_5
    slli a0, a0, 16
    addi a5, a5, -16
.Lsysi_single_18_5:
    srli a4, a0, 56
    bnez a4, .Lsysi_single_18_7
    slli a0, a0, 8
    addiw a5, a5, -8
    slli a5, a5, 32
    srli a5, a5, 32
.Lsysi_single_18_7:
    srli a4, a0, 60
    bnez a4, .Lsysi_single_18_9
    slli a0, a0, 4
    addiw a5, a5, -4
    slli a5, a5, 32
    srli a5, a5, 32
.Lsysi_single_18_9:
    srli a4, a0, 62
    bnez a4, .Lsysi_single_18_11
    slli a0, a0, 2
    addiw a5, a5, -2
    slli a5, a5, 32
    srli a5, a5, 32
.Lsysi_single_18_11:
    srli a4, a0, 63
    bnez a4, .Lsysi_single_18_13
    slli a0, a0, 1
    addiw a5, a5, -1
    slli a5, a5, 32
    srli a5, a5, 32
.Lsysi_single_18_13:
    srli a4, a0, 33
    slli a3, a4, 33
    xor a3, a3, a0
    snez a3, a3
    or a4, a4, a3
    srli a0, a0, 40
    andi a0, a0, 1
    slliw a5, a5, 23
    add a4, a4, a0
    addi a4, a4, 63
    srli a4, a4, 7
    addw a0, a5, a4
    ret
.Lsysi_single_18_14:
    slli a0, a0, 32
    li a5, 157
    j .Lsysi_single_18_3
.Lsysi_single_18_15:
    li a0, 0
    ret
sysp_end sysi_fcvt_s_lu
