# What sysi makes of `sysp/double.sysp`. `./x bless` writes it.

sysp_function sysi_fadd_d
    mv t1, a0
    xor a4, a1, a3
    lui a5, 0x80000
    and t0, a1, a5
    lui a5, 0x80000
    addi a5, a5, -1
    and a1, a1, a5
    and a5, a3, a5
    bne a1, a5, .Lsysi_double_0_3
    bltu t1, a2, .Lsysi_double_0_5
    li a0, 0
    mv t2, t1
    mv t3, a1
    mv t1, a2
    mv a1, a5
    j .Lsysi_double_0_6
.Lsysi_double_0_3:
    bltu a1, a5, .Lsysi_double_0_5
    li a0, 0
    mv t2, t1
    mv t3, a1
    mv t1, a2
    mv a1, a5
    j .Lsysi_double_0_6
.Lsysi_double_0_5:
    lui t0, 0x80000
    and t0, a3, t0
    li a0, 0
    mv t2, a2
    mv t3, a5
.Lsysi_double_0_6:
    srli a5, t3, 20
    li a3, 2046
    bgeu a3, a5, .Lsysi_double_0_16
    lui a5, 0x7ff00
    bne a5, t3, .Lsysi_double_0_10
    bgeu zero, t2, .Lsysi_double_0_12
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_0_10:
    bgeu a5, t3, .Lsysi_double_0_12
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_0_12:
    bgez a4, .Lsysi_double_0_15
    xor a5, t2, t1
    xor a4, t3, a1
    or a5, a5, a4
    bnez a5, .Lsysi_double_0_15
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_0_15:
    or a0, a0, t2
    or a1, t0, t3
    ret
.Lsysi_double_0_16:
    srli t6, a1, 20
    slli a3, t3, 12
    srli a3, a3, 3
    srli a2, t2, 23
    or a2, a3, a2
    slli a3, t2, 9
    or a3, zero, a3
    lui t4, 0x20000
    or a2, a2, t4
    slli t4, a1, 12
    srli t4, t4, 3
    srli t5, t1, 23
    or t4, t4, t5
    slli t5, t1, 9
    or t5, zero, t5
    beqz t6, .Lsysi_double_0_31
    lui a1, 0x20000
    or t4, t4, a1
.Lsysi_double_0_18:
    sub t2, a5, t6
    li a1, 32
    bgeu t2, a1, .Lsysi_double_0_33
    slli a1, t1, 9
    srli a1, a1, 9
    slli a1, a1, 9
    slli t1, t1, 10
    srli t1, t1, 10
    sub t3, a5, t6
    not t2, t2
    slli t5, t4, 1
    sll t5, t5, t2
    srl a1, a1, t3
    or t5, t5, a1
    slli t1, t1, 10
    sll t1, t1, t2
    snez t1, t1
    or t5, t5, t1
    srl a1, t4, t3
    or t1, zero, t5
    bgez a4, .Lsysi_double_0_35
.Lsysi_double_0_20:
    sltu t2, a3, t1
    sub a2, a2, a1
    sub a4, a3, t1
    sub a3, a2, t2
.Lsysi_double_0_21:
    or a2, a4, a3
    beqz a2, .Lsysi_double_0_47
    srli a2, a3, 28
    li a1, 4
    bgeu a2, a1, .Lsysi_double_0_28
    srli a2, a4, 31
    slli a4, a4, 1
    slli a3, a3, 1
    or a3, a3, a2
    srli a2, a3, 28
    addi a5, a5, -1
    li a1, 4
    bgeu a2, a1, .Lsysi_double_0_28
    srli a2, a3, 23
    beqz a2, .Lsysi_double_0_39
.Lsysi_double_0_25:
    srli a2, a3, 28
    li a1, 4
    bgeu a2, a1, .Lsysi_double_0_28
    li a2, 4
.Lsysi_double_0_27:
    srli a1, a4, 31
    slli a4, a4, 1
    slli a3, a3, 1
    or a3, a3, a1
    addi a5, a5, -1
    srli a1, a3, 28
    blt a1, a2, .Lsysi_double_0_27
.Lsysi_double_0_28:
    slli a2, a3, 22
    srli a1, a4, 10
    or a2, a1, a2
    andi a2, a2, 1
    li a1, 2046
    bltu a5, a1, .Lsysi_double_0_43
    bltz a5, .Lsysi_double_0_41
    lui a5, 0x7ff00
    or a1, t0, a5
    ret
.Lsysi_double_0_31:
    beqz a5, .Lsysi_double_0_48
    li t6, 1
    j .Lsysi_double_0_18
.Lsysi_double_0_33:
    li a1, 64
    bltu t2, a1, .Lsysi_double_0_36
    or t5, t5, t4
    snez t1, t5
    srai a1, t1, 31
    bltz a4, .Lsysi_double_0_20
.Lsysi_double_0_35:
    add a4, a3, t1
    sltu a3, a4, t1
    add a2, a2, a1
    add a3, a2, a3
    j .Lsysi_double_0_21
.Lsysi_double_0_36:
    slli a1, t4, 1
    not t1, t2
    sll a1, a1, t1
    srl t1, t4, t2
    srl t3, t5, t2
    or t3, t3, a1
    slli a1, t2, 26
    srai t6, a1, 31
    and a1, t1, t6
    xor a1, t1, a1
    xor t1, t1, t3
    and t1, t1, t6
    xor t3, t3, t1
    srli t1, t3, 1
    not t6, t2
    srl t1, t1, t6
    sll t6, t3, t2
    sll a7, a1, t2
    or a7, a7, t1
    slli t2, t2, 26
    srai t2, t2, 31
    and t1, t6, t2
    xor t1, t6, t1
    xor t6, t6, a7
    and t6, t6, t2
    xor a7, a7, t6
    xor t1, t1, t5
    xor a7, a7, t4
    or t1, t1, a7
    snez t1, t1
    or t1, t3, t1
    bltz a4, .Lsysi_double_0_20
    j .Lsysi_double_0_35
.Lsysi_double_0_39:
    srli a2, a4, 24
    slli a4, a4, 8
    slli a3, a3, 8
    or a3, a3, a2
    addi a5, a5, -8
    srli a2, a3, 23
    beqz a2, .Lsysi_double_0_39
    j .Lsysi_double_0_25
.Lsysi_double_0_41:
    neg a2, a5
    li a1, 32
    bgeu a2, a1, .Lsysi_double_0_44
    neg a5, a5
    not a2, a2
    slli a1, a3, 1
    sll a1, a1, a2
    srl a0, a4, a5
    or a1, a1, a0
    slli a4, a4, 1
    sll a4, a4, a2
    snez a4, a4
    or a4, a1, a4
    srl a3, a3, a5
    or a4, zero, a4
    srli a2, a1, 10
    andi a2, a2, 1
    li a5, 0
.Lsysi_double_0_43:
    addi a2, a2, 511
    add a4, a4, a2
    sltu a2, a4, a2
    add a3, a3, a2
    slli a2, a3, 22
    srli a4, a4, 10
    or a4, a4, a2
    slli a5, a5, 20
    or a1, t0, a5
    srli a3, a3, 10
    add a1, a1, a3
    or a0, zero, a4
    ret
.Lsysi_double_0_44:
    li a5, 64
    bltu a2, a5, .Lsysi_double_0_46
    or a4, a4, a3
    snez a4, a4
    srai a3, a4, 31
    li a5, 0
    li a2, 0
    j .Lsysi_double_0_43
.Lsysi_double_0_46:
    slli a5, a3, 1
    not a1, a2
    sll a5, a5, a1
    srl a1, a3, a2
    srl a0, a4, a2
    or a0, a0, a5
    slli a5, a2, 26
    srai a5, a5, 31
    and t1, a1, a5
    xor t1, a1, t1
    xor a1, a1, a0
    and a1, a1, a5
    xor a0, a0, a1
    srli a5, a0, 1
    not a1, a2
    srl a5, a5, a1
    sll a1, a0, a2
    sll t2, t1, a2
    or t2, t2, a5
    slli a2, a2, 26
    srai a2, a2, 31
    and a5, a1, a2
    xor a5, a1, a5
    xor a1, a1, t2
    and a1, a1, a2
    xor t2, t2, a1
    xor a5, a5, a4
    xor t2, t2, a3
    or a5, a5, t2
    snez a5, a5
    or a4, a0, a5
    slli a5, t1, 22
    srli a0, a0, 10
    or a2, a0, a5
    andi a2, a2, 1
    li a5, 0
    mv a3, t1
    j .Lsysi_double_0_43
.Lsysi_double_0_47:
    li a0, 0
    li a1, 0
    ret
.Lsysi_double_0_48:
    bltz a4, .Lsysi_double_0_50
    add t2, t2, t1
    sltu a5, t2, t1
    add t3, t3, a1
    add t3, t3, a5
    or a0, a0, t2
    or a1, t0, t3
    ret
.Lsysi_double_0_50:
    xor a5, t2, t1
    xor a4, t3, a1
    or a5, a5, a4
    bnez a5, .Lsysi_double_0_52
    li a0, 0
    li a1, 0
    ret
.Lsysi_double_0_52:
    sltu a5, t2, t1
    sub t3, t3, a1
    sub t2, t2, t1
    sub t3, t3, a5
    or a0, a0, t2
    or a1, t0, t3
    ret
sysp_end sysi_fadd_d

sysp_function sysi_fsub_d
    mv t1, a0
    lui a5, 0x80000
    xor a3, a3, a5
    xor a4, a1, a3
    and t0, a1, a5
    lui a5, 0x80000
    addi a5, a5, -1
    and a1, a1, a5
    and a5, a3, a5
    bne a1, a5, .Lsysi_double_1_3
    bltu t1, a2, .Lsysi_double_1_5
    li a0, 0
    mv t2, t1
    mv t3, a1
    mv t1, a2
    mv a1, a5
    j .Lsysi_double_1_6
.Lsysi_double_1_3:
    bltu a1, a5, .Lsysi_double_1_5
    li a0, 0
    mv t2, t1
    mv t3, a1
    mv t1, a2
    mv a1, a5
    j .Lsysi_double_1_6
.Lsysi_double_1_5:
    lui t0, 0x80000
    and t0, a3, t0
    li a0, 0
    mv t2, a2
    mv t3, a5
.Lsysi_double_1_6:
    srli a5, t3, 20
    li a3, 2046
    bgeu a3, a5, .Lsysi_double_1_16
    lui a5, 0x7ff00
    bne a5, t3, .Lsysi_double_1_10
    bgeu zero, t2, .Lsysi_double_1_12
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_1_10:
    bgeu a5, t3, .Lsysi_double_1_12
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_1_12:
    bgez a4, .Lsysi_double_1_15
    xor a5, t2, t1
    xor a4, t3, a1
    or a5, a5, a4
    bnez a5, .Lsysi_double_1_15
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_1_15:
    or a0, a0, t2
    or a1, t0, t3
    ret
.Lsysi_double_1_16:
    srli t6, a1, 20
    slli a3, t3, 12
    srli a3, a3, 3
    srli a2, t2, 23
    or a2, a3, a2
    slli a3, t2, 9
    or a3, zero, a3
    lui t4, 0x20000
    or a2, a2, t4
    slli t4, a1, 12
    srli t4, t4, 3
    srli t5, t1, 23
    or t4, t4, t5
    slli t5, t1, 9
    or t5, zero, t5
    beqz t6, .Lsysi_double_1_31
    lui a1, 0x20000
    or t4, t4, a1
.Lsysi_double_1_18:
    sub t2, a5, t6
    li a1, 32
    bgeu t2, a1, .Lsysi_double_1_33
    slli a1, t1, 9
    srli a1, a1, 9
    slli a1, a1, 9
    slli t1, t1, 10
    srli t1, t1, 10
    sub t3, a5, t6
    not t2, t2
    slli t5, t4, 1
    sll t5, t5, t2
    srl a1, a1, t3
    or t5, t5, a1
    slli t1, t1, 10
    sll t1, t1, t2
    snez t1, t1
    or t5, t5, t1
    srl a1, t4, t3
    or t1, zero, t5
    bgez a4, .Lsysi_double_1_35
.Lsysi_double_1_20:
    sltu t2, a3, t1
    sub a2, a2, a1
    sub a4, a3, t1
    sub a3, a2, t2
.Lsysi_double_1_21:
    or a2, a4, a3
    beqz a2, .Lsysi_double_1_47
    srli a2, a3, 28
    li a1, 4
    bgeu a2, a1, .Lsysi_double_1_28
    srli a2, a4, 31
    slli a4, a4, 1
    slli a3, a3, 1
    or a3, a3, a2
    srli a2, a3, 28
    addi a5, a5, -1
    li a1, 4
    bgeu a2, a1, .Lsysi_double_1_28
    srli a2, a3, 23
    beqz a2, .Lsysi_double_1_39
.Lsysi_double_1_25:
    srli a2, a3, 28
    li a1, 4
    bgeu a2, a1, .Lsysi_double_1_28
    li a2, 4
.Lsysi_double_1_27:
    srli a1, a4, 31
    slli a4, a4, 1
    slli a3, a3, 1
    or a3, a3, a1
    addi a5, a5, -1
    srli a1, a3, 28
    blt a1, a2, .Lsysi_double_1_27
.Lsysi_double_1_28:
    slli a2, a3, 22
    srli a1, a4, 10
    or a2, a1, a2
    andi a2, a2, 1
    li a1, 2046
    bltu a5, a1, .Lsysi_double_1_43
    bltz a5, .Lsysi_double_1_41
    lui a5, 0x7ff00
    or a1, t0, a5
    ret
.Lsysi_double_1_31:
    beqz a5, .Lsysi_double_1_48
    li t6, 1
    j .Lsysi_double_1_18
.Lsysi_double_1_33:
    li a1, 64
    bltu t2, a1, .Lsysi_double_1_36
    or t5, t5, t4
    snez t1, t5
    srai a1, t1, 31
    bltz a4, .Lsysi_double_1_20
.Lsysi_double_1_35:
    add a4, a3, t1
    sltu a3, a4, t1
    add a2, a2, a1
    add a3, a2, a3
    j .Lsysi_double_1_21
.Lsysi_double_1_36:
    slli a1, t4, 1
    not t1, t2
    sll a1, a1, t1
    srl t1, t4, t2
    srl t3, t5, t2
    or t3, t3, a1
    slli a1, t2, 26
    srai t6, a1, 31
    and a1, t1, t6
    xor a1, t1, a1
    xor t1, t1, t3
    and t1, t1, t6
    xor t3, t3, t1
    srli t1, t3, 1
    not t6, t2
    srl t1, t1, t6
    sll t6, t3, t2
    sll a7, a1, t2
    or a7, a7, t1
    slli t2, t2, 26
    srai t2, t2, 31
    and t1, t6, t2
    xor t1, t6, t1
    xor t6, t6, a7
    and t6, t6, t2
    xor a7, a7, t6
    xor t1, t1, t5
    xor a7, a7, t4
    or t1, t1, a7
    snez t1, t1
    or t1, t3, t1
    bltz a4, .Lsysi_double_1_20
    j .Lsysi_double_1_35
.Lsysi_double_1_39:
    srli a2, a4, 24
    slli a4, a4, 8
    slli a3, a3, 8
    or a3, a3, a2
    addi a5, a5, -8
    srli a2, a3, 23
    beqz a2, .Lsysi_double_1_39
    j .Lsysi_double_1_25
.Lsysi_double_1_41:
    neg a2, a5
    li a1, 32
    bgeu a2, a1, .Lsysi_double_1_44
    neg a5, a5
    not a2, a2
    slli a1, a3, 1
    sll a1, a1, a2
    srl a0, a4, a5
    or a1, a1, a0
    slli a4, a4, 1
    sll a4, a4, a2
    snez a4, a4
    or a4, a1, a4
    srl a3, a3, a5
    or a4, zero, a4
    srli a2, a1, 10
    andi a2, a2, 1
    li a5, 0
.Lsysi_double_1_43:
    addi a2, a2, 511
    add a4, a4, a2
    sltu a2, a4, a2
    add a3, a3, a2
    slli a2, a3, 22
    srli a4, a4, 10
    or a4, a4, a2
    slli a5, a5, 20
    or a1, t0, a5
    srli a3, a3, 10
    add a1, a1, a3
    or a0, zero, a4
    ret
.Lsysi_double_1_44:
    li a5, 64
    bltu a2, a5, .Lsysi_double_1_46
    or a4, a4, a3
    snez a4, a4
    srai a3, a4, 31
    li a5, 0
    li a2, 0
    j .Lsysi_double_1_43
.Lsysi_double_1_46:
    slli a5, a3, 1
    not a1, a2
    sll a5, a5, a1
    srl a1, a3, a2
    srl a0, a4, a2
    or a0, a0, a5
    slli a5, a2, 26
    srai a5, a5, 31
    and t1, a1, a5
    xor t1, a1, t1
    xor a1, a1, a0
    and a1, a1, a5
    xor a0, a0, a1
    srli a5, a0, 1
    not a1, a2
    srl a5, a5, a1
    sll a1, a0, a2
    sll t2, t1, a2
    or t2, t2, a5
    slli a2, a2, 26
    srai a2, a2, 31
    and a5, a1, a2
    xor a5, a1, a5
    xor a1, a1, t2
    and a1, a1, a2
    xor t2, t2, a1
    xor a5, a5, a4
    xor t2, t2, a3
    or a5, a5, t2
    snez a5, a5
    or a4, a0, a5
    slli a5, t1, 22
    srli a0, a0, 10
    or a2, a0, a5
    andi a2, a2, 1
    li a5, 0
    mv a3, t1
    j .Lsysi_double_1_43
.Lsysi_double_1_47:
    li a0, 0
    li a1, 0
    ret
.Lsysi_double_1_48:
    bltz a4, .Lsysi_double_1_50
    add t2, t2, t1
    sltu a5, t2, t1
    add t3, t3, a1
    add t3, t3, a5
    or a0, a0, t2
    or a1, t0, t3
    ret
.Lsysi_double_1_50:
    xor a5, t2, t1
    xor a4, t3, a1
    or a5, a5, a4
    bnez a5, .Lsysi_double_1_52
    li a0, 0
    li a1, 0
    ret
.Lsysi_double_1_52:
    sltu a5, t2, t1
    sub t3, t3, a1
    sub t2, t2, t1
    sub t3, t3, a5
    or a0, a0, t2
    or a1, t0, t3
    ret
sysp_end sysi_fsub_d

sysp_function sysi_fmul_d
    mv t0, a1
    xor a1, t0, a3
    lui a5, 0x80000
    and a1, a1, a5
    lui a5, 0x80000
    addi a5, a5, -1
    and t0, t0, a5
    and t4, a3, a5
    srli a5, t0, 20
    addi a4, a5, -1
    li a3, 2046
    bltu a4, a3, .Lsysi_double_2_3
    addi a4, a0, -1
    sltiu a3, a4, -1
    addi t1, t0, -1
    add a3, t1, a3
    li t1, -1
    lui t2, 0x7ff00
    addi t2, t2, -1
    bne a3, t2, .Lsysi_double_2_15
    bgeu a4, t1, .Lsysi_double_2_16
.Lsysi_double_2_3:
    srli a4, t4, 20
    addi a3, a4, -1
    li t1, 2046
    bltu a3, t1, .Lsysi_double_2_6
    addi a3, a2, -1
    sltiu t1, a3, -1
    addi t2, t4, -1
    add t1, t2, t1
    li t2, -1
    lui t3, 0x7ff00
    addi t3, t3, -1
    bne t1, t3, .Lsysi_double_2_21
    bgeu a3, t2, .Lsysi_double_2_16
.Lsysi_double_2_6:
    srli a3, a0, 20
    slli t1, a0, 12
    slli t0, t0, 12
    or a3, t0, a3
    slli t0, a3, 30
    srli a3, a3, 2
    srli t1, t1, 2
    or t0, t1, t0
    beqz a5, .Lsysi_double_2_40
    lui t1, 0x40000
    or a3, a3, t1
    slli a0, a0, 10
    srli a0, a0, 10
    slli a0, a0, 10
.Lsysi_double_2_8:
    srli t1, a2, 20
    slli t2, a2, 12
    slli t4, t4, 12
    or t4, t4, t1
    slli t3, t4, 30
    srli t1, t4, 2
    srli t2, t2, 2
    or t2, t2, t3
    beqz a4, .Lsysi_double_2_44
    lui t3, 0x40000
    or t1, t1, t3
    slli a2, a2, 11
    srli a2, a2, 11
    slli a2, a2, 10
.Lsysi_double_2_10:
    srli t3, t2, 31
    slli t4, t2, 1
    slli t5, t1, 1
    or t5, t5, t3
    mulhu t3, t0, t4
    mul t5, t0, t5
    mul t6, a3, t4
    add t5, t5, t6
    mul t0, t0, t4
    add t3, t3, t5
    slli a2, a2, 1
    mulhu t4, a3, a2
    mul t5, a3, a2
    mulhu a2, a0, a2
    add t6, t5, a2
    sltu t6, t6, a2
    add t4, t4, t6
    slli t1, t1, 1
    srli t2, t2, 31
    or t2, t2, t1
    mulhu t1, a0, t2
    mul a0, a0, t2
    add t5, t5, a2
    add a0, a0, t5
    sltu a0, a0, t5
    add t1, t1, a0
    mulhu a2, a3, t2
    mul a3, a3, t2
    add a3, a3, t4
    sltu a0, a3, t4
    add a2, a2, a0
    add a0, a3, t1
    sltu a3, a0, t1
    add a3, a2, a3
    or t0, t0, t3
    snez t0, t0
    or a2, a0, t0
    add a5, a5, a4
    srli a4, a3, 28
    addi a5, a5, -1023
    li a0, 4
    bgeu a4, a0, .Lsysi_double_2_12
    srli a4, a2, 31
    slli a2, a2, 1
    slli a3, a3, 1
    or a3, a3, a4
    addi a5, a5, -1
.Lsysi_double_2_12:
    slli a4, a3, 22
    srli a0, a2, 10
    or a4, a0, a4
    andi a4, a4, 1
    li a0, 2046
    bltu a5, a0, .Lsysi_double_2_49
    bltz a5, .Lsysi_double_2_47
    lui a5, 0x7ff00
    or a1, a1, a5
    li a0, 0
    ret
.Lsysi_double_2_15:
    bltu a3, t2, .Lsysi_double_2_3
.Lsysi_double_2_16:
    bne t0, t4, .Lsysi_double_2_24
    bgeu a0, a2, .Lsysi_double_2_23
    mv a5, a2
    mv a4, t4
.Lsysi_double_2_19:
    lui a3, 0x7ff00
    bgeu a4, a3, .Lsysi_double_2_27
    li a0, 0
    ret
.Lsysi_double_2_21:
    bltu t1, t3, .Lsysi_double_2_6
    j .Lsysi_double_2_16
.Lsysi_double_2_23:
    mv a5, a0
    mv a4, t0
    j .Lsysi_double_2_19
.Lsysi_double_2_24:
    bgeu t0, t4, .Lsysi_double_2_26
    mv a5, a2
    mv a4, t4
    j .Lsysi_double_2_19
.Lsysi_double_2_26:
    mv a5, a0
    mv a4, t0
    j .Lsysi_double_2_19
.Lsysi_double_2_27:
    lui a3, 0x7ff00
    bne a3, a4, .Lsysi_double_2_30
    bgeu zero, a5, .Lsysi_double_2_32
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_2_30:
    bgeu a3, a4, .Lsysi_double_2_32
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_2_32:
    bne t0, t4, .Lsysi_double_2_37
    bltu a0, a2, .Lsysi_double_2_35
    mv a0, a2
    mv t0, t4
.Lsysi_double_2_35:
    or a0, a0, t0
    beqz a0, .Lsysi_double_2_39
    lui a5, 0x7ff00
    or a1, a1, a5
    li a0, 0
    ret
.Lsysi_double_2_37:
    bltu t0, t4, .Lsysi_double_2_35
    mv a0, a2
    mv t0, t4
    j .Lsysi_double_2_35
.Lsysi_double_2_39:
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_2_40:
    li t1, 4
    li a5, 1
    j .Lsysi_double_2_42
.Lsysi_double_2_41:
    mv t0, t2
.Lsysi_double_2_42:
    srli a0, t0, 31
    slli t2, t0, 1
    slli a3, a3, 1
    or a3, a3, a0
    addi a5, a5, -1
    srli t3, a3, 28
    slli a0, t0, 1
    blt t3, t1, .Lsysi_double_2_41
    mv t0, t2
    j .Lsysi_double_2_8
.Lsysi_double_2_44:
    li a2, 4
    li a4, 1
.Lsysi_double_2_45:
    srli t3, t2, 31
    slli t2, t2, 1
    slli t1, t1, 1
    or t1, t1, t3
    addi a4, a4, -1
    srli t3, t1, 28
    blt t3, a2, .Lsysi_double_2_45
    slli a2, t2, 1
    srli a2, a2, 1
    j .Lsysi_double_2_10
.Lsysi_double_2_47:
    neg a4, a5
    li a0, 32
    bgeu a4, a0, .Lsysi_double_2_51
    neg a5, a5
    not a4, a4
    slli a0, a3, 1
    sll a0, a0, a4
    srl t0, a2, a5
    or a0, a0, t0
    slli a2, a2, 1
    sll a2, a2, a4
    snez a2, a2
    or a4, a0, a2
    srl a3, a3, a5
    or a2, zero, a4
    srli a4, a0, 10
    andi a4, a4, 1
    li a5, 0
.Lsysi_double_2_49:
    addi a4, a4, 511
    add a2, a2, a4
    sltu a4, a2, a4
    add a3, a3, a4
    slli a4, a3, 22
    srli a2, a2, 10
    or a2, a2, a4
    slli a5, a5, 20
    or a1, a1, a5
    srli a3, a3, 10
    add a1, a1, a3
    or a0, zero, a2
    ret
.Lsysi_double_2_51:
    li a5, 64
    bltu a4, a5, .Lsysi_double_2_53
    or a2, a2, a3
    snez a2, a2
    srai a3, a2, 31
    li a5, 0
    li a4, 0
    j .Lsysi_double_2_49
.Lsysi_double_2_53:
    slli a5, a3, 1
    not a0, a4
    sll a5, a5, a0
    srl a0, a3, a4
    srl t0, a2, a4
    or t0, t0, a5
    slli a5, a4, 26
    srai a5, a5, 31
    and t1, a0, a5
    xor t1, a0, t1
    xor a0, a0, t0
    and a0, a0, a5
    xor t0, t0, a0
    srli a5, t0, 1
    not a0, a4
    srl a5, a5, a0
    sll a0, t0, a4
    sll t2, t1, a4
    or t2, t2, a5
    slli a4, a4, 26
    srai a4, a4, 31
    and a5, a0, a4
    xor a5, a0, a5
    xor a0, a0, t2
    and a0, a0, a4
    xor t2, t2, a0
    xor a5, a5, a2
    xor t2, t2, a3
    or a5, a5, t2
    snez a5, a5
    or a2, t0, a5
    slli a5, t1, 22
    srli t0, t0, 10
    or a4, t0, a5
    andi a4, a4, 1
    li a5, 0
    mv a3, t1
    j .Lsysi_double_2_49
sysp_end sysi_fmul_d

sysp_function sysi_fdiv_d
    mv t0, a1
    xor a1, t0, a3
    lui a5, 0x80000
    and a1, a1, a5
    lui a5, 0x80000
    addi a5, a5, -1
    and t0, t0, a5
    and t2, a3, a5
    srli a5, t0, 20
    addi a4, a5, -1
    li a3, 2046
    bltu a4, a3, .Lsysi_double_3_3
    addi a4, a0, -1
    sltiu a3, a4, -1
    addi t1, t0, -1
    add a3, t1, a3
    li t1, -1
    lui t3, 0x7ff00
    addi t3, t3, -1
    bne a3, t3, .Lsysi_double_3_17
    bgeu a4, t1, .Lsysi_double_3_18
.Lsysi_double_3_3:
    srli a4, t2, 20
    addi a3, a4, -1
    li t1, 2046
    bltu a3, t1, .Lsysi_double_3_6
    addi a3, a2, -1
    sltiu t1, a3, -1
    addi t3, t2, -1
    add t1, t3, t1
    li t3, -1
    lui t4, 0x7ff00
    addi t4, t4, -1
    bne t1, t4, .Lsysi_double_3_20
    bgeu a3, t3, .Lsysi_double_3_18
.Lsysi_double_3_6:
    srli a3, a0, 20
    slli t1, a0, 12
    slli t0, t0, 12
    or a0, t0, a3
    slli a3, a0, 30
    srli a0, a0, 2
    srli t1, t1, 2
    or a3, t1, a3
    beqz a5, .Lsysi_double_3_40
    lui t0, 0x40000
    or a0, a0, t0
.Lsysi_double_3_8:
    slli t0, a0, 31
    srli t3, a0, 1
    srli t4, a3, 1
    or t4, t4, t0
    srli a3, a2, 20
    slli a2, a2, 12
    slli t2, t2, 12
    or t2, t2, a3
    slli a3, t2, 30
    srli t0, t2, 2
    srli a2, a2, 2
    or a2, a2, a3
    beqz a4, .Lsysi_double_3_43
    lui a3, 0x40000
    or t0, t0, a3
.Lsysi_double_3_10:
    slli t1, t0, 31
    srli a3, t0, 1
    srli a2, a2, 1
    or a2, a2, t1
    srli t0, t0, 15
    slli t0, t0, 16
    srli t0, t0, 16
    addi t0, t0, 1
    srli a0, a0, 1
    divu a0, a0, t0
    srli t1, t4, 18
    slli t4, t4, 14
    slli t3, t3, 14
    or t3, t3, t1
    mulhu t1, a0, a2
    mul t2, a0, a3
    mul t5, a0, a2
    add t1, t1, t2
    sltu t2, t4, t5
    sub t3, t3, t1
    sub t4, t4, t5
    sub t3, t3, t2
    divu t1, t3, t0
    srli t2, a0, 18
    slli a0, a0, 14
    add a0, a0, t1
    sltu t5, a0, t1
    add t2, t2, t5
    srli t5, t4, 18
    slli t4, t4, 14
    slli t3, t3, 14
    or t3, t3, t5
    mulhu t5, t1, a2
    mul t6, t1, a3
    mul t1, t1, a2
    add t5, t5, t6
    sltu t6, t4, t1
    sub t3, t3, t5
    sub t4, t4, t1
    sub t3, t3, t6
    divu t1, t3, t0
    srli t5, a0, 18
    slli a0, a0, 14
    slli t2, t2, 14
    or t2, t2, t5
    add a0, a0, t1
    sltu t5, a0, t1
    add t2, t2, t5
    srli t5, t4, 18
    slli t4, t4, 14
    slli t3, t3, 14
    or t3, t3, t5
    mulhu t5, t1, a2
    mul t6, t1, a3
    mul t1, t1, a2
    add t5, t5, t6
    sltu t6, t4, t1
    sub t3, t3, t5
    sub t4, t4, t1
    sub t3, t3, t6
    divu t1, t3, t0
    srli t0, a0, 18
    slli a0, a0, 14
    slli t2, t2, 14
    or t2, t2, t0
    add a0, a0, t1
    sltu t0, a0, t1
    add t0, t2, t0
    srli t2, t4, 18
    slli t4, t4, 14
    slli t3, t3, 14
    or t3, t3, t2
    mulhu t2, t1, a2
    mul t5, t1, a3
    mul t1, t1, a2
    add t2, t2, t5
    sltu t5, t4, t1
    sub t3, t3, t2
    sub t1, t4, t1
    sub t2, t3, t5
    bne t2, a3, .Lsysi_double_3_46
    bgeu t1, a2, .Lsysi_double_3_47
.Lsysi_double_3_12:
    srli a3, a0, 26
    slli t3, a0, 6
    slli a2, t0, 6
    or a2, a2, a3
    or t1, t1, t2
    snez t1, t1
    or a3, t3, t1
    addi a5, a5, 1023
    sub a5, a5, a4
    srli a4, a2, 28
    addi a5, a5, -1
    li t1, 4
    bgeu a4, t1, .Lsysi_double_3_52
    srli a4, a3, 31
    slli a3, a3, 1
    slli a2, a2, 1
    or a2, a2, a4
    addi a5, a5, -1
    slli a4, t0, 7
    srli t1, a0, 25
    or a4, t1, a4
    slli t0, t0, 29
    srli a0, a0, 3
    or a0, a0, t0
    andi a0, a0, 1
.Lsysi_double_3_14:
    li t0, 2046
    bltu a5, t0, .Lsysi_double_3_55
    bltz a5, .Lsysi_double_3_53
    lui a5, 0x7ff00
    or a1, a1, a5
    li a0, 0
    ret
.Lsysi_double_3_17:
    bltu a3, t3, .Lsysi_double_3_3
.Lsysi_double_3_18:
    xor a5, a0, a2
    xor a4, t0, t2
    or a5, a5, a4
    bnez a5, .Lsysi_double_3_22
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_3_20:
    bltu t1, t4, .Lsysi_double_3_6
    j .Lsysi_double_3_18
.Lsysi_double_3_22:
    bne t0, t2, .Lsysi_double_3_29
    bgeu a0, a2, .Lsysi_double_3_28
    mv a5, a2
    mv a4, t2
.Lsysi_double_3_25:
    lui a3, 0x7ff00
    bne a3, a4, .Lsysi_double_3_32
    bgeu zero, a5, .Lsysi_double_3_34
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_3_28:
    mv a5, a0
    mv a4, t0
    j .Lsysi_double_3_25
.Lsysi_double_3_29:
    bgeu t0, t2, .Lsysi_double_3_31
    mv a5, a2
    mv a4, t2
    j .Lsysi_double_3_25
.Lsysi_double_3_31:
    mv a5, a0
    mv a4, t0
    j .Lsysi_double_3_25
.Lsysi_double_3_32:
    bgeu a3, a4, .Lsysi_double_3_34
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_3_34:
    bne t0, t2, .Lsysi_double_3_37
    bgeu a0, a2, .Lsysi_double_3_39
    li a0, 0
    ret
.Lsysi_double_3_37:
    bgeu t0, t2, .Lsysi_double_3_39
    li a0, 0
    ret
.Lsysi_double_3_39:
    lui a5, 0x7ff00
    or a1, a1, a5
    li a0, 0
    ret
.Lsysi_double_3_40:
    li t0, 4
    li a5, 1
.Lsysi_double_3_41:
    srli t1, a3, 31
    slli a3, a3, 1
    slli a0, a0, 1
    or a0, a0, t1
    addi a5, a5, -1
    srli t1, a0, 28
    blt t1, t0, .Lsysi_double_3_41
    j .Lsysi_double_3_8
.Lsysi_double_3_43:
    li a3, 4
    li a4, 1
.Lsysi_double_3_44:
    srli t1, a2, 31
    slli a2, a2, 1
    slli t0, t0, 1
    or t0, t0, t1
    addi a4, a4, -1
    srli t1, t0, 28
    blt t1, a3, .Lsysi_double_3_44
    j .Lsysi_double_3_10
.Lsysi_double_3_46:
    bltu t2, a3, .Lsysi_double_3_12
.Lsysi_double_3_47:
    sltu t3, t1, a2
    sub t2, t2, a3
    sub t1, t1, a2
    sub t2, t2, t3
    addi a0, a0, 1
    seqz t3, a0
    add t0, t0, t3
    bne t2, a3, .Lsysi_double_3_50
    bgeu t1, a2, .Lsysi_double_3_47
    j .Lsysi_double_3_12
.Lsysi_double_3_50:
    bgeu t2, a3, .Lsysi_double_3_47
    j .Lsysi_double_3_12
.Lsysi_double_3_52:
    slli a4, t0, 6
    srli t1, a0, 26
    or a4, t1, a4
    slli t0, t0, 28
    srli a0, a0, 4
    or a0, a0, t0
    andi a0, a0, 1
    j .Lsysi_double_3_14
.Lsysi_double_3_53:
    neg a0, a5
    li t0, 32
    bgeu a0, t0, .Lsysi_double_3_57
    neg a5, a5
    not a0, a0
    slli a2, a4, 1
    sll a2, a2, a0
    srl t0, a3, a5
    or t0, a2, t0
    slli a3, a3, 1
    srli a3, a3, 1
    slli a3, a3, 1
    sll a3, a3, a0
    snez a3, a3
    or a3, t0, a3
    srl a2, a4, a5
    or a3, zero, a3
    srli a0, t0, 10
    andi a0, a0, 1
    li a5, 0
.Lsysi_double_3_55:
    addi a0, a0, 511
    add a3, a3, a0
    sltu a4, a3, a0
    add a2, a2, a4
    slli a4, a2, 22
    srli a3, a3, 10
    or a3, a3, a4
    slli a5, a5, 20
    or a1, a1, a5
    srli a2, a2, 10
    add a1, a1, a2
    or a0, zero, a3
    ret
.Lsysi_double_3_57:
    li a5, 64
    bltu a0, a5, .Lsysi_double_3_59
    or a3, a3, a2
    snez a3, a3
    srai a2, a3, 31
    li a5, 0
    li a0, 0
    j .Lsysi_double_3_55
.Lsysi_double_3_59:
    slli a5, a2, 1
    not a4, a0
    sll a5, a5, a4
    srl a4, a2, a0
    srl t0, a3, a0
    or t0, t0, a5
    slli a5, a0, 26
    srai a5, a5, 31
    and t1, a4, a5
    xor t1, a4, t1
    xor a4, a4, t0
    and a4, a4, a5
    xor t0, t0, a4
    srli a5, t0, 1
    not a4, a0
    srl a5, a5, a4
    sll a4, t0, a0
    sll t2, t1, a0
    or t2, t2, a5
    slli a0, a0, 26
    srai a0, a0, 31
    and a5, a4, a0
    xor a5, a4, a5
    xor a4, a4, t2
    and a4, a4, a0
    xor t2, t2, a4
    xor a5, a5, a3
    xor t2, t2, a2
    or a5, a5, t2
    snez a5, a5
    or a3, t0, a5
    slli a5, t1, 22
    srli t0, t0, 10
    or a0, t0, a5
    andi a0, a0, 1
    li a5, 0
    mv a2, t1
    j .Lsysi_double_3_55
sysp_end sysi_fdiv_d

sysp_function sysi_fsqrt_d
    addi a5, a0, -1
    sltiu a4, a5, -1
    addi a3, a1, -1
    add a4, a3, a4
    li a3, -1
    lui a2, 0x7ff00
    addi a2, a2, -1
    bne a4, a2, .Lsysi_double_4_14
    bgeu a5, a3, .Lsysi_double_4_15
.Lsysi_double_4_2:
    srli a5, a1, 20
    srli a4, a0, 20
    slli a0, a0, 12
    slli a1, a1, 12
    or a3, a1, a4
    slli a4, a3, 30
    srli a3, a3, 2
    srli a0, a0, 2
    or a4, a0, a4
    beqz a5, .Lsysi_double_4_19
    lui a2, 0x40000
    or a3, a3, a2
.Lsysi_double_4_4:
    slli a2, a3, 24
    srli a3, a3, 8
    srli a4, a4, 8
    or a4, a4, a2
    andi a2, a5, 1
    bnez a2, .Lsysi_double_4_6
    srli a2, a4, 31
    slli a4, a4, 1
    slli a3, a3, 1
    or a3, a3, a2
.Lsysi_double_4_6:
    li a2, 0
    li a1, 0
    li a0, 0
    lui t0, 0x400
.Lsysi_double_4_7:
    or t2, a2, a0
    or t1, a1, t0
    bne a3, t1, .Lsysi_double_4_22
    bltu a4, t2, .Lsysi_double_4_10
.Lsysi_double_4_9:
    sltu a2, a4, t2
    sub a3, a3, t1
    sub a4, a4, t2
    sub a3, a3, a2
    add a2, t2, a0
    sltu a1, a2, a0
    add t1, t1, t0
    add a1, t1, a1
.Lsysi_double_4_10:
    srli t1, a4, 31
    slli a4, a4, 1
    slli a3, a3, 1
    or a3, a3, t1
    slli t1, t0, 31
    srli t0, t0, 1
    srli a0, a0, 1
    or a0, a0, t1
    or t1, a0, t0
    bnez t1, .Lsysi_double_4_7
    addi a5, a5, 1023
    srli a0, a5, 1
    srli a5, a2, 25
    slli t0, a2, 7
    slli t1, a1, 7
    or a5, t1, a5
    or a4, a4, a3
    snez a4, a4
    or a4, t0, a4
    addi a3, a0, -1
    slli a1, a1, 29
    srli a2, a2, 3
    or a2, a2, a1
    andi a2, a2, 1
    li a1, 2046
    bltu a3, a1, .Lsysi_double_4_26
    addi a0, a0, -1
    bltz a0, .Lsysi_double_4_24
    li a0, 0
    lui a1, 0x7ff00
    ret
.Lsysi_double_4_14:
    bltu a4, a2, .Lsysi_double_4_2
.Lsysi_double_4_15:
    slli a5, a1, 1
    srli a5, a5, 1
    or a5, a0, a5
    beqz a5, .Lsysi_double_4_18
    lui a5, 0x7ff00
    xor a5, a1, a5
    or a5, a0, a5
    beqz a5, .Lsysi_double_4_18
    li a0, 0
    lui a1, 0x7ff80
.Lsysi_double_4_18:
    ret
.Lsysi_double_4_19:
    li a2, 4
    li a5, 1
.Lsysi_double_4_20:
    srli a1, a4, 31
    slli a4, a4, 1
    slli a3, a3, 1
    or a3, a3, a1
    addi a5, a5, -1
    srli a1, a3, 28
    blt a1, a2, .Lsysi_double_4_20
    j .Lsysi_double_4_4
.Lsysi_double_4_22:
    bltu a3, t1, .Lsysi_double_4_10
    j .Lsysi_double_4_9
.Lsysi_double_4_24:
    neg a2, a3
    li a1, 32
    bgeu a2, a1, .Lsysi_double_4_27
    neg a3, a3
    not a2, a2
    slli a1, a5, 1
    sll a1, a1, a2
    srl a0, a4, a3
    or a1, a1, a0
    slli a4, a4, 1
    sll a4, a4, a2
    snez a4, a4
    or a4, a1, a4
    srl a5, a5, a3
    or a4, zero, a4
    srli a2, a1, 10
    andi a2, a2, 1
    li a3, 0
.Lsysi_double_4_26:
    addi a2, a2, 511
    add a4, a4, a2
    sltu a2, a4, a2
    add a5, a5, a2
    slli a2, a5, 22
    srli a4, a4, 10
    or a4, a4, a2
    slli a3, a3, 20
    srli a5, a5, 10
    add a1, a3, a5
    or a0, zero, a4
    ret
.Lsysi_double_4_27:
    li a3, 64
    bltu a2, a3, .Lsysi_double_4_29
    or a4, a4, a5
    snez a4, a4
    srai a5, a4, 31
    li a3, 0
    li a2, 0
    j .Lsysi_double_4_26
.Lsysi_double_4_29:
    slli a3, a5, 1
    not a1, a2
    sll a3, a3, a1
    srl a1, a5, a2
    srl a0, a4, a2
    or a0, a0, a3
    slli a3, a2, 26
    srai a3, a3, 31
    and t0, a1, a3
    xor t0, a1, t0
    xor a1, a1, a0
    and a1, a1, a3
    xor a0, a0, a1
    srli a3, a0, 1
    not a1, a2
    srl a3, a3, a1
    sll a1, a0, a2
    sll t1, t0, a2
    or t1, t1, a3
    slli a2, a2, 26
    srai a2, a2, 31
    and a3, a1, a2
    xor a3, a1, a3
    xor a1, a1, t1
    and a1, a1, a2
    xor t1, t1, a1
    xor a3, a3, a4
    xor t1, t1, a5
    or a3, a3, t1
    snez a3, a3
    or a4, a0, a3
    slli a5, t0, 22
    srli a0, a0, 10
    or a2, a0, a5
    andi a2, a2, 1
    li a3, 0
    mv a5, t0
    j .Lsysi_double_4_26
sysp_end sysi_fsqrt_d

sysp_function sysi_fmadd_d
    slli t0, a5, 1
    srli t0, t0, 1
    lui t1, 0x7ff00
    bne t1, t0, .Lsysi_double_5_3
    bgeu zero, a4, .Lsysi_double_5_5
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_5_3:
    bgeu t1, t0, .Lsysi_double_5_5
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_5_5:
    xor t4, a1, a3
    lui t1, 0x80000
    and t4, t4, t1
    lui t2, 0x80000
    addi t2, t2, -1
    and a1, a1, t2
    and a3, a3, t2
    and t5, a5, t1
    srli t1, a1, 20
    addi t2, t1, -1
    li t3, 2046
    bltu t2, t3, .Lsysi_double_5_8
    addi t2, a0, -1
    sltiu t3, t2, -1
    addi t6, a1, -1
    add t3, t6, t3
    li t6, -1
    lui a7, 0x7ff00
    addi a7, a7, -1
    bne t3, a7, .Lsysi_double_5_13
    bgeu t2, t6, .Lsysi_double_5_14
.Lsysi_double_5_8:
    srli t2, a3, 20
    addi t3, t2, -1
    li t6, 2046
    bltu t3, t6, .Lsysi_double_5_11
    addi t3, a2, -1
    sltiu t6, t3, -1
    addi a7, a3, -1
    add t6, a7, t6
    li a7, -1
    lui a6, 0x7ff00
    addi a6, a6, -1
    bne t6, a6, .Lsysi_double_5_23
    bgeu t3, a7, .Lsysi_double_5_14
.Lsysi_double_5_11:
    lui t3, 0x7ff00
    xor t3, t0, t3
    or t3, a4, t3
    bnez t3, .Lsysi_double_5_46
    mv a0, a4
    mv a1, a5
    ret
.Lsysi_double_5_13:
    bltu t3, a7, .Lsysi_double_5_8
.Lsysi_double_5_14:
    bne a1, a3, .Lsysi_double_5_26
    bgeu a0, a2, .Lsysi_double_5_25
    mv t1, a2
    mv t2, a3
.Lsysi_double_5_17:
    lui t3, 0x7ff00
    bgeu t2, t3, .Lsysi_double_5_29
    li a3, 0
    mv a2, t4
    li a1, 0
    li a0, 0
.Lsysi_double_5_19:
    xor t1, zero, zero
    xor t4, t4, t5
    or t1, t1, t4
    beqz t1, .Lsysi_double_5_43
    xor t1, a1, a4
    xor t2, a0, t0
    or t1, t1, t2
    bnez t1, .Lsysi_double_5_43
    or a4, a4, t0
    beqz a4, .Lsysi_double_5_42
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_5_23:
    bltu t6, a6, .Lsysi_double_5_11
    j .Lsysi_double_5_14
.Lsysi_double_5_25:
    mv t1, a0
    mv t2, a1
    j .Lsysi_double_5_17
.Lsysi_double_5_26:
    bgeu a1, a3, .Lsysi_double_5_28
    mv t1, a2
    mv t2, a3
    j .Lsysi_double_5_17
.Lsysi_double_5_28:
    mv t1, a0
    mv t2, a1
    j .Lsysi_double_5_17
.Lsysi_double_5_29:
    lui t3, 0x7ff00
    bne t3, t2, .Lsysi_double_5_32
    bgeu zero, t1, .Lsysi_double_5_34
    li a3, 0
    lui a2, 0x7ff80
    li a1, 0
    lui a0, 0x7ff80
    j .Lsysi_double_5_19
.Lsysi_double_5_32:
    bgeu t3, t2, .Lsysi_double_5_34
    li a3, 0
    lui a2, 0x7ff80
    li a1, 0
    lui a0, 0x7ff80
    j .Lsysi_double_5_19
.Lsysi_double_5_34:
    bne a1, a3, .Lsysi_double_5_39
    bltu a0, a2, .Lsysi_double_5_37
    mv a0, a2
    mv a1, a3
.Lsysi_double_5_37:
    or a0, a0, a1
    beqz a0, .Lsysi_double_5_41
    lui a3, 0x7ff00
    or a2, t4, a3
    li a3, 0
    li a1, 0
    lui a0, 0x7ff00
    j .Lsysi_double_5_19
.Lsysi_double_5_39:
    bltu a1, a3, .Lsysi_double_5_37
    mv a0, a2
    mv a1, a3
    j .Lsysi_double_5_37
.Lsysi_double_5_41:
    li a3, 0
    lui a2, 0x7ff80
    li a1, 0
    lui a0, 0x7ff80
    j .Lsysi_double_5_19
.Lsysi_double_5_42:
    li a0, 0
    li a1, 0
    ret
.Lsysi_double_5_43:
    or a1, a1, a0
    beqz a1, .Lsysi_double_5_45
    mv a0, a3
    mv a1, a2
    ret
.Lsysi_double_5_45:
    mv a0, a4
    mv a1, a5
    ret
.Lsysi_double_5_46:
    srli a5, a0, 20
    slli t3, a0, 12
    slli a1, a1, 12
    or a1, a1, a5
    slli a5, a1, 30
    srli a1, a1, 2
    srli t3, t3, 2
    or a5, t3, a5
    beqz t1, .Lsysi_double_5_64
    lui t3, 0x40000
    or a1, a1, t3
    slli a0, a0, 9
    srli a0, a0, 9
    slli a0, a0, 9
    mv t3, a4
    mv t6, t0
    mv a7, a3
    mv a3, a1
    mv a1, t2
    mv t2, a2
    mv a2, a0
    mv a0, t1
.Lsysi_double_5_48:
    srli a4, t2, 20
    slli t1, t2, 12
    slli a7, a7, 12
    or a7, a7, a4
    slli a4, a7, 30
    srli t0, a7, 2
    srli t1, t1, 2
    or t1, t1, a4
    beqz a1, .Lsysi_double_5_68
    lui a4, 0x40000
    or t0, t0, a4
    slli t2, t2, 11
    srli t2, t2, 11
    slli t2, t2, 10
.Lsysi_double_5_50:
    addi sp, sp, -32
    sw s0, 28(sp)
    sw s1, 24(sp)
    sw s2, 20(sp)
    sw s3, 16(sp)
    sw s4, 12(sp)
    sw s5, 8(sp)
    sw s6, 4(sp)
    slli a4, a3, 31
    srli a7, a3, 1
    srli a5, a5, 1
    or a5, a5, a4
    srli a4, t1, 31
    slli a6, t1, 1
    slli s0, t0, 1
    or s0, s0, a4
    mulhu a4, a5, a6
    mul s0, a5, s0
    mul a7, a7, a6
    add s0, s0, a7
    mul a5, a5, a6
    add a4, a4, s0
    srli a3, a3, 1
    slli t2, t2, 1
    mulhu a7, a3, t2
    mul a6, a3, t2
    mulhu t2, a2, t2
    add s0, a6, t2
    sltu s0, s0, t2
    add s0, a7, s0
    slli t0, t0, 1
    srli t1, t1, 31
    or t1, t1, t0
    mulhu a7, a2, t1
    mul a2, a2, t1
    add a6, a6, t2
    add a2, a2, a6
    sltu a2, a2, a6
    add a7, a7, a2
    mulhu a2, a3, t1
    mul a6, a3, t1
    add a6, a6, s0
    sltu a3, a6, s0
    add a3, a2, a3
    add a2, a6, a7
    sltu t0, a2, a7
    add a3, a3, t0
    add a0, a0, a1
    addi a1, a0, 1
    addi a1, a1, -1023
    or a0, t3, t6
    beqz a0, .Lsysi_double_5_85
    srli t0, t6, 20
    srli a0, t3, 20
    slli t1, t3, 12
    slli t6, t6, 12
    or t6, t6, a0
    slli t2, t6, 30
    srli a0, t6, 2
    srli t1, t1, 2
    or t1, t1, t2
    beqz t0, .Lsysi_double_5_71
    lui t2, 0x40000
    or a0, a0, t2
    slli t2, t3, 9
    srli s0, t2, 9
    slli s0, s0, 9
    slli t3, t3, 10
    srli t3, t3, 10
    slli s1, t3, 9
.Lsysi_double_5_54:
    slli t2, a0, 31
    srli s3, a0, 1
    srli s4, t1, 1
    or s4, s4, t2
    srli s2, a0, 1
    bge a1, t0, .Lsysi_double_5_74
    add s0, a6, a7
    slli s1, a2, 1
    srli s1, s1, 1
    li a0, 0
    mv t1, t5
    mv t3, s4
    mv t6, s3
    mv t2, t0
    mv a7, a5
    mv t0, a4
    li a5, 0
    li a4, 0
    mv s2, a3
.Lsysi_double_5_56:
    sub a6, t2, a1
    li s3, 64
    bltu a6, s3, .Lsysi_double_5_78
    addi a6, a6, -64
    sltiu a1, a6, -64
    addi a1, a1, -1
    sltiu s3, a6, 32
    bgeu a1, s3, .Lsysi_double_5_75
    not a3, a6
    slli a2, s2, 1
    sll a2, a2, a3
    srl s0, s0, a6
    or a2, a2, s0
    slli s1, s1, 1
    sll s1, s1, a3
    snez s1, s1
    or a2, a2, s1
    srl a1, s2, a6
    or s0, zero, a2
.Lsysi_double_5_59:
    or a7, a7, t0
    snez a7, a7
    or s0, s0, a7
    li a2, 0
    li a3, 0
.Lsysi_double_5_60:
    xor t0, zero, zero
    xor t4, t4, t5
    or t0, t0, t4
    beqz t0, .Lsysi_double_5_84
    sltu t0, t3, a2
    sub t6, t6, a3
    sub t3, t3, a2
    sub t6, t6, t0
    sltu a3, a5, s0
    sltu a2, a1, a4
    sltu t0, a4, a1
    or t0, t0, a3
    sltu a2, a2, t0
    sltu a3, t3, a2
    sub a2, t3, a2
    sub a3, t6, a3
    sltu t0, a5, s0
    sub a4, a4, a1
    sub a5, a5, s0
    sub a4, a4, t0
    or a1, a2, a5
    or t0, a3, a4
    or a1, a1, t0
    beqz a1, .Lsysi_double_5_83
    lui a1, 0x80000
    and a1, a3, a1
    or a1, zero, a1
    beqz a1, .Lsysi_double_5_82
    snez a1, a2
    neg a3, a3
    neg a2, a2
    sub a3, a3, a1
    or a1, a5, a4
    snez a1, a1
    sltu t0, a2, a1
    sub a2, a2, a1
    sub a3, a3, t0
    snez a1, a5
    neg a4, a4
    neg a5, a5
    sub a4, a4, a1
    lui a1, 0x80000
    xor t4, t1, a1
    mv a1, t2
    j .Lsysi_double_5_86
.Lsysi_double_5_64:
    mv t3, a4
    mv t6, t0
    mv a7, a3
    mv a3, a1
    mv a1, t2
    mv t2, a2
    li a4, 4
    li a0, 1
.Lsysi_double_5_66:
    srli a2, a5, 31
    slli a5, a5, 1
    slli a3, a3, 1
    or a3, a3, a2
    addi a0, a0, -1
    srli t0, a3, 28
    slli a2, a3, 31
    srli t1, a5, 1
    or a2, t1, a2
    blt t0, a4, .Lsysi_double_5_66
    j .Lsysi_double_5_48
.Lsysi_double_5_68:
    li a4, 4
    li a1, 1
.Lsysi_double_5_69:
    srli t2, t1, 31
    slli t1, t1, 1
    slli t0, t0, 1
    or t0, t0, t2
    addi a1, a1, -1
    srli t2, t0, 28
    blt t2, a4, .Lsysi_double_5_69
    slli t2, t1, 1
    srli t2, t2, 1
    j .Lsysi_double_5_50
.Lsysi_double_5_71:
    li t2, 4
    li t0, 1
.Lsysi_double_5_72:
    srli t3, t1, 31
    slli t1, t1, 1
    slli a0, a0, 1
    or a0, a0, t3
    addi t0, t0, -1
    srli t3, a0, 28
    blt t3, t2, .Lsysi_double_5_72
    slli t2, a0, 31
    srli s0, t1, 1
    or s0, s0, t2
    slli s1, s0, 1
    srli s1, s1, 1
    j .Lsysi_double_5_54
.Lsysi_double_5_74:
    li a0, 0
    mv t1, t4
    mv t3, a2
    mv t6, a3
    mv t2, a1
    mv a1, t0
    mv a2, s4
    mv a3, s3
    li a7, 0
    li t0, 0
    j .Lsysi_double_5_56
.Lsysi_double_5_75:
    sltiu s0, a6, 64
    bltu a1, s0, .Lsysi_double_5_77
    or a2, a2, a3
    snez s0, a2
    srai a1, s0, 31
    j .Lsysi_double_5_59
.Lsysi_double_5_77:
    slli a1, a3, 1
    not s0, a6
    sll a1, a1, s0
    srl s0, a3, a6
    srl s1, a2, a6
    or s1, s1, a1
    slli a1, a6, 26
    srai s2, a1, 31
    and a1, s0, s2
    xor a1, s0, a1
    xor s0, s0, s1
    and s0, s0, s2
    xor s1, s1, s0
    srli s0, s1, 1
    not s2, a6
    srl s0, s0, s2
    sll s2, s1, a6
    sll s3, a1, a6
    or s3, s3, s0
    slli a6, a6, 26
    srai a6, a6, 31
    and s0, s2, a6
    xor s0, s2, s0
    xor s2, s2, s3
    and s2, s2, a6
    xor s3, s3, s2
    xor s0, s0, a2
    xor s3, s3, a3
    or s0, s0, s3
    snez s0, s0
    or s0, s1, s0
    j .Lsysi_double_5_59
.Lsysi_double_5_78:
    srli s0, a2, 31
    slli s1, a2, 1
    slli s2, a3, 1
    or s2, s2, s0
    li s0, 63
    sub s0, s0, a6
    srli s3, s1, 1
    not s4, s0
    srl s3, s3, s4
    sll s1, s1, s0
    sll s2, s2, s0
    or s2, s2, s3
    slli s0, s0, 26
    srai s3, s0, 31
    and s0, s1, s3
    xor s0, s1, s0
    xor s1, s1, s2
    and s1, s1, s3
    xor s1, s2, s1
    li s2, 32
    bgeu a6, s2, .Lsysi_double_5_81
    sub a1, t2, a1
    not s2, a6
    slli s3, t0, 1
    sll s3, s3, s2
    srl s4, a7, a1
    or s3, s3, s4
    slli a7, a7, 1
    sll a7, a7, s2
    snez a7, a7
    or s3, s3, a7
    srl a1, t0, a1
    or t0, zero, s3
.Lsysi_double_5_80:
    or s0, s0, t0
    or a1, s1, a1
    slli t0, a3, 1
    not a7, a6
    sll t0, t0, a7
    srl a7, a3, a6
    srl a2, a2, a6
    or a2, a2, t0
    slli a6, a6, 26
    srai a6, a6, 31
    and a3, a7, a6
    xor a3, a7, a3
    xor a7, a7, a2
    and a7, a7, a6
    xor a2, a2, a7
    j .Lsysi_double_5_60
.Lsysi_double_5_81:
    slli a1, t0, 1
    not s2, a6
    sll a1, a1, s2
    srl s2, t0, a6
    srl s3, a7, a6
    or s3, s3, a1
    slli a1, a6, 26
    srai s4, a1, 31
    and a1, s2, s4
    xor a1, s2, a1
    xor s2, s2, s3
    and s2, s2, s4
    xor s3, s3, s2
    srli s2, s3, 1
    not s4, a6
    srl s2, s2, s4
    sll s4, s3, a6
    sll s5, a1, a6
    or s5, s5, s2
    slli s2, a6, 26
    srai s2, s2, 31
    and s6, s4, s2
    xor s6, s4, s6
    xor s4, s4, s5
    and s4, s4, s2
    xor s5, s5, s4
    xor s6, s6, a7
    xor s5, s5, t0
    or s6, s6, s5
    snez s6, s6
    or t0, s3, s6
    j .Lsysi_double_5_80
.Lsysi_double_5_82:
    mv t4, t1
    mv a1, t2
    j .Lsysi_double_5_86
.Lsysi_double_5_83:
    li a0, 0
    li a1, 0
    j .Lsysi_double_5_95
.Lsysi_double_5_84:
    add a5, a5, s0
    sltu t0, a5, s0
    add a4, a4, a1
    add a4, a4, t0
    add t3, t3, a2
    sltu a2, t3, a2
    add t6, t6, a3
    add t6, t6, a2
    sltu a3, a5, s0
    sltu a2, a1, a4
    sltu a1, a4, a1
    or a1, a1, a3
    sltu a3, a2, a1
    add a2, t3, a3
    sltu a3, a2, a3
    add a3, t6, a3
    mv t4, t1
    mv a1, t2
    j .Lsysi_double_5_86
.Lsysi_double_5_85:
    li a0, 0
.Lsysi_double_5_86:
    srli t0, a3, 28
    li t1, 4
    bgeu t0, t1, .Lsysi_double_5_89
    li t0, 4
.Lsysi_double_5_88:
    srli t1, a2, 31
    slli a2, a2, 1
    slli a3, a3, 1
    or a3, a3, t1
    srli t1, a4, 31
    or a2, a2, t1
    srli t1, a5, 31
    slli a5, a5, 1
    slli a4, a4, 1
    or a4, a4, t1
    addi a1, a1, -1
    srli t1, a3, 28
    blt t1, t0, .Lsysi_double_5_88
.Lsysi_double_5_89:
    or a5, a5, a4
    snez a5, a5
    or a5, a2, a5
    slli a4, a3, 22
    srli a2, a2, 10
    or a4, a2, a4
    andi a4, a4, 1
    li a2, 2046
    bltu a1, a2, .Lsysi_double_5_94
    bltz a1, .Lsysi_double_5_92
    lui a5, 0x7ff00
    or a1, t4, a5
    j .Lsysi_double_5_95
.Lsysi_double_5_92:
    neg a4, a1
    li a2, 32
    bgeu a4, a2, .Lsysi_double_5_97
    neg a2, a1
    not a4, a4
    slli a1, a3, 1
    sll a1, a1, a4
    srl a0, a5, a2
    or a1, a1, a0
    slli a5, a5, 1
    sll a5, a5, a4
    snez a5, a5
    or a5, a1, a5
    srl a3, a3, a2
    or a5, zero, a5
    srli a4, a1, 10
    andi a4, a4, 1
    li a1, 0
.Lsysi_double_5_94:
    addi a4, a4, 511
    add a5, a5, a4
    sltu a4, a5, a4
    add a3, a3, a4
    slli a4, a3, 22
    srli a5, a5, 10
    or a5, a5, a4
    slli a1, a1, 20
    or t4, t4, a1
    srli a3, a3, 10
    add a1, t4, a3
    or a0, zero, a5
.Lsysi_double_5_95:
    lw s0, 28(sp)
    lw s1, 24(sp)
    lw s2, 20(sp)
    lw s3, 16(sp)
    lw s4, 12(sp)
    lw s5, 8(sp)
    lw s6, 4(sp)
    addi sp, sp, 32
    ret
.Lsysi_double_5_97:
    li a2, 64
    bltu a4, a2, .Lsysi_double_5_99
    or a5, a5, a3
    snez a5, a5
    srai a3, a5, 31
    li a1, 0
    li a4, 0
    j .Lsysi_double_5_94
.Lsysi_double_5_99:
    slli a2, a3, 1
    not a1, a4
    sll a2, a2, a1
    srl a1, a3, a4
    srl a0, a5, a4
    or a0, a0, a2
    slli a2, a4, 26
    srai a2, a2, 31
    and t0, a1, a2
    xor t0, a1, t0
    xor a1, a1, a0
    and a1, a1, a2
    xor a0, a0, a1
    srli a2, a0, 1
    not a1, a4
    srl a2, a2, a1
    sll a1, a0, a4
    sll t1, t0, a4
    or t1, t1, a2
    slli a4, a4, 26
    srai a4, a4, 31
    and a2, a1, a4
    xor a2, a1, a2
    xor a1, a1, t1
    and a1, a1, a4
    xor t1, t1, a1
    xor a2, a2, a5
    xor t1, t1, a3
    or a2, a2, t1
    snez a2, a2
    or a5, a0, a2
    slli a4, t0, 22
    srli a0, a0, 10
    or a4, a0, a4
    andi a4, a4, 1
    li a1, 0
    mv a3, t0
    j .Lsysi_double_5_94
sysp_end sysi_fmadd_d

sysp_function sysi_fmin_d
    lui a5, 0x80000
    addi a5, a5, -1
    and a4, a1, a5
    and a5, a3, a5
    lui t0, 0x7ff00
    bne t0, a4, .Lsysi_double_6_6
    bgeu zero, a0, .Lsysi_double_6_7
.Lsysi_double_6_2:
    lui a4, 0x7ff00
    bne a4, a5, .Lsysi_double_6_10
    bgeu zero, a2, .Lsysi_double_6_5
    li a2, 0
    lui a3, 0x7ff80
.Lsysi_double_6_5:
    mv a0, a2
    mv a1, a3
    ret
.Lsysi_double_6_6:
    bltu t0, a4, .Lsysi_double_6_2
.Lsysi_double_6_7:
    lui a4, 0x7ff00
    bne a4, a5, .Lsysi_double_6_12
    bgeu zero, a2, .Lsysi_double_6_14
    mv a2, a0
    mv a3, a1
    j .Lsysi_double_6_5
.Lsysi_double_6_10:
    bgeu a4, a5, .Lsysi_double_6_5
    li a2, 0
    lui a3, 0x7ff80
    j .Lsysi_double_6_5
.Lsysi_double_6_12:
    bgeu a4, a5, .Lsysi_double_6_14
    mv a2, a0
    mv a3, a1
    j .Lsysi_double_6_5
.Lsysi_double_6_14:
    or a5, a1, a3
    lui a4, 0x80000
    and a5, a5, a4
    or a5, zero, a5
    beqz a5, .Lsysi_double_6_18
    sltu a5, a2, a0
    sltu a4, a1, a3
    sltu t0, a3, a1
    or t0, t0, a5
    sltu a5, a4, t0
.Lsysi_double_6_16:
    li a4, 1
    bne a5, a4, .Lsysi_double_6_5
    mv a2, a0
    mv a3, a1
    j .Lsysi_double_6_5
.Lsysi_double_6_18:
    sltu a5, a0, a2
    sltu a4, a3, a1
    sltu t0, a1, a3
    or t0, t0, a5
    sltu a5, a4, t0
    j .Lsysi_double_6_16
sysp_end sysi_fmin_d

sysp_function sysi_fmax_d
    lui a5, 0x80000
    addi a5, a5, -1
    and a4, a1, a5
    and a5, a3, a5
    lui t0, 0x7ff00
    bne t0, a4, .Lsysi_double_7_6
    bgeu zero, a0, .Lsysi_double_7_7
.Lsysi_double_7_2:
    lui a4, 0x7ff00
    bne a4, a5, .Lsysi_double_7_10
    bgeu zero, a2, .Lsysi_double_7_5
    li a2, 0
    lui a3, 0x7ff80
.Lsysi_double_7_5:
    mv a0, a2
    mv a1, a3
    ret
.Lsysi_double_7_6:
    bltu t0, a4, .Lsysi_double_7_2
.Lsysi_double_7_7:
    lui a4, 0x7ff00
    bne a4, a5, .Lsysi_double_7_12
    bgeu zero, a2, .Lsysi_double_7_14
    mv a2, a0
    mv a3, a1
    j .Lsysi_double_7_5
.Lsysi_double_7_10:
    bgeu a4, a5, .Lsysi_double_7_5
    li a2, 0
    lui a3, 0x7ff80
    j .Lsysi_double_7_5
.Lsysi_double_7_12:
    bgeu a4, a5, .Lsysi_double_7_14
    mv a2, a0
    mv a3, a1
    j .Lsysi_double_7_5
.Lsysi_double_7_14:
    or a5, a1, a3
    lui a4, 0x80000
    and a5, a5, a4
    or a5, zero, a5
    beqz a5, .Lsysi_double_7_17
    sltu a5, a2, a0
    sltu a4, a1, a3
    sltu t0, a3, a1
    or t0, t0, a5
    sltu a5, a4, t0
    bnez a5, .Lsysi_double_7_5
.Lsysi_double_7_16:
    mv a2, a0
    mv a3, a1
    j .Lsysi_double_7_5
.Lsysi_double_7_17:
    sltu a5, a0, a2
    sltu a4, a3, a1
    sltu t0, a1, a3
    or t0, t0, a5
    sltu a5, a4, t0
    bnez a5, .Lsysi_double_7_5
    j .Lsysi_double_7_16
sysp_end sysi_fmax_d

sysp_function sysi_feq_d
    xor a5, a0, a2
    xor a4, a1, a3
    or a5, a5, a4
    bnez a5, .Lsysi_double_8_2
    slli a1, a1, 1
    srli a1, a1, 1
    lui a5, 0x7ff00
    snez a4, a0
    sltu a3, a1, a5
    sltu a5, a5, a1
    or a5, a5, a4
    sltu a3, a3, a5
    xori a0, a3, 1
    ret
.Lsysi_double_8_2:
    or a0, a0, a2
    or a1, a1, a3
    srli a5, a0, 31
    slli a0, a0, 1
    slli a1, a1, 1
    or a1, a1, a5
    or a0, a0, a1
    seqz a0, a0
    ret
sysp_end sysi_feq_d

sysp_function sysi_flt_d
    or a5, a0, a2
    or a4, a1, a3
    lui t0, 0x80000
    and t0, a4, t0
    or t0, zero, t0
    beqz t0, .Lsysi_double_9_5
    sltu t0, a2, a0
    sltu t1, a1, a3
    sltu t2, a3, a1
    or t2, t2, t0
    sltu t0, t1, t2
    beqz t0, .Lsysi_double_9_7
.Lsysi_double_9_2:
    slli a1, a1, 1
    srli a1, a1, 1
    lui t0, 0x7ff00
    bne t0, a1, .Lsysi_double_9_9
    bgeu zero, a0, .Lsysi_double_9_11
    li a5, 1
    seqz a0, a5
    ret
.Lsysi_double_9_5:
    sltu t0, a0, a2
    sltu t1, a3, a1
    sltu t2, a1, a3
    or t2, t2, t0
    sltu t0, t1, t2
    bnez t0, .Lsysi_double_9_2
.Lsysi_double_9_7:
    li a0, 0
    ret
.Lsysi_double_9_9:
    bgeu t0, a1, .Lsysi_double_9_11
    li a5, 1
    seqz a0, a5
    ret
.Lsysi_double_9_11:
    slli a3, a3, 1
    srli a3, a3, 1
    lui a1, 0x7ff00
    bne a1, a3, .Lsysi_double_9_14
    bgeu zero, a2, .Lsysi_double_9_16
    li a5, 1
    seqz a0, a5
    ret
.Lsysi_double_9_14:
    bgeu a1, a3, .Lsysi_double_9_16
    li a5, 1
    seqz a0, a5
    ret
.Lsysi_double_9_16:
    srli a3, a5, 31
    slli a5, a5, 1
    slli a4, a4, 1
    or a4, a4, a3
    or a5, a5, a4
    seqz a5, a5
    seqz a0, a5
    ret
sysp_end sysi_flt_d

sysp_function sysi_fle_d
    or a5, a2, a0
    or a4, a3, a1
    lui t0, 0x80000
    and t0, a4, t0
    or t0, zero, t0
    beqz t0, .Lsysi_double_10_3
    sltu t0, a0, a2
    sltu t1, a3, a1
    sltu t2, a1, a3
    or t2, t2, t0
    sltu t0, t1, t2
    beqz t0, .Lsysi_double_10_5
.Lsysi_double_10_2:
    srli a3, a5, 31
    slli a5, a5, 1
    slli a4, a4, 1
    or a4, a4, a3
    or a5, a5, a4
    seqz a0, a5
    ret
.Lsysi_double_10_3:
    sltu t0, a2, a0
    sltu t1, a1, a3
    sltu t2, a3, a1
    or t2, t2, t0
    sltu t0, t1, t2
    bnez t0, .Lsysi_double_10_2
.Lsysi_double_10_5:
    slli a5, a1, 1
    srli a5, a5, 1
    lui a4, 0x7ff00
    bne a4, a5, .Lsysi_double_10_8
    bgeu zero, a0, .Lsysi_double_10_10
    li a5, 1
    j .Lsysi_double_10_11
.Lsysi_double_10_8:
    bgeu a4, a5, .Lsysi_double_10_10
    li a5, 1
    j .Lsysi_double_10_11
.Lsysi_double_10_10:
    slli a3, a3, 1
    srli a3, a3, 1
    lui a5, 0x7ff00
    snez a4, a2
    sltu a2, a3, a5
    sltu a5, a5, a3
    or a5, a5, a4
    sltu a5, a2, a5
.Lsysi_double_10_11:
    seqz a0, a5
    ret
sysp_end sysi_fle_d

sysp_function sysi_fcvt_w_d
    mv a5, a0
    slli a4, a1, 1
    srli a4, a4, 1
    srli a2, a4, 20
    addi a3, a2, -1023
    bgez a3, .Lsysi_double_11_2
    li a0, 0
    ret
.Lsysi_double_11_2:
    lui a3, 0x80000
    and a3, a1, a3
    addi a2, a2, -1023
    li t0, 31
    bltu a2, t0, .Lsysi_double_11_10
    or a3, zero, a3
    beqz a3, .Lsysi_double_11_9
    lui a3, 0x7ff00
    lui a0, 0x80000
    addi a0, a0, -1
    bne a3, a4, .Lsysi_double_11_7
    bltu zero, a5, .Lsysi_double_11_12
    lui a0, 0x80000
    ret
.Lsysi_double_11_7:
    bltu a3, a4, .Lsysi_double_11_12
    lui a0, 0x80000
    ret
.Lsysi_double_11_9:
    lui a0, 0x80000
    addi a0, a0, -1
    ret
.Lsysi_double_11_10:
    srli a5, a5, 21
    slli a1, a1, 11
    or a1, a1, a5
    lui a5, 0x80000
    or a1, a1, a5
    not a2, a2
    srl a0, a1, a2
    or a5, zero, a3
    beqz a5, .Lsysi_double_11_12
    neg a0, a0
.Lsysi_double_11_12:
    ret
sysp_end sysi_fcvt_w_d

sysp_function sysi_fcvt_d_w
    beqz a0, .Lsysi_double_12_16
    lui a5, 0x80000
    and a5, a0, a5
    beqz a5, .Lsysi_double_12_14
    neg a0, a0
    li a5, 0
    lui a4, 0x80000
.Lsysi_double_12_3:
    srli a3, a0, 16
    beqz a3, .Lsysi_double_12_15
    li a3, 1053
.Lsysi_double_12_5:
    srli a2, a0, 24
    bnez a2, .Lsysi_double_12_7
    slli a0, a0, 8
    addi a3, a3, -8
.Lsysi_double_12_7:
    srli a2, a0, 28
    bnez a2, .Lsysi_double_12_9
    slli a0, a0, 4
    addi a3, a3, -4
.Lsysi_double_12_9:
    srli a2, a0, 30
    bnez a2, .Lsysi_double_12_11
    slli a0, a0, 2
    addi a3, a3, -2
.Lsysi_double_12_11:
    srli a2, a0, 31
    bnez a2, .Lsysi_double_12_13
    addi a3, a3, -1
    slli a0, a0, 1
.Lsysi_double_12_13:
    slli a3, a3, 20
    or a5, a5, zero
    or a4, a4, a3
    srli a3, a0, 11
    slli a2, a0, 21
    add a0, a5, a2
    sltu a5, a0, a2
    add a4, a4, a3
    add a1, a4, a5
    ret
.Lsysi_double_12_14:
    li a5, 0
    li a4, 0
    j .Lsysi_double_12_3
.Lsysi_double_12_15:
    slli a0, a0, 16
    li a3, 1037
    j .Lsysi_double_12_5
.Lsysi_double_12_16:
    li a0, 0
    li a1, 0
    ret
sysp_end sysi_fcvt_d_w

sysp_function sysi_fcvt_wu_d
    lui a5, 0x80000
    and a5, a1, a5
    or a5, zero, a5
    beqz a5, .Lsysi_double_13_8
    lui a5, 0xfff00
    bne a5, a1, .Lsysi_double_13_5
    bgeu zero, a0, .Lsysi_double_13_4
    li a0, -1
    ret
.Lsysi_double_13_4:
    li a0, 0
    ret
.Lsysi_double_13_5:
    bgeu a5, a1, .Lsysi_double_13_7
    li a0, -1
    ret
.Lsysi_double_13_7:
    li a0, 0
    ret
.Lsysi_double_13_8:
    srli a5, a1, 20
    addi a4, a5, -1023
    bgez a4, .Lsysi_double_13_10
    li a0, 0
    ret
.Lsysi_double_13_10:
    addi a5, a5, -1023
    li a4, 32
    bltu a5, a4, .Lsysi_double_13_12
    li a0, -1
    ret
.Lsysi_double_13_12:
    srli a0, a0, 21
    slli a1, a1, 11
    or a1, a1, a0
    lui a4, 0x80000
    or a1, a1, a4
    not a5, a5
    srl a0, a1, a5
    ret
sysp_end sysi_fcvt_wu_d

sysp_function sysi_fcvt_d_wu
    beqz a0, .Lsysi_double_14_13
    srli a5, a0, 16
    beqz a5, .Lsysi_double_14_12
    li a5, 1053
.Lsysi_double_14_3:
    srli a4, a0, 24
    bnez a4, .Lsysi_double_14_5
    slli a0, a0, 8
    addi a5, a5, -8
.Lsysi_double_14_5:
    srli a4, a0, 28
    bnez a4, .Lsysi_double_14_7
    slli a0, a0, 4
    addi a5, a5, -4
.Lsysi_double_14_7:
    srli a4, a0, 30
    bnez a4, .Lsysi_double_14_9
    slli a0, a0, 2
    addi a5, a5, -2
.Lsysi_double_14_9:
    srli a4, a0, 31
    bnez a4, .Lsysi_double_14_11
    addi a5, a5, -1
    slli a0, a0, 1
.Lsysi_double_14_11:
    slli a5, a5, 20
    srli a4, a0, 11
    slli a3, a0, 21
    add a0, zero, a3
    sltu a3, a0, a3
    add a5, a5, a4
    add a1, a5, a3
    ret
.Lsysi_double_14_12:
    slli a0, a0, 16
    li a5, 1037
    j .Lsysi_double_14_3
.Lsysi_double_14_13:
    li a0, 0
    li a1, 0
    ret
sysp_end sysi_fcvt_d_wu

sysp_function sysi_fcvt_l_d
    slli a4, a1, 1
    srli a4, a4, 1
    srli a3, a4, 20
    addi a5, a3, -1023
    bgez a5, .Lsysi_double_15_2
    li a0, 0
    li a1, 0
    ret
.Lsysi_double_15_2:
    lui a5, 0x80000
    and a5, a1, a5
    addi a3, a3, -1023
    li a2, 63
    bltu a3, a2, .Lsysi_double_15_12
    or a5, zero, a5
    beqz a5, .Lsysi_double_15_11
    lui a5, 0x7ff00
    lui a1, 0x80000
    addi a1, a1, -1
    bne a5, a4, .Lsysi_double_15_8
    bgeu zero, a0, .Lsysi_double_15_7
    li a0, -1
    ret
.Lsysi_double_15_7:
    li a0, 0
    lui a1, 0x80000
    ret
.Lsysi_double_15_8:
    bgeu a5, a4, .Lsysi_double_15_10
    li a0, -1
    ret
.Lsysi_double_15_10:
    li a0, 0
    lui a1, 0x80000
    ret
.Lsysi_double_15_11:
    li a0, -1
    lui a1, 0x80000
    addi a1, a1, -1
    ret
.Lsysi_double_15_12:
    srli a4, a0, 21
    slli a0, a0, 11
    slli a1, a1, 11
    or a4, a1, a4
    lui a2, 0x80000
    or a4, a4, a2
    li a2, 32
    bgeu a3, a2, .Lsysi_double_15_17
    not a3, a3
    srl a0, a4, a3
    li a1, 0
.Lsysi_double_15_14:
    or a5, zero, a5
    beqz a5, .Lsysi_double_15_16
    snez a5, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a5
.Lsysi_double_15_16:
    ret
.Lsysi_double_15_17:
    not a3, a3
    andi a3, a3, 63
    slli a2, a4, 1
    not a1, a3
    sll a2, a2, a1
    srl a4, a4, a3
    srl a0, a0, a3
    or a0, a0, a2
    slli a3, a3, 26
    srai a3, a3, 31
    and a2, a4, a3
    xor a1, a4, a2
    xor a4, a4, a0
    and a4, a4, a3
    xor a0, a0, a4
    j .Lsysi_double_15_14
sysp_end sysi_fcvt_l_d

sysp_function sysi_fcvt_d_l
    or a5, a0, a1
    beqz a5, .Lsysi_double_16_18
    lui a5, 0x80000
    and a5, a1, a5
    or a5, zero, a5
    beqz a5, .Lsysi_double_16_15
    snez a5, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a5
    li a5, 0
    lui a4, 0x80000
    beqz a1, .Lsysi_double_16_17
.Lsysi_double_16_3:
    mv a2, a0
    li a3, 1085
.Lsysi_double_16_4:
    srli a0, a1, 16
    bnez a0, .Lsysi_double_16_6
    srli a0, a2, 16
    slli a2, a2, 16
    slli a1, a1, 16
    or a1, a1, a0
    addi a3, a3, -16
.Lsysi_double_16_6:
    srli a0, a1, 24
    bnez a0, .Lsysi_double_16_8
    srli a0, a2, 24
    slli a2, a2, 8
    slli a1, a1, 8
    or a1, a1, a0
    addi a3, a3, -8
.Lsysi_double_16_8:
    srli a0, a1, 28
    bnez a0, .Lsysi_double_16_10
    srli a0, a2, 28
    slli a2, a2, 4
    slli a1, a1, 4
    or a1, a1, a0
    addi a3, a3, -4
.Lsysi_double_16_10:
    srli a0, a1, 30
    bnez a0, .Lsysi_double_16_12
    srli a0, a2, 30
    slli a2, a2, 2
    slli a1, a1, 2
    or a1, a1, a0
    addi a3, a3, -2
.Lsysi_double_16_12:
    srli a0, a1, 31
    bnez a0, .Lsysi_double_16_14
    srli a0, a2, 31
    slli a2, a2, 1
    slli a1, a1, 1
    or a1, a1, a0
    addi a3, a3, -1
.Lsysi_double_16_14:
    slli a0, a1, 1
    slli a0, a0, 30
    srli t0, a2, 1
    or a0, a0, t0
    slli a2, a2, 1
    slli a2, a2, 30
    snez a2, a2
    or a2, a0, a2
    srli a1, a1, 1
    or a2, zero, a2
    srli a0, a0, 10
    andi a0, a0, 1
    slli a3, a3, 20
    or a5, a5, zero
    or a4, a4, a3
    add a2, a2, a0
    sltu a3, a2, a0
    add a1, a1, a3
    addi a2, a2, 511
    sltiu a3, a2, 511
    add a1, a1, a3
    slli a3, a1, 22
    srli a1, a1, 10
    srli a2, a2, 10
    or a2, a2, a3
    add a0, a5, a2
    sltu a5, a0, a2
    add a4, a4, a1
    add a1, a4, a5
    ret
.Lsysi_double_16_15:
    li a5, 0
    li a4, 0
    bnez a1, .Lsysi_double_16_3
.Lsysi_double_16_17:
    li a2, 0
    mv a1, a0
    li a3, 1053
    j .Lsysi_double_16_4
.Lsysi_double_16_18:
    li a0, 0
    li a1, 0
    ret
sysp_end sysi_fcvt_d_l

sysp_function sysi_fcvt_lu_d
    lui a5, 0x80000
    and a5, a1, a5
    or a5, zero, a5
    beqz a5, .Lsysi_double_17_8
    lui a5, 0xfff00
    bne a5, a1, .Lsysi_double_17_5
    bgeu zero, a0, .Lsysi_double_17_4
    li a0, -1
    li a1, -1
    ret
.Lsysi_double_17_4:
    li a0, 0
    li a1, 0
    ret
.Lsysi_double_17_5:
    bgeu a5, a1, .Lsysi_double_17_7
    li a0, -1
    li a1, -1
    ret
.Lsysi_double_17_7:
    li a0, 0
    li a1, 0
    ret
.Lsysi_double_17_8:
    srli a5, a1, 20
    addi a4, a5, -1023
    bgez a4, .Lsysi_double_17_10
    li a0, 0
    li a1, 0
    ret
.Lsysi_double_17_10:
    addi a5, a5, -1023
    li a4, 64
    bltu a5, a4, .Lsysi_double_17_12
    li a0, -1
    li a1, -1
    ret
.Lsysi_double_17_12:
    srli a4, a0, 21
    slli a0, a0, 11
    slli a1, a1, 11
    or a4, a1, a4
    lui a3, 0x80000
    or a4, a4, a3
    li a3, 32
    bgeu a5, a3, .Lsysi_double_17_14
    not a5, a5
    srl a0, a4, a5
    li a1, 0
    ret
.Lsysi_double_17_14:
    not a5, a5
    andi a5, a5, 63
    slli a3, a4, 1
    not a2, a5
    sll a3, a3, a2
    srl a4, a4, a5
    srl a0, a0, a5
    or a0, a0, a3
    slli a5, a5, 26
    srai a5, a5, 31
    and a3, a4, a5
    xor a1, a4, a3
    xor a4, a4, a0
    and a4, a4, a5
    xor a0, a0, a4
    ret
sysp_end sysi_fcvt_lu_d

sysp_function sysi_fcvt_d_lu
    or a5, a0, a1
    beqz a5, .Lsysi_double_18_15
    beqz a1, .Lsysi_double_18_14
    mv a4, a0
    li a5, 1085
.Lsysi_double_18_3:
    srli a3, a1, 16
    bnez a3, .Lsysi_double_18_5
    srli a3, a4, 16
    slli a4, a4, 16
    slli a1, a1, 16
    or a1, a1, a3
    addi a5, a5, -16
.Lsysi_double_18_5:
    srli a3, a1, 24
    bnez a3, .Lsysi_double_18_7
    srli a3, a4, 24
    slli a4, a4, 8
    slli a1, a1, 8
    or a1, a1, a3
    addi a5, a5, -8
.Lsysi_double_18_7:
    srli a3, a1, 28
    bnez a3, .Lsysi_double_18_9
    srli a3, a4, 28
    slli a4, a4, 4
    slli a1, a1, 4
    or a1, a1, a3
    addi a5, a5, -4
.Lsysi_double_18_9:
    srli a3, a1, 30
    bnez a3, .Lsysi_double_18_11
    srli a3, a4, 30
    slli a4, a4, 2
    slli a1, a1, 2
    or a1, a1, a3
    addi a5, a5, -2
.Lsysi_double_18_11:
    srli a3, a1, 31
    bnez a3, .Lsysi_double_18_13
    srli a3, a4, 31
    slli a4, a4, 1
    slli a1, a1, 1
    or a1, a1, a3
    addi a5, a5, -1
.Lsysi_double_18_13:
    slli a3, a1, 1
    slli a3, a3, 30
    srli a2, a4, 1
    or a3, a3, a2
    slli a4, a4, 1
    slli a4, a4, 30
    snez a4, a4
    or a4, a3, a4
    srli a1, a1, 1
    or a4, zero, a4
    srli a3, a3, 10
    andi a3, a3, 1
    slli a5, a5, 20
    add a4, a4, a3
    sltu a3, a4, a3
    add a1, a1, a3
    addi a4, a4, 511
    sltiu a3, a4, 511
    add a1, a1, a3
    slli a3, a1, 22
    srli a1, a1, 10
    srli a4, a4, 10
    or a4, a4, a3
    add a0, zero, a4
    sltu a4, a0, a4
    add a5, a5, a1
    add a1, a5, a4
    ret
.Lsysi_double_18_14:
    li a4, 0
    mv a1, a0
    li a5, 1053
    j .Lsysi_double_18_3
.Lsysi_double_18_15:
    li a0, 0
    li a1, 0
    ret
sysp_end sysi_fcvt_d_lu

sysp_function sysi_fcvt_d_s
    slli a4, a0, 1
    srli a4, a4, 1
    lui a5, 0x80000
    and a1, a0, a5
    srli a5, a4, 23
    addi a3, a5, -1
    li a2, 254
    bltu a3, a2, .Lsysi_double_19_8
    addi a3, a4, -1
    lui a2, 0x7f800
    addi a2, a2, -1
    bltu a3, a2, .Lsysi_double_19_8
    beqz a4, .Lsysi_double_19_6
    lui a5, 0x7f800
    bne a4, a5, .Lsysi_double_19_5
    lui a5, 0x7ff00
    or a1, a1, a5
    li a0, 0
    ret
.Lsysi_double_19_5:
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_19_6:
    li a0, 0
    ret
.Lsysi_double_19_8:
    slli a4, a4, 9
    srli a4, a4, 2
    beqz a5, .Lsysi_double_19_11
    lui a3, 0x40000
    or a4, a4, a3
.Lsysi_double_19_10:
    addi a5, a5, 895
    slli a5, a5, 20
    or a3, zero, zero
    or a1, a1, a5
    srli a5, a4, 10
    slli a4, a4, 22
    add a0, a3, a4
    sltu a4, a0, a4
    add a1, a1, a5
    add a1, a1, a4
    ret
.Lsysi_double_19_11:
    li a3, 4
    li a5, 1
.Lsysi_double_19_12:
    slli a4, a4, 1
    addi a5, a5, -1
    srli a2, a4, 28
    blt a2, a3, .Lsysi_double_19_12
    j .Lsysi_double_19_10
sysp_end sysi_fcvt_d_s

sysp_function sysi_fcvt_s_d
    mv a5, a0
    slli a4, a1, 1
    srli a4, a4, 1
    lui a3, 0x80000
    and a0, a1, a3
    srli a3, a4, 20
    addi a2, a3, -1
    li a1, 2046
    bltu a2, a1, .Lsysi_double_20_6
    lui a3, 0x7ff00
    bltu a4, a3, .Lsysi_double_20_5
    lui a3, 0x7ff00
    xor a4, a4, a3
    or a5, a5, a4
    bnez a5, .Lsysi_double_20_4
    lui a5, 0x7f800
    or a0, a0, a5
    ret
.Lsysi_double_20_4:
    lui a0, 0x7fc00
.Lsysi_double_20_5:
    ret
.Lsysi_double_20_6:
    slli a4, a4, 10
    srli a2, a5, 22
    or a2, a2, a4
    slli a2, a2, 2
    srli a2, a2, 2
    lui a4, 0x40000
    or a2, a2, a4
    slli a5, a5, 10
    snez a5, a5
    or a5, a2, a5
    addi a4, a3, -897
    li a2, 254
    bltu a4, a2, .Lsysi_double_20_11
    addi a3, a3, -897
    bltz a3, .Lsysi_double_20_9
    lui a5, 0x7f800
    or a0, a0, a5
    ret
.Lsysi_double_20_9:
    neg a3, a4
    li a2, 32
    bltu a3, a2, .Lsysi_double_20_13
    snez a5, a5
    li a4, 0
.Lsysi_double_20_11:
    srli a3, a5, 7
    andi a3, a3, 1
    addi a3, a3, 63
    add a5, a5, a3
    srli a5, a5, 7
    slli a4, a4, 23
    or a0, a0, a4
    add a0, a0, a5
    ret
.Lsysi_double_20_13:
    neg a4, a4
    srl a3, a5, a4
    sll a4, a3, a4
    xor a4, a4, a5
    snez a4, a4
    or a5, a3, a4
    li a4, 0
    j .Lsysi_double_20_11
sysp_end sysi_fcvt_s_d
