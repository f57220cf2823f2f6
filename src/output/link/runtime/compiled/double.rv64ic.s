# What sysi makes of `sysp/double.sysp`. `./x bless` writes it.

sysp_function sysi_fadd_d
    srli a5, a0, 32
    srli a4, a1, 32
    xor a5, a5, a4
    sext.w a4, a5
    li a5, -1
    slli a5, a5, 63
    and t0, a0, a5
    slli a3, a0, 1
    srli a3, a3, 1
    slli a5, a1, 1
    srli a5, a5, 1
    bgeu a3, a5, .Lsysi_double_0_5
    li a2, -1
    slli a2, a2, 63
    and t0, a1, a2
    mv a2, a5
.Lsysi_double_0_2:
    srli a5, a2, 52
    li a1, 2046
    bgeu a1, a5, .Lsysi_double_0_10
    li a5, 2047
    slli a5, a5, 52
    bgeu a5, a2, .Lsysi_double_0_6
    lui a0, 0xfff
    slli a0, a0, 39
    ret
.Lsysi_double_0_5:
    mv a2, a3
    mv a3, a5
    j .Lsysi_double_0_2
.Lsysi_double_0_6:
    bgez a4, .Lsysi_double_0_9
    bne a2, a3, .Lsysi_double_0_9
    lui a0, 0xfff
    slli a0, a0, 39
    ret
.Lsysi_double_0_9:
    or a0, t0, a2
    ret
.Lsysi_double_0_10:
    srli t1, a3, 52
    slli a1, a2, 12
    srli a1, a1, 3
    li a0, 1
    slli a0, a0, 61
    or a1, a1, a0
    slli a0, a3, 12
    srli a0, a0, 3
    beqz t1, .Lsysi_double_0_24
    li a3, 1
    slli a3, a3, 61
    or a0, a0, a3
.Lsysi_double_0_12:
    subw a3, a5, t1
    li a2, 64
    bltu a3, a2, .Lsysi_double_0_26
    snez a0, a0
    bgez a4, .Lsysi_double_0_28
.Lsysi_double_0_14:
    sub a4, a1, a0
    beqz a4, .Lsysi_double_0_30
.Lsysi_double_0_15:
    srli a3, a4, 60
    li a2, 4
    bgeu a3, a2, .Lsysi_double_0_21
    slli a4, a4, 1
    srli a3, a4, 60
    addiw a5, a5, -1
    li a2, 4
    bgeu a3, a2, .Lsysi_double_0_21
    srli a3, a4, 55
    beqz a3, .Lsysi_double_0_31
.Lsysi_double_0_18:
    srli a3, a4, 60
    li a2, 4
    bgeu a3, a2, .Lsysi_double_0_21
    li a3, 4
.Lsysi_double_0_20:
    slli a4, a4, 1
    addiw a5, a5, -1
    srli a2, a4, 60
    blt a2, a3, .Lsysi_double_0_20
.Lsysi_double_0_21:
    li a3, 2046
    bltu a5, a3, .Lsysi_double_0_35
    bltz a5, .Lsysi_double_0_33
    li a5, 2047
    slli a5, a5, 52
    or a0, t0, a5
    ret
.Lsysi_double_0_24:
    beqz a5, .Lsysi_double_0_37
    li t1, 1
    j .Lsysi_double_0_12
.Lsysi_double_0_26:
    slli a3, a3, 32
    srli a3, a3, 32
    srl a2, a0, a3
    sll a3, a2, a3
    xor a3, a3, a0
    snez a3, a3
    or a0, a2, a3
    bltz a4, .Lsysi_double_0_14
.Lsysi_double_0_28:
    add a4, a1, a0
    bnez a4, .Lsysi_double_0_15
.Lsysi_double_0_30:
    li a0, 0
    ret
.Lsysi_double_0_31:
    slli a4, a4, 8
    addiw a5, a5, -8
    srli a3, a4, 55
    beqz a3, .Lsysi_double_0_31
    j .Lsysi_double_0_18
.Lsysi_double_0_33:
    negw a5, a5
    li a3, 64
    bltu a5, a3, .Lsysi_double_0_36
    snez a4, a4
    li a5, 0
.Lsysi_double_0_35:
    slli a5, a5, 32
    srli a5, a5, 32
    srliw a3, a4, 10
    andi a3, a3, 1
    addi a3, a3, 511
    add a4, a4, a3
    srli a4, a4, 10
    slli a5, a5, 52
    or a0, t0, a5
    add a0, a0, a4
    ret
.Lsysi_double_0_36:
    slli a5, a5, 32
    srli a5, a5, 32
    srl a3, a4, a5
    sll a5, a3, a5
    xor a5, a5, a4
    snez a5, a5
    or a4, a3, a5
    li a5, 0
    j .Lsysi_double_0_35
.Lsysi_double_0_37:
    bltz a4, .Lsysi_double_0_39
    add a2, a2, a3
    or a0, t0, a2
    ret
.Lsysi_double_0_39:
    bne a2, a3, .Lsysi_double_0_41
    li a0, 0
    ret
.Lsysi_double_0_41:
    sub a2, a2, a3
    or a0, t0, a2
    ret
sysp_end sysi_fadd_d

sysp_function sysi_fsub_d
    li a3, -1
    slli a3, a3, 63
    xor a5, a1, a3
    srli a4, a0, 32
    srli a2, a5, 32
    xor a4, a4, a2
    sext.w a4, a4
    and a1, a0, a3
    slli a3, a0, 1
    srli a3, a3, 1
    slli a0, a5, 1
    srli a0, a0, 1
    bgeu a3, a0, .Lsysi_double_1_5
    li a2, -1
    slli a2, a2, 63
    and a1, a5, a2
    mv a2, a0
.Lsysi_double_1_2:
    srli a5, a2, 52
    li a0, 2046
    bgeu a0, a5, .Lsysi_double_1_10
    li a5, 2047
    slli a5, a5, 52
    bgeu a5, a2, .Lsysi_double_1_6
    lui a0, 0xfff
    slli a0, a0, 39
    ret
.Lsysi_double_1_5:
    mv a2, a3
    mv a3, a0
    j .Lsysi_double_1_2
.Lsysi_double_1_6:
    bgez a4, .Lsysi_double_1_9
    bne a2, a3, .Lsysi_double_1_9
    lui a0, 0xfff
    slli a0, a0, 39
    ret
.Lsysi_double_1_9:
    or a0, a1, a2
    ret
.Lsysi_double_1_10:
    srli t1, a3, 52
    slli a0, a2, 12
    srli a0, a0, 3
    li t0, 1
    slli t0, t0, 61
    or a0, a0, t0
    slli t0, a3, 12
    srli t0, t0, 3
    beqz t1, .Lsysi_double_1_24
    li a3, 1
    slli a3, a3, 61
    or t0, t0, a3
.Lsysi_double_1_12:
    subw a3, a5, t1
    li a2, 64
    bltu a3, a2, .Lsysi_double_1_26
    snez t0, t0
    bgez a4, .Lsysi_double_1_28
.Lsysi_double_1_14:
    sub a4, a0, t0
    beqz a4, .Lsysi_double_1_30
.Lsysi_double_1_15:
    srli a3, a4, 60
    li a2, 4
    bgeu a3, a2, .Lsysi_double_1_21
    slli a4, a4, 1
    srli a3, a4, 60
    addiw a5, a5, -1
    li a2, 4
    bgeu a3, a2, .Lsysi_double_1_21
    srli a3, a4, 55
    beqz a3, .Lsysi_double_1_31
.Lsysi_double_1_18:
    srli a3, a4, 60
    li a2, 4
    bgeu a3, a2, .Lsysi_double_1_21
    li a3, 4
.Lsysi_double_1_20:
    slli a4, a4, 1
    addiw a5, a5, -1
    srli a2, a4, 60
    blt a2, a3, .Lsysi_double_1_20
.Lsysi_double_1_21:
    li a3, 2046
    bltu a5, a3, .Lsysi_double_1_35
    bltz a5, .Lsysi_double_1_33
    li a5, 2047
    slli a5, a5, 52
    or a0, a1, a5
    ret
.Lsysi_double_1_24:
    beqz a5, .Lsysi_double_1_37
    li t1, 1
    j .Lsysi_double_1_12
.Lsysi_double_1_26:
    slli a3, a3, 32
    srli a3, a3, 32
    srl a2, t0, a3
    sll a3, a2, a3
    xor a3, a3, t0
    snez a3, a3
    or t0, a2, a3
    bltz a4, .Lsysi_double_1_14
.Lsysi_double_1_28:
    add a4, a0, t0
    bnez a4, .Lsysi_double_1_15
.Lsysi_double_1_30:
    li a0, 0
    ret
.Lsysi_double_1_31:
    slli a4, a4, 8
    addiw a5, a5, -8
    srli a3, a4, 55
    beqz a3, .Lsysi_double_1_31
    j .Lsysi_double_1_18
.Lsysi_double_1_33:
    negw a5, a5
    li a3, 64
    bltu a5, a3, .Lsysi_double_1_36
    snez a4, a4
    li a5, 0
.Lsysi_double_1_35:
    slli a5, a5, 32
    srli a5, a5, 32
    srliw a3, a4, 10
    andi a3, a3, 1
    addi a3, a3, 511
    add a4, a4, a3
    srli a4, a4, 10
    slli a5, a5, 52
    or a1, a1, a5
    add a0, a1, a4
    ret
.Lsysi_double_1_36:
    slli a5, a5, 32
    srli a5, a5, 32
    srl a3, a4, a5
    sll a5, a3, a5
    xor a5, a5, a4
    snez a5, a5
    or a4, a3, a5
    li a5, 0
    j .Lsysi_double_1_35
.Lsysi_double_1_37:
    bltz a4, .Lsysi_double_1_39
    add a2, a2, a3
    or a0, a1, a2
    ret
.Lsysi_double_1_39:
    bne a2, a3, .Lsysi_double_1_41
    li a0, 0
    ret
.Lsysi_double_1_41:
    sub a2, a2, a3
    or a0, a1, a2
    ret
sysp_end sysi_fsub_d

sysp_function sysi_fmul_d
    mv a5, a0
    xor a0, a5, a1
    li a4, -1
    slli a4, a4, 63
    and a0, a0, a4
    slli a5, a5, 1
    srli a3, a5, 1
    slli a1, a1, 1
    srli t0, a1, 1
    srli a5, a3, 52
    addiw a4, a5, -1
    li a2, 2046
    bltu a4, a2, .Lsysi_double_2_5
    addi a4, a3, -1
    li a2, 2047
    slli a2, a2, 52
    addi a2, a2, -1
    bltu a4, a2, .Lsysi_double_2_5
.Lsysi_double_2_2:
    mv a5, a3
    bgeu a3, t0, 1f
    mv a5, t0
1:
    li a4, 2047
    slli a4, a4, 52
    bltu a5, a4, .Lsysi_double_2_35
    li a4, 2047
    slli a4, a4, 52
    bgeu a4, a5, .Lsysi_double_2_17
    lui a0, 0xfff
    slli a0, a0, 39
    ret
.Lsysi_double_2_5:
    srli a4, t0, 52
    addiw a2, a4, -1
    li a1, 2046
    bltu a2, a1, .Lsysi_double_2_7
    addi a2, t0, -1
    li a1, 2047
    slli a1, a1, 52
    addi a1, a1, -1
    bgeu a2, a1, .Lsysi_double_2_2
.Lsysi_double_2_7:
    slli a3, a3, 12
    srli a3, a3, 2
    beqz a5, .Lsysi_double_2_20
    li a2, 1
    slli a2, a2, 62
    or a3, a3, a2
.Lsysi_double_2_9:
    slli a1, t0, 12
    srli a1, a1, 2
    beqz a4, .Lsysi_double_2_23
    li a2, 1
    slli a2, a2, 62
    or a1, a1, a2
.Lsysi_double_2_11:
    srli a1, a1, 10
    beqz a1, .Lsysi_double_2_26
    li a2, 0
    li t0, 0
.Lsysi_double_2_13:
    andi t1, a1, 1
    beqz t1, .Lsysi_double_2_15
    add a2, a2, a3
.Lsysi_double_2_15:
    srli t0, t0, 1
    slli t1, a2, 63
    or t0, t0, t1
    srli a2, a2, 1
    srli a1, a1, 1
    bnez a1, .Lsysi_double_2_13
    j .Lsysi_double_2_27
.Lsysi_double_2_17:
    bgeu t0, a3, 1f
    mv a3, t0
1:
    beqz a3, .Lsysi_double_2_19
    li a5, 2047
    slli a5, a5, 52
    or a0, a0, a5
    ret
.Lsysi_double_2_19:
    lui a0, 0xfff
    slli a0, a0, 39
    ret
.Lsysi_double_2_20:
    li a2, 4
    li a5, 1
.Lsysi_double_2_21:
    slli a3, a3, 1
    addiw a5, a5, -1
    srli a1, a3, 60
    blt a1, a2, .Lsysi_double_2_21
    j .Lsysi_double_2_9
.Lsysi_double_2_23:
    li a2, 4
    li a4, 1
.Lsysi_double_2_24:
    slli a1, a1, 1
    addiw a4, a4, -1
    srli t0, a1, 60
    blt t0, a2, .Lsysi_double_2_24
    j .Lsysi_double_2_11
.Lsysi_double_2_26:
    li a2, 0
    li t0, 0
.Lsysi_double_2_27:
    snez t0, t0
    or a3, a2, t0
    addw a5, a5, a4
    srli a2, a2, 60
    addiw a5, a5, -1023
    li a4, 4
    bgeu a2, a4, .Lsysi_double_2_29
    slli a3, a3, 1
    addiw a5, a5, -1
.Lsysi_double_2_29:
    li a4, 2046
    bltu a5, a4, .Lsysi_double_2_34
    bltz a5, .Lsysi_double_2_32
    li a5, 2047
    slli a5, a5, 52
    or a0, a0, a5
    ret
.Lsysi_double_2_32:
    negw a5, a5
    li a4, 64
    bltu a5, a4, .Lsysi_double_2_36
    snez a3, a3
    li a5, 0
.Lsysi_double_2_34:
    slli a5, a5, 32
    srli a5, a5, 32
    srliw a4, a3, 10
    andi a4, a4, 1
    addi a4, a4, 511
    add a3, a3, a4
    srli a3, a3, 10
    slli a5, a5, 52
    or a0, a0, a5
    add a0, a0, a3
.Lsysi_double_2_35:
    ret
.Lsysi_double_2_36:
    slli a5, a5, 32
    srli a5, a5, 32
    srl a4, a3, a5
    sll a5, a4, a5
    xor a5, a5, a3
    snez a5, a5
    or a3, a4, a5
    li a5, 0
    j .Lsysi_double_2_34
sysp_end sysi_fmul_d

sysp_function sysi_fdiv_d
    mv a5, a0
    xor a0, a5, a1
    li a4, -1
    slli a4, a4, 63
    and a0, a0, a4
    slli a5, a5, 1
    srli a3, a5, 1
    slli a1, a1, 1
    srli t0, a1, 1
    srli a5, a3, 52
    addiw a4, a5, -1
    li a2, 2046
    bltu a4, a2, .Lsysi_double_3_4
    addi a4, a3, -1
    li a2, 2047
    slli a2, a2, 52
    addi a2, a2, -1
    bltu a4, a2, .Lsysi_double_3_4
.Lsysi_double_3_2:
    bne a3, t0, .Lsysi_double_3_33
    lui a0, 0xfff
    slli a0, a0, 39
    ret
.Lsysi_double_3_4:
    srli a4, t0, 52
    addiw a2, a4, -1
    li a1, 2046
    bltu a2, a1, .Lsysi_double_3_6
    addi a2, t0, -1
    li a1, 2047
    slli a1, a1, 52
    addi a1, a1, -1
    bgeu a2, a1, .Lsysi_double_3_2
.Lsysi_double_3_6:
    slli a3, a3, 12
    srli a1, a3, 2
    beqz a5, .Lsysi_double_3_37
    li a3, 1
    slli a3, a3, 62
    or a1, a1, a3
.Lsysi_double_3_8:
    srli a1, a1, 1
    slli a3, t0, 12
    srli a3, a3, 2
    beqz a4, .Lsysi_double_3_40
    li a2, 1
    slli a2, a2, 62
    or a3, a3, a2
.Lsysi_double_3_10:
    srli a3, a3, 1
    li t0, 0
    li a2, 56
.Lsysi_double_3_11:
    slli t0, t0, 1
    bltu a1, a3, .Lsysi_double_3_13
    sub a1, a1, a3
    ori t0, t0, 1
.Lsysi_double_3_13:
    slli a1, a1, 1
    slli t0, t0, 1
    bltu a1, a3, .Lsysi_double_3_15
    sub a1, a1, a3
    ori t0, t0, 1
.Lsysi_double_3_15:
    slli a1, a1, 1
    slli t0, t0, 1
    bltu a1, a3, .Lsysi_double_3_17
    sub a1, a1, a3
    ori t0, t0, 1
.Lsysi_double_3_17:
    slli a1, a1, 1
    slli t0, t0, 1
    bltu a1, a3, .Lsysi_double_3_19
    sub a1, a1, a3
    ori t0, t0, 1
.Lsysi_double_3_19:
    slli a1, a1, 1
    slli t0, t0, 1
    bltu a1, a3, .Lsysi_double_3_21
    sub a1, a1, a3
    ori t0, t0, 1
.Lsysi_double_3_21:
    slli a1, a1, 1
    slli t0, t0, 1
    bltu a1, a3, .Lsysi_double_3_23
    sub a1, a1, a3
    ori t0, t0, 1
.Lsysi_double_3_23:
    slli a1, a1, 1
    slli t0, t0, 1
    bltu a1, a3, .Lsysi_double_3_25
    sub a1, a1, a3
    ori t0, t0, 1
.Lsysi_double_3_25:
    slli a1, a1, 1
    slli t0, t0, 1
    bltu a1, a3, .Lsysi_double_3_27
    sub a1, a1, a3
    ori t0, t0, 1
.Lsysi_double_3_27:
    slli a1, a1, 1
    addi a2, a2, -8
    bnez a2, .Lsysi_double_3_11
    slli a2, t0, 7
    snez a1, a1
    or a3, a2, a1
    addiw a5, a5, 1023
    subw a5, a5, a4
    srli a2, a2, 60
    addiw a5, a5, -1
    li a4, 4
    bgeu a2, a4, .Lsysi_double_3_43
    slli a3, a3, 1
    addiw a5, a5, -1
    srli a4, t0, 2
    andi a4, a4, 1
.Lsysi_double_3_30:
    li a2, 2046
    bltu a5, a2, .Lsysi_double_3_46
    bltz a5, .Lsysi_double_3_44
    li a5, 2047
    slli a5, a5, 52
    or a0, a0, a5
    ret
.Lsysi_double_3_33:
    mv a5, a3
    bgeu a3, t0, 1f
    mv a5, t0
1:
    li a4, 2047
    slli a4, a4, 52
    bgeu a4, a5, .Lsysi_double_3_35
    lui a0, 0xfff
    slli a0, a0, 39
    ret
.Lsysi_double_3_35:
    bltu a3, t0, .Lsysi_double_3_47
    li a5, 2047
    slli a5, a5, 52
    or a0, a0, a5
    ret
.Lsysi_double_3_37:
    li a3, 4
    li a5, 1
.Lsysi_double_3_38:
    slli a1, a1, 1
    addiw a5, a5, -1
    srli a2, a1, 60
    blt a2, a3, .Lsysi_double_3_38
    j .Lsysi_double_3_8
.Lsysi_double_3_40:
    li a2, 4
    li a4, 1
.Lsysi_double_3_41:
    slli a3, a3, 1
    addiw a4, a4, -1
    srli t0, a3, 60
    blt t0, a2, .Lsysi_double_3_41
    j .Lsysi_double_3_10
.Lsysi_double_3_43:
    srli a4, t0, 3
    andi a4, a4, 1
    j .Lsysi_double_3_30
.Lsysi_double_3_44:
    negw a5, a5
    li a4, 64
    bltu a5, a4, .Lsysi_double_3_48
    snez a3, a3
    li a5, 0
    li a4, 0
.Lsysi_double_3_46:
    slli a5, a5, 32
    srli a5, a5, 32
    addi a4, a4, 511
    add a3, a3, a4
    srli a3, a3, 10
    slli a5, a5, 52
    or a0, a0, a5
    add a0, a0, a3
.Lsysi_double_3_47:
    ret
.Lsysi_double_3_48:
    slli a5, a5, 32
    srli a5, a5, 32
    srl a4, a3, a5
    sll a5, a4, a5
    xor a5, a5, a3
    snez a5, a5
    or a3, a4, a5
    srli a4, a4, 10
    andi a4, a4, 1
    li a5, 0
    j .Lsysi_double_3_46
sysp_end sysi_fdiv_d

sysp_function sysi_fsqrt_d
    addi a5, a0, -1
    li a4, 2047
    slli a4, a4, 52
    addi a4, a4, -1
    bltu a5, a4, .Lsysi_double_4_4
    slli a5, a0, 1
    srli a5, a5, 1
    beqz a5, .Lsysi_double_4_21
    li a5, 2047
    slli a5, a5, 52
    beq a0, a5, .Lsysi_double_4_21
    lui a0, 0xfff
    slli a0, a0, 39
    ret
.Lsysi_double_4_4:
    srli a5, a0, 52
    slli a4, a0, 12
    srli a4, a4, 2
    beqz a5, .Lsysi_double_4_15
    li a3, 1
    slli a3, a3, 62
    or a4, a4, a3
.Lsysi_double_4_6:
    srli a4, a4, 8
    andi a3, a5, 1
    bnez a3, .Lsysi_double_4_8
    slli a4, a4, 1
.Lsysi_double_4_8:
    li a3, 0
    li a2, 1
    slli a2, a2, 54
.Lsysi_double_4_9:
    or a1, a3, a2
    bltu a4, a1, .Lsysi_double_4_11
    sub a4, a4, a1
    add a3, a1, a2
.Lsysi_double_4_11:
    slli a4, a4, 1
    srli a2, a2, 1
    bnez a2, .Lsysi_double_4_9
    addiw a5, a5, 1023
    srliw a2, a5, 1
    slli a5, a3, 7
    snez a4, a4
    or a5, a5, a4
    addiw a4, a2, -1
    srli a3, a3, 3
    andi a3, a3, 1
    li a1, 2046
    bltu a4, a1, .Lsysi_double_4_20
    addi a2, a2, -1
    bltz a2, .Lsysi_double_4_18
    li a0, 2047
    slli a0, a0, 52
    ret
.Lsysi_double_4_15:
    li a3, 4
    li a5, 1
.Lsysi_double_4_16:
    slli a4, a4, 1
    addiw a5, a5, -1
    srli a2, a4, 60
    blt a2, a3, .Lsysi_double_4_16
    j .Lsysi_double_4_6
.Lsysi_double_4_18:
    negw a4, a4
    li a3, 64
    bltu a4, a3, .Lsysi_double_4_22
    snez a5, a5
    li a4, 0
    li a3, 0
.Lsysi_double_4_20:
    slli a4, a4, 32
    srli a4, a4, 32
    addi a3, a3, 511
    add a5, a5, a3
    srli a5, a5, 10
    slli a4, a4, 52
    add a0, a4, a5
.Lsysi_double_4_21:
    ret
.Lsysi_double_4_22:
    slli a4, a4, 32
    srli a4, a4, 32
    srl a3, a5, a4
    sll a4, a3, a4
    xor a4, a4, a5
    snez a4, a4
    or a5, a3, a4
    srli a3, a3, 10
    andi a3, a3, 1
    li a4, 0
    j .Lsysi_double_4_20
sysp_end sysi_fsqrt_d

sysp_function sysi_fmadd_d
    slli t3, a2, 1
    srli t3, t3, 1
    li a5, 2047
    slli a5, a5, 52
    bgeu a5, t3, .Lsysi_double_5_2
    lui a2, 0xfff
    slli a2, a2, 39
    mv a0, a2
    ret
.Lsysi_double_5_2:
    xor t1, a0, a1
    li a4, -1
    slli a4, a4, 63
    and t1, t1, a4
    slli a5, a0, 1
    srli a5, a5, 1
    slli a1, a1, 1
    srli t0, a1, 1
    and t2, a2, a4
    srli a3, a5, 52
    addiw a4, a3, -1
    li a1, 2046
    bltu a4, a1, .Lsysi_double_5_9
    addi a4, a5, -1
    li a1, 2047
    slli a1, a1, 52
    addi a1, a1, -1
    bltu a4, a1, .Lsysi_double_5_9
.Lsysi_double_5_4:
    mv a3, a5
    bgeu a5, t0, 1f
    mv a3, t0
1:
    li a4, 2047
    slli a4, a4, 52
    bgeu a3, a4, .Lsysi_double_5_22
    mv a4, t1
    li a5, 0
    beq t1, t2, .Lsysi_double_5_24
.Lsysi_double_5_6:
    bne a5, t3, .Lsysi_double_5_24
    beqz t3, .Lsysi_double_5_32
    lui a2, 0xfff
    slli a2, a2, 39
    mv a0, a2
    ret
.Lsysi_double_5_9:
    srli a1, t0, 52
    addiw a4, a1, -1
    li t4, 2046
    bltu a4, t4, .Lsysi_double_5_11
    addi a4, t0, -1
    li t4, 2047
    slli t4, t4, 52
    addi t4, t4, -1
    bgeu a4, t4, .Lsysi_double_5_4
.Lsysi_double_5_11:
    li a4, 2047
    slli a4, a4, 52
    beq t3, a4, .Lsysi_double_5_71
    slli a5, a5, 12
    srli a5, a5, 2
    beqz a3, .Lsysi_double_5_33
    li a4, 1
    slli a4, a4, 62
    or a5, a5, a4
.Lsysi_double_5_14:
    slli a2, t0, 12
    srli a2, a2, 2
    beqz a1, .Lsysi_double_5_36
    li a4, 1
    slli a4, a4, 62
    or a2, a2, a4
.Lsysi_double_5_16:
    srli a2, a2, 10
    beqz a2, .Lsysi_double_5_39
    srli a0, a5, 1
    li a4, 0
    li a5, 0
.Lsysi_double_5_18:
    andi t0, a2, 1
    beqz t0, .Lsysi_double_5_20
    add a4, a4, a0
.Lsysi_double_5_20:
    srli a5, a5, 1
    slli t0, a4, 63
    or a5, a5, t0
    srli a4, a4, 1
    srli a2, a2, 1
    bnez a2, .Lsysi_double_5_18
    j .Lsysi_double_5_40
.Lsysi_double_5_22:
    li a1, 2047
    slli a1, a1, 52
    lui a4, 0xfff
    slli a4, a4, 39
    bgeu a1, a3, .Lsysi_double_5_26
    mv a5, a4
    bne t1, t2, .Lsysi_double_5_6
.Lsysi_double_5_24:
    beqz a5, .Lsysi_double_5_71
    mv a2, a4
    mv a0, a2
    ret
.Lsysi_double_5_26:
    bgeu t0, a5, 1f
    mv a5, t0
1:
    lui a4, 0xfff
    slli a4, a4, 39
    beqz a5, .Lsysi_double_5_29
    li a5, 2047
    slli a5, a5, 52
    or a4, t1, a5
    bne t1, t2, .Lsysi_double_5_6
    j .Lsysi_double_5_24
.Lsysi_double_5_29:
    mv a5, a4
    bne t1, t2, .Lsysi_double_5_6
    j .Lsysi_double_5_24
.Lsysi_double_5_32:
    li a2, 0
    mv a0, a2
    ret
.Lsysi_double_5_33:
    li a4, 4
    li a3, 1
.Lsysi_double_5_34:
    slli a5, a5, 1
    addiw a3, a3, -1
    srli a2, a5, 60
    blt a2, a4, .Lsysi_double_5_34
    j .Lsysi_double_5_14
.Lsysi_double_5_36:
    li a4, 4
    li a1, 1
.Lsysi_double_5_37:
    slli a2, a2, 1
    addiw a1, a1, -1
    srli a0, a2, 60
    blt a0, a4, .Lsysi_double_5_37
    j .Lsysi_double_5_16
.Lsysi_double_5_39:
    li a4, 0
    li a5, 0
.Lsysi_double_5_40:
    addw a3, a3, a1
    addiw a3, a3, 1
    addiw a3, a3, -1023
    beqz t3, .Lsysi_double_5_60
    srli a2, t3, 52
    slli t3, t3, 12
    srli a1, t3, 2
    beqz a2, .Lsysi_double_5_52
    li a0, 1
    slli a0, a0, 62
    or a1, a1, a0
.Lsysi_double_5_43:
    srli t3, a1, 1
    bge a3, a2, .Lsysi_double_5_55
    mv a1, t2
    mv t0, t3
    mv a0, a2
    mv a2, a5
    li a5, 0
.Lsysi_double_5_45:
    subw a3, a0, a3
    slli t3, a3, 32
    srli t3, t3, 32
    li t4, 64
    bltu a3, t4, .Lsysi_double_5_57
    addi t3, t3, -64
    li a3, 64
    bltu t3, a3, .Lsysi_double_5_56
    snez a3, a4
.Lsysi_double_5_48:
    snez a2, a2
    or a3, a3, a2
    li a4, 0
    beq t1, t2, .Lsysi_double_5_59
.Lsysi_double_5_49:
    sub a4, t0, a4
    sltu a2, a5, a3
    sub a4, a4, a2
    sub a5, a5, a3
    or a3, a4, a5
    beqz a3, .Lsysi_double_5_67
    li a3, -1
    slli a3, a3, 63
    and a3, a4, a3
    beqz a3, .Lsysi_double_5_66
    neg a4, a4
    snez a3, a5
    sub a4, a4, a3
    neg a5, a5
    li a3, -1
    slli a3, a3, 63
    xor t1, a1, a3
    mv a3, a0
    j .Lsysi_double_5_60
.Lsysi_double_5_52:
    li a0, 4
    li a2, 1
.Lsysi_double_5_53:
    slli a1, a1, 1
    addiw a2, a2, -1
    srli t0, a1, 60
    blt t0, a0, .Lsysi_double_5_53
    j .Lsysi_double_5_43
.Lsysi_double_5_55:
    mv a1, t1
    mv t0, a4
    mv a0, a3
    mv a3, a2
    mv a4, t3
    li a2, 0
    j .Lsysi_double_5_45
.Lsysi_double_5_56:
    srl a3, a4, t3
    sll t3, a3, t3
    xor t3, t3, a4
    snez t3, t3
    or a3, a3, t3
    j .Lsysi_double_5_48
.Lsysi_double_5_57:
    slli a3, a4, 1
    li t4, 63
    sub t4, t4, t3
    sll a3, a3, t4
    srl t4, a2, t3
    sll t5, t4, t3
    xor t5, t5, a2
    snez t5, t5
    or t4, t4, t5
    or a3, a3, t4
    srl a4, a4, t3
    bne t1, t2, .Lsysi_double_5_49
.Lsysi_double_5_59:
    add a5, a5, a3
    add a4, t0, a4
    sltu a3, a5, a3
    add a4, a4, a3
    mv t1, a1
    mv a3, a0
.Lsysi_double_5_60:
    srli a2, a4, 60
    li a1, 4
    bgeu a2, a1, .Lsysi_double_5_63
    li a2, 4
.Lsysi_double_5_62:
    slli a1, a4, 1
    srli a4, a5, 63
    or a4, a1, a4
    slli a5, a5, 1
    addiw a3, a3, -1
    srli a1, a1, 60
    blt a1, a2, .Lsysi_double_5_62
.Lsysi_double_5_63:
    snez a5, a5
    or a4, a4, a5
    li a5, 2046
    bltu a3, a5, .Lsysi_double_5_70
    bltz a3, .Lsysi_double_5_68
    li a5, 2047
    slli a5, a5, 52
    or a2, t1, a5
    mv a0, a2
    ret
.Lsysi_double_5_66:
    mv t1, a1
    mv a3, a0
    j .Lsysi_double_5_60
.Lsysi_double_5_67:
    li a2, 0
    mv a0, a2
    ret
.Lsysi_double_5_68:
    negw a5, a3
    li a3, 64
    bltu a5, a3, .Lsysi_double_5_72
    snez a4, a4
    li a3, 0
.Lsysi_double_5_70:
    slli a3, a3, 32
    srli a3, a3, 32
    srliw a5, a4, 10
    andi a5, a5, 1
    addi a5, a5, 511
    add a4, a4, a5
    srli a4, a4, 10
    slli a3, a3, 52
    or a2, t1, a3
    add a2, a2, a4
.Lsysi_double_5_71:
    mv a0, a2
    ret
.Lsysi_double_5_72:
    slli a5, a5, 32
    srli a5, a5, 32
    srl a3, a4, a5
    sll a5, a3, a5
    xor a5, a5, a4
    snez a5, a5
    or a4, a3, a5
    li a3, 0
    j .Lsysi_double_5_70
sysp_end sysi_fmadd_d

sysp_function sysi_fmin_d
    slli a5, a0, 1
    srli a4, a5, 1
    slli a5, a1, 1
    srli a5, a5, 1
    li a3, 2047
    slli a3, a3, 52
    bgeu a3, a4, .Lsysi_double_6_3
    li a4, 2047
    slli a4, a4, 52
    bgeu a4, a5, .Lsysi_double_6_9
    lui a1, 0xfff
    slli a1, a1, 39
    mv a0, a1
    ret
.Lsysi_double_6_3:
    li a4, 2047
    slli a4, a4, 52
    bgeu a4, a5, .Lsysi_double_6_5
    mv a1, a0
    mv a0, a1
    ret
.Lsysi_double_6_5:
    or a5, a0, a1
    li a4, -1
    slli a4, a4, 63
    and a5, a5, a4
    beqz a5, .Lsysi_double_6_10
    sltu a5, a1, a0
.Lsysi_double_6_7:
    li a4, 1
    bne a5, a4, .Lsysi_double_6_9
    mv a1, a0
.Lsysi_double_6_9:
    mv a0, a1
    ret
.Lsysi_double_6_10:
    sltu a5, a0, a1
    j .Lsysi_double_6_7
sysp_end sysi_fmin_d

sysp_function sysi_fmax_d
    slli a5, a0, 1
    srli a4, a5, 1
    slli a5, a1, 1
    srli a5, a5, 1
    li a3, 2047
    slli a3, a3, 52
    bgeu a3, a4, .Lsysi_double_7_3
    li a4, 2047
    slli a4, a4, 52
    bgeu a4, a5, .Lsysi_double_7_8
    lui a1, 0xfff
    slli a1, a1, 39
    mv a0, a1
    ret
.Lsysi_double_7_3:
    li a4, 2047
    slli a4, a4, 52
    bgeu a4, a5, .Lsysi_double_7_5
    mv a1, a0
    mv a0, a1
    ret
.Lsysi_double_7_5:
    or a5, a0, a1
    li a4, -1
    slli a4, a4, 63
    and a5, a5, a4
    beqz a5, .Lsysi_double_7_9
    sltu a5, a1, a0
    bnez a5, .Lsysi_double_7_8
.Lsysi_double_7_7:
    mv a1, a0
.Lsysi_double_7_8:
    mv a0, a1
    ret
.Lsysi_double_7_9:
    sltu a5, a0, a1
    bnez a5, .Lsysi_double_7_8
    j .Lsysi_double_7_7
sysp_end sysi_fmax_d

sysp_function sysi_feq_d
    bne a0, a1, .Lsysi_double_8_2
    slli a0, a0, 1
    srli a0, a0, 1
    li a5, 2047
    slli a5, a5, 52
    sltu a5, a5, a0
    xori a0, a5, 1
    ret
.Lsysi_double_8_2:
    or a0, a0, a1
    slli a0, a0, 1
    seqz a0, a0
    ret
sysp_end sysi_feq_d

sysp_function sysi_flt_d
    or a5, a0, a1
    li a4, -1
    slli a4, a4, 63
    and a4, a5, a4
    beqz a4, .Lsysi_double_9_4
    sltu a4, a1, a0
    beqz a4, .Lsysi_double_9_6
.Lsysi_double_9_2:
    slli a0, a0, 1
    srli a0, a0, 1
    li a4, 2047
    slli a4, a4, 52
    bgeu a4, a0, .Lsysi_double_9_8
    li a5, 1
    seqz a0, a5
    ret
.Lsysi_double_9_4:
    sltu a4, a0, a1
    bnez a4, .Lsysi_double_9_2
.Lsysi_double_9_6:
    li a0, 0
    ret
.Lsysi_double_9_8:
    slli a1, a1, 1
    srli a1, a1, 1
    li a4, 2047
    slli a4, a4, 52
    bgeu a4, a1, .Lsysi_double_9_10
    li a5, 1
    seqz a0, a5
    ret
.Lsysi_double_9_10:
    slli a5, a5, 1
    seqz a5, a5
    seqz a0, a5
    ret
sysp_end sysi_flt_d

sysp_function sysi_fle_d
    or a5, a1, a0
    li a4, -1
    slli a4, a4, 63
    and a4, a5, a4
    beqz a4, .Lsysi_double_10_3
    sltu a4, a0, a1
    beqz a4, .Lsysi_double_10_5
.Lsysi_double_10_2:
    slli a5, a5, 1
    seqz a0, a5
    ret
.Lsysi_double_10_3:
    sltu a4, a1, a0
    bnez a4, .Lsysi_double_10_2
.Lsysi_double_10_5:
    slli a0, a0, 1
    srli a0, a0, 1
    li a5, 2047
    slli a5, a5, 52
    bgeu a5, a0, .Lsysi_double_10_9
    li a0, 1
.Lsysi_double_10_7:
    seqz a0, a0
    ret
.Lsysi_double_10_9:
    slli a1, a1, 1
    srli a1, a1, 1
    li a0, 2047
    slli a0, a0, 52
    sltu a0, a0, a1
    j .Lsysi_double_10_7
sysp_end sysi_fle_d

sysp_function sysi_fcvt_w_d
    slli a5, a0, 1
    srli a5, a5, 1
    srli a3, a5, 52
    addi a4, a3, -1023
    bgez a4, .Lsysi_double_11_2
    li a0, 0
    ret
.Lsysi_double_11_2:
    li a4, -1
    slli a4, a4, 63
    and a4, a0, a4
    addiw a3, a3, -1023
    li a2, 31
    bltu a3, a2, .Lsysi_double_11_8
    beqz a4, .Lsysi_double_11_7
    li a4, 2047
    slli a4, a4, 52
    bltu a4, a5, .Lsysi_double_11_6
    lui a0, 0x80000
    ret
.Lsysi_double_11_6:
    lui a0, 0x80000
    addiw a0, a0, -1
    ret
.Lsysi_double_11_7:
    lui a0, 0x80000
    addiw a0, a0, -1
    ret
.Lsysi_double_11_8:
    slli a0, a0, 11
    li a5, -1
    slli a5, a5, 63
    or a0, a0, a5
    srli a5, a0, 32
    not a3, a3
    andi a3, a3, 31
    srl a5, a5, a3
    sext.w a0, a5
    beqz a4, .Lsysi_double_11_10
    negw a0, a5
.Lsysi_double_11_10:
    ret
sysp_end sysi_fcvt_w_d

sysp_function sysi_fcvt_d_w
    sext.w a5, a0
    beqz a5, .Lsysi_double_12_16
    li a4, 1
    slli a4, a4, 31
    and a0, a0, a4
    beqz a0, .Lsysi_double_12_14
    negw a5, a5
    li a4, -1
    slli a4, a4, 63
.Lsysi_double_12_3:
    srliw a3, a5, 16
    beqz a3, .Lsysi_double_12_15
    li a3, 1053
.Lsysi_double_12_5:
    srliw a2, a5, 24
    bnez a2, .Lsysi_double_12_7
    slliw a5, a5, 8
    addi a3, a3, -8
.Lsysi_double_12_7:
    srliw a2, a5, 28
    bnez a2, .Lsysi_double_12_9
    slliw a5, a5, 4
    addiw a3, a3, -4
    slli a3, a3, 32
    srli a3, a3, 32
.Lsysi_double_12_9:
    srliw a2, a5, 30
    bnez a2, .Lsysi_double_12_11
    slliw a5, a5, 2
    addiw a3, a3, -2
    slli a3, a3, 32
    srli a3, a3, 32
.Lsysi_double_12_11:
    srliw a2, a5, 31
    bnez a2, .Lsysi_double_12_13
    addiw a3, a3, -1
    slli a3, a3, 32
    srli a3, a3, 32
    slliw a5, a5, 1
.Lsysi_double_12_13:
    slli a5, a5, 32
    srli a5, a5, 32
    slli a3, a3, 52
    or a4, a4, a3
    slli a5, a5, 21
    add a0, a4, a5
    ret
.Lsysi_double_12_14:
    li a4, 0
    j .Lsysi_double_12_3
.Lsysi_double_12_15:
    slliw a5, a5, 16
    li a3, 1037
    j .Lsysi_double_12_5
.Lsysi_double_12_16:
    li a0, 0
    ret
sysp_end sysi_fcvt_d_w

sysp_function sysi_fcvt_wu_d
    li a5, -1
    slli a5, a5, 63
    and a5, a0, a5
    beqz a5, .Lsysi_double_13_4
    li a5, -1
    slli a5, a5, 52
    bgeu a5, a0, .Lsysi_double_13_3
    li a0, -1
    ret
.Lsysi_double_13_3:
    li a0, 0
    ret
.Lsysi_double_13_4:
    srli a5, a0, 52
    addi a4, a5, -1023
    bgez a4, .Lsysi_double_13_6
    li a0, 0
    ret
.Lsysi_double_13_6:
    addiw a5, a5, -1023
    li a4, 32
    bltu a5, a4, .Lsysi_double_13_8
    li a0, -1
    ret
.Lsysi_double_13_8:
    slli a0, a0, 11
    li a4, -1
    slli a4, a4, 63
    or a0, a0, a4
    srli a0, a0, 32
    not a5, a5
    andi a5, a5, 31
    srl a0, a0, a5
    sext.w a0, a0
    ret
sysp_end sysi_fcvt_wu_d

sysp_function sysi_fcvt_d_wu
    sext.w a5, a0
    beqz a5, .Lsysi_double_14_13
    srliw a4, a0, 16
    beqz a4, .Lsysi_double_14_12
    li a4, 1053
.Lsysi_double_14_3:
    srliw a3, a5, 24
    bnez a3, .Lsysi_double_14_5
    slliw a5, a5, 8
    addi a4, a4, -8
.Lsysi_double_14_5:
    srliw a3, a5, 28
    bnez a3, .Lsysi_double_14_7
    slliw a5, a5, 4
    addiw a4, a4, -4
    slli a4, a4, 32
    srli a4, a4, 32
.Lsysi_double_14_7:
    srliw a3, a5, 30
    bnez a3, .Lsysi_double_14_9
    slliw a5, a5, 2
    addiw a4, a4, -2
    slli a4, a4, 32
    srli a4, a4, 32
.Lsysi_double_14_9:
    srliw a3, a5, 31
    bnez a3, .Lsysi_double_14_11
    addiw a4, a4, -1
    slli a4, a4, 32
    srli a4, a4, 32
    slliw a5, a5, 1
.Lsysi_double_14_11:
    slli a5, a5, 32
    srli a5, a5, 32
    slli a4, a4, 52
    slli a5, a5, 21
    add a0, a4, a5
    ret
.Lsysi_double_14_12:
    slliw a5, a0, 16
    li a4, 1037
    j .Lsysi_double_14_3
.Lsysi_double_14_13:
    li a0, 0
    ret
sysp_end sysi_fcvt_d_wu

sysp_function sysi_fcvt_l_d
    slli a5, a0, 1
    srli a5, a5, 1
    srli a3, a5, 52
    addi a4, a3, -1023
    bgez a4, .Lsysi_double_15_2
    li a0, 0
    ret
.Lsysi_double_15_2:
    li a4, -1
    slli a4, a4, 63
    and a4, a0, a4
    addiw a3, a3, -1023
    li a2, 63
    bltu a3, a2, .Lsysi_double_15_8
    beqz a4, .Lsysi_double_15_7
    li a4, 2047
    slli a4, a4, 52
    bltu a4, a5, .Lsysi_double_15_6
    li a0, -1
    slli a0, a0, 63
    ret
.Lsysi_double_15_6:
    li a0, -2
    srli a0, a0, 1
    ret
.Lsysi_double_15_7:
    li a0, -2
    srli a0, a0, 1
    ret
.Lsysi_double_15_8:
    slli a0, a0, 11
    li a5, -1
    slli a5, a5, 63
    or a0, a0, a5
    not a3, a3
    andi a3, a3, 63
    srl a0, a0, a3
    beqz a4, .Lsysi_double_15_10
    neg a0, a0
.Lsysi_double_15_10:
    ret
sysp_end sysi_fcvt_l_d

sysp_function sysi_fcvt_d_l
    beqz a0, .Lsysi_double_16_18
    li a5, -1
    slli a5, a5, 63
    and a5, a0, a5
    beqz a5, .Lsysi_double_16_16
    neg a0, a0
    li a5, -1
    slli a5, a5, 63
.Lsysi_double_16_3:
    srli a4, a0, 32
    beqz a4, .Lsysi_double_16_17
    li a4, 1085
.Lsysi_double_16_5:
    srli a3, a0, 48
    bnez a3, .Lsysi_double_16_7
    slli a0, a0, 16
    addi a4, a4, -16
.Lsysi_double_16_7:
    srli a3, a0, 56
    bnez a3, .Lsysi_double_16_9
    slli a0, a0, 8
    addiw a4, a4, -8
    slli a4, a4, 32
    srli a4, a4, 32
.Lsysi_double_16_9:
    srli a3, a0, 60
    bnez a3, .Lsysi_double_16_11
    slli a0, a0, 4
    addiw a4, a4, -4
    slli a4, a4, 32
    srli a4, a4, 32
.Lsysi_double_16_11:
    srli a3, a0, 62
    bnez a3, .Lsysi_double_16_13
    slli a0, a0, 2
    addiw a4, a4, -2
    slli a4, a4, 32
    srli a4, a4, 32
.Lsysi_double_16_13:
    srli a3, a0, 63
    bnez a3, .Lsysi_double_16_15
    slli a0, a0, 1
    addiw a4, a4, -1
    slli a4, a4, 32
    srli a4, a4, 32
.Lsysi_double_16_15:
    srli a3, a0, 1
    slli a2, a3, 1
    xor a2, a2, a0
    snez a2, a2
    or a3, a3, a2
    srli a0, a0, 11
    andi a0, a0, 1
    slli a4, a4, 52
    or a5, a5, a4
    add a3, a3, a0
    addi a3, a3, 511
    srli a3, a3, 10
    add a0, a5, a3
    ret
.Lsysi_double_16_16:
    li a5, 0
    j .Lsysi_double_16_3
.Lsysi_double_16_17:
    slli a0, a0, 32
    li a4, 1053
    j .Lsysi_double_16_5
.Lsysi_double_16_18:
    li a0, 0
    ret
sysp_end sysi_fcvt_d_l

sysp_function sysi_fcvt_lu_d
    li a5, -1
    slli a5, a5, 63
    and a5, a0, a5
    beqz a5, .Lsysi_double_17_4
    li a5, -1
    slli a5, a5, 52
    bgeu a5, a0, .Lsysi_double_17_3
    li a0, -1
    ret
.Lsysi_double_17_3:
    li a0, 0
    ret
.Lsysi_double_17_4:
    srli a5, a0, 52
    addi a4, a5, -1023
    bgez a4, .Lsysi_double_17_6
    li a0, 0
    ret
.Lsysi_double_17_6:
    addiw a5, a5, -1023
    li a4, 64
    bltu a5, a4, .Lsysi_double_17_8
    li a0, -1
    ret
.Lsysi_double_17_8:
    slli a0, a0, 11
    li a4, -1
    slli a4, a4, 63
    or a0, a0, a4
    not a5, a5
    andi a5, a5, 63
    srl a0, a0, a5
    ret
sysp_end sysi_fcvt_lu_d

sysp_function sysi_fcvt_d_lu
    beqz a0, .Lsysi_double_18_15
    srli a5, a0, 32
    beqz a5, .Lsysi_double_18_14
    li a5, 1085
.Lsysi_double_18_3:
    srli a4, a0, 48
    bnez a4, .Lsysi_double_18_5
    slli a0, a0, 16
    addi a5, a5, -16
.Lsysi_double_18_5:
    srli a4, a0, 56
    bnez a4, .Lsysi_double_18_7
    slli a0, a0, 8
    addiw a5, a5, -8
    slli a5, a5, 32
    srli a5, a5, 32
.Lsysi_double_18_7:
    srli a4, a0, 60
    bnez a4, .Lsysi_double_18_9
    slli a0, a0, 4
    addiw a5, a5, -4
    slli a5, a5, 32
    srli a5, a5, 32
.Lsysi_double_18_9:
    srli a4, a0, 62
    bnez a4, .Lsysi_double_18_11
    slli a0, a0, 2
    addiw a5, a5, -2
    slli a5, a5, 32
    srli a5, a5, 32
.Lsysi_double_18_11:
    srli a4, a0, 63
    bnez a4, .Lsysi_double_18_13
    slli a0, a0, 1
    addiw a5, a5, -1
    slli a5, a5, 32
    srli a5, a5, 32
.Lsysi_double_18_13:
    srli a4, a0, 1
    slli a3, a4, 1
    xor a3, a3, a0
    snez a3, a3
    or a4, a4, a3
    srli a0, a0, 11
    andi a0, a0, 1
    slli a5, a5, 52
    add a4, a4, a0
    addi a4, a4, 511
    srli a4, a4, 10
    add a0, a5, a4
    ret
.Lsysi_double_18_14:
    slli a0, a0, 32
    li a5, 1053
    j .Lsysi_double_18_3
.Lsysi_double_18_15:
    li a0, 0
    ret
sysp_end sysi_fcvt_d_lu

sysp_function sysi_fcvt_d_s
    slli a4, a0, 33
    srli a4, a4, 33
    li a5, 1
    slli a5, a5, 31
    and a0, a0, a5
    slli a0, a0, 32
    srli a5, a4, 23
    addiw a3, a5, -1
    li a2, 254
    bltu a3, a2, .Lsysi_double_19_7
    addiw a3, a4, -1
    lui a2, 0x7f800
    addiw a2, a2, -1
    bltu a3, a2, .Lsysi_double_19_7
    beqz a4, .Lsysi_double_19_6
    lui a5, 0x7f800
    bne a4, a5, .Lsysi_double_19_5
    li a5, 2047
    slli a5, a5, 52
    or a0, a0, a5
    ret
.Lsysi_double_19_5:
    lui a0, 0xfff
    slli a0, a0, 39
.Lsysi_double_19_6:
    ret
.Lsysi_double_19_7:
    slliw a4, a4, 9
    srliw a4, a4, 2
    beqz a5, .Lsysi_double_19_10
    lui a3, 0x40000
    or a4, a4, a3
.Lsysi_double_19_9:
    slli a4, a4, 32
    srli a4, a4, 32
    addiw a5, a5, 895
    slli a5, a5, 32
    srli a5, a5, 32
    slli a5, a5, 52
    or a0, a0, a5
    slli a4, a4, 22
    add a0, a0, a4
    ret
.Lsysi_double_19_10:
    li a3, 4
    li a5, 1
.Lsysi_double_19_11:
    slliw a4, a4, 1
    addiw a5, a5, -1
    srliw a2, a4, 28
    blt a2, a3, .Lsysi_double_19_11
    j .Lsysi_double_19_9
sysp_end sysi_fcvt_d_s

sysp_function sysi_fcvt_s_d
    slli a4, a0, 1
    srli a4, a4, 1
    srli a5, a0, 32
    li a3, 1
    slli a3, a3, 31
    and a5, a5, a3
    srli a3, a4, 52
    addiw a2, a3, -1
    li a1, 2046
    bltu a2, a1, .Lsysi_double_20_6
    sext.w a0, a5
    li a3, 2047
    slli a3, a3, 52
    bltu a4, a3, .Lsysi_double_20_5
    li a3, 2047
    slli a3, a3, 52
    bne a4, a3, .Lsysi_double_20_4
    lui a4, 0x7f800
    or a5, a5, a4
    sext.w a0, a5
    ret
.Lsysi_double_20_4:
    lui a0, 0x7fc00
.Lsysi_double_20_5:
    ret
.Lsysi_double_20_6:
    srli a4, a4, 22
    slliw a4, a4, 2
    srliw a4, a4, 2
    lui a2, 0x40000
    or a4, a4, a2
    slliw a0, a0, 10
    snez a0, a0
    or a4, a4, a0
    addiw a2, a3, -897
    li a1, 254
    bltu a2, a1, .Lsysi_double_20_11
    addi a3, a3, -897
    bltz a3, .Lsysi_double_20_9
    lui a4, 0x7f800
    or a5, a5, a4
    sext.w a0, a5
    ret
.Lsysi_double_20_9:
    negw a3, a2
    li a2, 32
    bltu a3, a2, .Lsysi_double_20_13
    snez a4, a4
    li a2, 0
.Lsysi_double_20_11:
    slli a2, a2, 32
    srli a2, a2, 32
    srli a3, a4, 7
    andi a3, a3, 1
    addi a3, a3, 63
    add a4, a4, a3
    srli a4, a4, 7
    slli a2, a2, 23
    or a5, a5, a2
    addw a0, a5, a4
    ret
.Lsysi_double_20_13:
    slli a3, a3, 32
    srli a3, a3, 32
    srl a2, a4, a3
    sll a3, a2, a3
    sext.w a3, a3
    xor a3, a3, a4
    snez a3, a3
    or a4, a2, a3
    li a2, 0
    j .Lsysi_double_20_11
sysp_end sysi_fcvt_s_d
