# What sysi makes of `sysp/double.sysp`. `./x bless` writes it.

sysp_function sysi_fadd_d
    addi sp, sp, -20
    sw s0, 16(sp)
    sw s1, 12(sp)
    mv t1, a0
    mv a5, a2
    mv t2, a3
    xor a4, a1, t2
    lui t0, 0x80000
    and t0, a1, t0
    lui a3, 0x80000
    addi a3, a3, -1
    and a1, a1, a3
    and a3, t2, a3
    sltu a2, t1, a5
    sltu a0, a3, a1
    sltu s0, a1, a3
    or a2, s0, a2
    bgeu a0, a2, .Lsysi_double_0_6
    lui t0, 0x80000
    and t0, t2, t0
    li a0, 0
    mv t2, a5
    mv a2, a3
.Lsysi_double_0_2:
    srli a5, a2, 20
    li a3, 2046
    bgeu a3, a5, .Lsysi_double_0_11
    lui a5, 0x7ff00
    snez a3, t2
    sltu s0, a2, a5
    sltu a5, a5, a2
    or a5, a5, a3
    bgeu s0, a5, .Lsysi_double_0_7
    li a0, 0
    lui a1, 0x7ff80
.Lsysi_double_0_5:
    lw s0, 16(sp)
    lw s1, 12(sp)
    addi sp, sp, 20
    ret
.Lsysi_double_0_6:
    li a0, 0
    mv t2, t1
    mv a2, a1
    mv t1, a5
    mv a1, a3
    j .Lsysi_double_0_2
.Lsysi_double_0_7:
    bgez a4, .Lsysi_double_0_10
    xor a5, t2, t1
    xor a4, a2, a1
    or a5, a5, a4
    bnez a5, .Lsysi_double_0_10
    li a0, 0
    lui a1, 0x7ff80
    j .Lsysi_double_0_5
.Lsysi_double_0_10:
    or a0, a0, t2
    or a1, t0, a2
    j .Lsysi_double_0_5
.Lsysi_double_0_11:
    srli s1, a1, 20
    slli a3, a2, 12
    srli a3, a3, 3
    srli s0, t2, 23
    or a3, a3, s0
    slli s0, t2, 9
    or s0, zero, s0
    sw s0, 4(sp)
    lui s0, 0x20000
    or a3, a3, s0
    sw a3, 8(sp)
    slli a3, a1, 12
    srli a3, a3, 3
    srli s0, t1, 23
    or a3, a3, s0
    slli s0, t1, 9
    or s0, zero, s0
    beqz s1, .Lsysi_double_0_26
    lui a2, 0x20000
    or a3, a3, a2
.Lsysi_double_0_13:
    sub a1, a5, s1
    li a2, 32
    bgeu a1, a2, .Lsysi_double_0_28
    slli a2, t1, 9
    srli a2, a2, 9
    slli a2, a2, 9
    slli t1, t1, 10
    srli t1, t1, 10
    sub t2, a5, s1
    not a1, a1
    slli s0, a3, 1
    sll s0, s0, a1
    srl a2, a2, t2
    or s0, s0, a2
    slli t1, t1, 10
    sll t1, t1, a1
    snez t1, t1
    or s0, s0, t1
    srl a2, a3, t2
    or a3, zero, s0
    bgez a4, .Lsysi_double_0_30
.Lsysi_double_0_15:
    lw a4, 4(sp)
    sltu a1, a4, a3
    lw t1, 8(sp)
    sub t1, t1, a2
    sub a4, a4, a3
    sub a3, t1, a1
.Lsysi_double_0_16:
    or a2, a4, a3
    beqz a2, .Lsysi_double_0_42
    srli a2, a3, 28
    li a1, 4
    bgeu a2, a1, .Lsysi_double_0_23
    srli a2, a4, 31
    slli a4, a4, 1
    slli a3, a3, 1
    or a3, a3, a2
    srli a2, a3, 28
    addi a5, a5, -1
    li a1, 4
    bgeu a2, a1, .Lsysi_double_0_23
    srli a2, a3, 23
    beqz a2, .Lsysi_double_0_34
.Lsysi_double_0_20:
    srli a2, a3, 28
    li a1, 4
    bgeu a2, a1, .Lsysi_double_0_23
    li a2, 4
.Lsysi_double_0_22:
    srli a1, a4, 31
    slli a4, a4, 1
    slli a3, a3, 1
    or a3, a3, a1
    addi a5, a5, -1
    srli a1, a3, 28
    blt a1, a2, .Lsysi_double_0_22
.Lsysi_double_0_23:
    slli a2, a3, 22
    srli a1, a4, 10
    or a2, a1, a2
    andi a2, a2, 1
    li a1, 2046
    bltu a5, a1, .Lsysi_double_0_38
    bltz a5, .Lsysi_double_0_36
    lui a5, 0x7ff00
    or a1, t0, a5
    j .Lsysi_double_0_5
.Lsysi_double_0_26:
    beqz a5, .Lsysi_double_0_43
    li s1, 1
    j .Lsysi_double_0_13
.Lsysi_double_0_28:
    li a2, 64
    bltu a1, a2, .Lsysi_double_0_31
    or a3, s0, a3
    snez a3, a3
    srai a2, a3, 31
    bltz a4, .Lsysi_double_0_15
.Lsysi_double_0_30:
    lw a4, 4(sp)
    add a4, a4, a3
    sltu a3, a4, a3
    lw a1, 8(sp)
    add a1, a1, a2
    add a3, a1, a3
    j .Lsysi_double_0_16
.Lsysi_double_0_31:
    sw a0, 0(sp)
    slli a2, a3, 1
    not a0, a1
    sll a2, a2, a0
    srl a0, a3, a1
    srl t1, s0, a1
    or t1, t1, a2
    slli a2, a1, 26
    srai t2, a2, 31
    and a2, a0, t2
    xor a2, a0, a2
    xor a0, a0, t1
    and a0, a0, t2
    xor t1, t1, a0
    srli a0, t1, 1
    not t2, a1
    srl a0, a0, t2
    sll t2, t1, a1
    sll s1, a2, a1
    or s1, s1, a0
    slli a1, a1, 26
    srai a1, a1, 31
    and a0, t2, a1
    xor a0, t2, a0
    xor t2, t2, s1
    and t2, t2, a1
    xor s1, s1, t2
    xor a0, a0, s0
    xor s1, s1, a3
    or a0, a0, s1
    snez a0, a0
    or a3, t1, a0
    lw a0, 0(sp)
    bltz a4, .Lsysi_double_0_15
    j .Lsysi_double_0_30
.Lsysi_double_0_34:
    srli a2, a4, 24
    slli a4, a4, 8
    slli a3, a3, 8
    or a3, a3, a2
    addi a5, a5, -8
    srli a2, a3, 23
    beqz a2, .Lsysi_double_0_34
    j .Lsysi_double_0_20
.Lsysi_double_0_36:
    neg a2, a5
    li a1, 32
    bgeu a2, a1, .Lsysi_double_0_39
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
.Lsysi_double_0_38:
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
    j .Lsysi_double_0_5
.Lsysi_double_0_39:
    li a5, 64
    bltu a2, a5, .Lsysi_double_0_41
    or a4, a4, a3
    snez a4, a4
    srai a3, a4, 31
    li a5, 0
    li a2, 0
    j .Lsysi_double_0_38
.Lsysi_double_0_41:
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
    j .Lsysi_double_0_38
.Lsysi_double_0_42:
    li a0, 0
    li a1, 0
    j .Lsysi_double_0_5
.Lsysi_double_0_43:
    bltz a4, .Lsysi_double_0_45
    add t2, t2, t1
    sltu a5, t2, t1
    add a2, a2, a1
    add a2, a2, a5
    or a0, a0, t2
    or a1, t0, a2
    j .Lsysi_double_0_5
.Lsysi_double_0_45:
    xor a5, t2, t1
    xor a4, a2, a1
    or a5, a5, a4
    bnez a5, .Lsysi_double_0_47
    li a0, 0
    li a1, 0
    j .Lsysi_double_0_5
.Lsysi_double_0_47:
    sltu a5, t2, t1
    sub a2, a2, a1
    sub t2, t2, t1
    sub a2, a2, a5
    or a0, a0, t2
    or a1, t0, a2
    j .Lsysi_double_0_5
sysp_end sysi_fadd_d

sysp_function sysi_fsub_d
    addi sp, sp, -20
    sw s0, 16(sp)
    sw s1, 12(sp)
    mv t1, a0
    lui a5, 0x80000
    xor t2, a3, a5
    xor a4, a1, t2
    and t0, a1, a5
    lui a5, 0x80000
    addi a5, a5, -1
    and a3, a1, a5
    and a5, t2, a5
    sltu a1, t1, a2
    sltu a0, a5, a3
    sltu s0, a3, a5
    or a1, s0, a1
    bgeu a0, a1, .Lsysi_double_1_6
    lui a1, 0x80000
    and t0, t2, a1
    li a0, 0
    mv a1, a2
    mv t2, a5
.Lsysi_double_1_2:
    srli a5, t2, 20
    li a2, 2046
    bgeu a2, a5, .Lsysi_double_1_11
    lui a5, 0x7ff00
    snez a2, a1
    sltu s0, t2, a5
    sltu a5, a5, t2
    or a5, a5, a2
    bgeu s0, a5, .Lsysi_double_1_7
    li a0, 0
    lui a1, 0x7ff80
.Lsysi_double_1_5:
    lw s0, 16(sp)
    lw s1, 12(sp)
    addi sp, sp, 20
    ret
.Lsysi_double_1_6:
    li a0, 0
    mv a1, t1
    mv t2, a3
    mv t1, a2
    mv a3, a5
    j .Lsysi_double_1_2
.Lsysi_double_1_7:
    bgez a4, .Lsysi_double_1_10
    xor a5, a1, t1
    xor a4, t2, a3
    or a5, a5, a4
    bnez a5, .Lsysi_double_1_10
    li a0, 0
    lui a1, 0x7ff80
    j .Lsysi_double_1_5
.Lsysi_double_1_10:
    or a0, a0, a1
    or a1, t0, t2
    j .Lsysi_double_1_5
.Lsysi_double_1_11:
    srli s1, a3, 20
    slli a2, t2, 12
    srli a2, a2, 3
    srli s0, a1, 23
    or a2, a2, s0
    slli s0, a1, 9
    or s0, zero, s0
    sw s0, 4(sp)
    lui s0, 0x20000
    or a2, a2, s0
    sw a2, 8(sp)
    slli a2, a3, 12
    srli a2, a2, 3
    srli s0, t1, 23
    or a2, a2, s0
    slli s0, t1, 9
    or s0, zero, s0
    beqz s1, .Lsysi_double_1_26
    lui a3, 0x20000
    or a2, a2, a3
.Lsysi_double_1_13:
    sub a1, a5, s1
    li a3, 32
    bgeu a1, a3, .Lsysi_double_1_28
    slli a3, t1, 9
    srli a3, a3, 9
    slli a3, a3, 9
    slli t1, t1, 10
    srli t1, t1, 10
    sub t2, a5, s1
    not a1, a1
    slli s0, a2, 1
    sll s0, s0, a1
    srl a3, a3, t2
    or s0, s0, a3
    slli t1, t1, 10
    sll t1, t1, a1
    snez t1, t1
    or s0, s0, t1
    srl a3, a2, t2
    or a2, zero, s0
    bgez a4, .Lsysi_double_1_30
.Lsysi_double_1_15:
    lw a4, 4(sp)
    sltu a1, a4, a2
    lw t1, 8(sp)
    sub a3, t1, a3
    sub a4, a4, a2
    sub a3, a3, a1
.Lsysi_double_1_16:
    or a2, a4, a3
    beqz a2, .Lsysi_double_1_42
    srli a2, a3, 28
    li a1, 4
    bgeu a2, a1, .Lsysi_double_1_23
    srli a2, a4, 31
    slli a4, a4, 1
    slli a3, a3, 1
    or a3, a3, a2
    srli a2, a3, 28
    addi a5, a5, -1
    li a1, 4
    bgeu a2, a1, .Lsysi_double_1_23
    srli a2, a3, 23
    beqz a2, .Lsysi_double_1_34
.Lsysi_double_1_20:
    srli a2, a3, 28
    li a1, 4
    bgeu a2, a1, .Lsysi_double_1_23
    li a2, 4
.Lsysi_double_1_22:
    srli a1, a4, 31
    slli a4, a4, 1
    slli a3, a3, 1
    or a3, a3, a1
    addi a5, a5, -1
    srli a1, a3, 28
    blt a1, a2, .Lsysi_double_1_22
.Lsysi_double_1_23:
    slli a2, a3, 22
    srli a1, a4, 10
    or a2, a1, a2
    andi a2, a2, 1
    li a1, 2046
    bltu a5, a1, .Lsysi_double_1_38
    bltz a5, .Lsysi_double_1_36
    lui a5, 0x7ff00
    or a1, t0, a5
    j .Lsysi_double_1_5
.Lsysi_double_1_26:
    beqz a5, .Lsysi_double_1_43
    li s1, 1
    j .Lsysi_double_1_13
.Lsysi_double_1_28:
    li a3, 64
    bltu a1, a3, .Lsysi_double_1_31
    or a2, s0, a2
    snez a2, a2
    srai a3, a2, 31
    bltz a4, .Lsysi_double_1_15
.Lsysi_double_1_30:
    lw a4, 4(sp)
    add a4, a4, a2
    sltu a2, a4, a2
    lw a1, 8(sp)
    add a3, a1, a3
    add a3, a3, a2
    j .Lsysi_double_1_16
.Lsysi_double_1_31:
    sw a0, 0(sp)
    slli a3, a2, 1
    not a0, a1
    sll a3, a3, a0
    srl a0, a2, a1
    srl t1, s0, a1
    or t1, t1, a3
    slli a3, a1, 26
    srai t2, a3, 31
    and a3, a0, t2
    xor a3, a0, a3
    xor a0, a0, t1
    and a0, a0, t2
    xor t1, t1, a0
    srli a0, t1, 1
    not t2, a1
    srl a0, a0, t2
    sll t2, t1, a1
    sll s1, a3, a1
    or s1, s1, a0
    slli a1, a1, 26
    srai a1, a1, 31
    and a0, t2, a1
    xor a0, t2, a0
    xor t2, t2, s1
    and t2, t2, a1
    xor s1, s1, t2
    xor a0, a0, s0
    xor s1, s1, a2
    or a0, a0, s1
    snez a0, a0
    or a2, t1, a0
    lw a0, 0(sp)
    bltz a4, .Lsysi_double_1_15
    j .Lsysi_double_1_30
.Lsysi_double_1_34:
    srli a2, a4, 24
    slli a4, a4, 8
    slli a3, a3, 8
    or a3, a3, a2
    addi a5, a5, -8
    srli a2, a3, 23
    beqz a2, .Lsysi_double_1_34
    j .Lsysi_double_1_20
.Lsysi_double_1_36:
    neg a2, a5
    li a1, 32
    bgeu a2, a1, .Lsysi_double_1_39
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
.Lsysi_double_1_38:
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
    j .Lsysi_double_1_5
.Lsysi_double_1_39:
    li a5, 64
    bltu a2, a5, .Lsysi_double_1_41
    or a4, a4, a3
    snez a4, a4
    srai a3, a4, 31
    li a5, 0
    li a2, 0
    j .Lsysi_double_1_38
.Lsysi_double_1_41:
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
    j .Lsysi_double_1_38
.Lsysi_double_1_42:
    li a0, 0
    li a1, 0
    j .Lsysi_double_1_5
.Lsysi_double_1_43:
    bltz a4, .Lsysi_double_1_45
    add a1, a1, t1
    sltu a5, a1, t1
    add t2, t2, a3
    add t2, t2, a5
    or a0, a0, a1
    or a1, t0, t2
    j .Lsysi_double_1_5
.Lsysi_double_1_45:
    xor a5, a1, t1
    xor a4, t2, a3
    or a5, a5, a4
    bnez a5, .Lsysi_double_1_47
    li a0, 0
    li a1, 0
    j .Lsysi_double_1_5
.Lsysi_double_1_47:
    sltu a5, a1, t1
    sub t2, t2, a3
    sub a1, a1, t1
    sub t2, t2, a5
    or a0, a0, a1
    or a1, t0, t2
    j .Lsysi_double_1_5
sysp_end sysi_fsub_d

sysp_function sysi_fmul_d
    addi sp, sp, -12
    sw s0, 8(sp)
    sw s1, 4(sp)
    xor a5, a1, a3
    lui a4, 0x80000
    and a5, a5, a4
    lui a4, 0x80000
    addi a4, a4, -1
    and a1, a1, a4
    and t1, a3, a4
    srli a4, a1, 20
    addi a3, a4, -1
    li t0, 2046
    bltu a3, t0, .Lsysi_double_2_5
    mv t2, a2
    mv a2, a0
    mv s1, a5
    mv a5, a4
    mv a4, a1
    addi a3, a2, -1
    sltiu a0, a3, -1
    addi t0, a4, -1
    add t0, t0, a0
    lui a0, 0x7ff00
    addi a0, a0, -1
    sltiu a3, a3, -1
    sltu a1, a0, t0
    sltu t0, t0, a0
    or t0, t0, a3
    bltu a1, t0, .Lsysi_double_2_6
.Lsysi_double_2_3:
    sltu a5, a2, t2
    sltu a3, t1, a4
    sltu a0, a4, t1
    or a0, a0, a5
    sltu a3, a3, a0
    neg a3, a3
    xor a5, t2, a2
    and a5, a5, a3
    xor a5, a2, a5
    xor a0, t1, a4
    and a0, a0, a3
    xor a3, a4, a0
    lui a0, 0x7ff00
    bgeu a3, a0, .Lsysi_double_2_23
    li a0, 0
    j .Lsysi_double_2_38
.Lsysi_double_2_5:
    mv t2, a2
    mv a2, a0
    mv s1, a5
    mv a5, a4
    mv a4, a1
.Lsysi_double_2_6:
    srli a3, t1, 20
    addi a0, a3, -1
    li t0, 2046
    bltu a0, t0, .Lsysi_double_2_8
    addi a0, t2, -1
    sltiu t0, a0, -1
    addi a1, t1, -1
    add a1, a1, t0
    lui t0, 0x7ff00
    addi t0, t0, -1
    sltiu a0, a0, -1
    sltu s0, t0, a1
    sltu a1, a1, t0
    or a1, a1, a0
    bgeu s0, a1, .Lsysi_double_2_3
.Lsysi_double_2_8:
    srli a0, a2, 20
    slli t0, a2, 12
    slli a4, a4, 12
    or a4, a4, a0
    slli a0, a4, 30
    srli a2, a4, 2
    srli t0, t0, 2
    or a0, t0, a0
    beqz a5, .Lsysi_double_2_28
    lui a4, 0x40000
    or a2, a2, a4
.Lsysi_double_2_10:
    srli a4, t2, 20
    slli t2, t2, 12
    slli t1, t1, 12
    or t1, t1, a4
    slli a4, t1, 30
    srli t1, t1, 2
    srli t2, t2, 2
    or a4, t2, a4
    beqz a3, .Lsysi_double_2_31
    lui t0, 0x40000
    or t1, t1, t0
.Lsysi_double_2_12:
    slli t0, t1, 22
    srli t1, t1, 10
    srli a4, a4, 10
    or t2, a4, t0
    or a4, t2, t1
    beqz a4, .Lsysi_double_2_34
    li t0, 0
    li a4, 0
    li a1, 0
    li s0, 0
    sw s1, 0(sp)
.Lsysi_double_2_14:
    andi s1, t2, 1
    beqz s1, .Lsysi_double_2_16
    add t0, t0, a0
    sltu s1, t0, a0
    add a4, a4, a2
    add a4, a4, s1
.Lsysi_double_2_16:
    slli s1, s0, 31
    srli s0, s0, 1
    srli a1, a1, 1
    or a1, a1, s1
    slli s1, t0, 31
    or a1, a1, zero
    or s0, s0, s1
    slli s1, a4, 31
    srli a4, a4, 1
    srli t0, t0, 1
    or t0, t0, s1
    slli s1, t1, 31
    srli t1, t1, 1
    srli t2, t2, 1
    or t2, t2, s1
    or s1, t2, t1
    bnez s1, .Lsysi_double_2_14
    lw s1, 0(sp)
.Lsysi_double_2_18:
    or a1, a1, s0
    snez a1, a1
    or t0, t0, a1
    add a5, a5, a3
    srli a3, a4, 28
    addi a5, a5, -1023
    li a2, 4
    bgeu a3, a2, .Lsysi_double_2_20
    srli a3, t0, 31
    slli t0, t0, 1
    slli a4, a4, 1
    or a4, a4, a3
    addi a5, a5, -1
.Lsysi_double_2_20:
    slli a3, a4, 22
    srli a2, t0, 10
    or a3, a2, a3
    andi a3, a3, 1
    li a2, 2046
    bltu a5, a2, .Lsysi_double_2_37
    bltz a5, .Lsysi_double_2_35
    lui a5, 0x7ff00
    or s1, s1, a5
    li a0, 0
    j .Lsysi_double_2_38
.Lsysi_double_2_23:
    lui a0, 0x7ff00
    snez a5, a5
    sltu t0, a3, a0
    sltu a0, a0, a3
    or a0, a0, a5
    bgeu t0, a0, .Lsysi_double_2_25
    li a0, 0
    lui s1, 0x7ff80
    j .Lsysi_double_2_38
.Lsysi_double_2_25:
    sltu a5, a2, t2
    sltu a3, t1, a4
    sltu a0, a4, t1
    or a0, a0, a5
    sltu a3, a3, a0
    neg a5, a3
    xor a2, a2, t2
    and a2, a2, a5
    xor t2, t2, a2
    xor a4, a4, t1
    and a4, a4, a5
    xor t1, t1, a4
    or t2, t2, t1
    beqz t2, .Lsysi_double_2_27
    lui a5, 0x7ff00
    or s1, s1, a5
    li a0, 0
    j .Lsysi_double_2_38
.Lsysi_double_2_27:
    li a0, 0
    lui s1, 0x7ff80
    j .Lsysi_double_2_38
.Lsysi_double_2_28:
    li a4, 4
    li a5, 1
.Lsysi_double_2_29:
    srli t0, a0, 31
    slli a0, a0, 1
    slli a2, a2, 1
    or a2, a2, t0
    addi a5, a5, -1
    srli t0, a2, 28
    blt t0, a4, .Lsysi_double_2_29
    j .Lsysi_double_2_10
.Lsysi_double_2_31:
    li t0, 4
    li a3, 1
.Lsysi_double_2_32:
    srli t2, a4, 31
    slli a4, a4, 1
    slli t1, t1, 1
    or t1, t1, t2
    addi a3, a3, -1
    srli t2, t1, 28
    blt t2, t0, .Lsysi_double_2_32
    j .Lsysi_double_2_12
.Lsysi_double_2_34:
    li t0, 0
    li a4, 0
    li a1, 0
    li s0, 0
    j .Lsysi_double_2_18
.Lsysi_double_2_35:
    neg a3, a5
    li a2, 32
    bgeu a3, a2, .Lsysi_double_2_39
    neg a5, a5
    not a3, a3
    slli a2, a4, 1
    sll a2, a2, a3
    srl a0, t0, a5
    or a2, a2, a0
    slli t0, t0, 1
    sll t0, t0, a3
    snez t0, t0
    or a3, a2, t0
    srl a4, a4, a5
    or t0, zero, a3
    srli a3, a2, 10
    andi a3, a3, 1
    li a5, 0
.Lsysi_double_2_37:
    addi a3, a3, 511
    add t0, t0, a3
    sltu a3, t0, a3
    add a4, a4, a3
    slli a3, a4, 22
    srli t0, t0, 10
    or t0, t0, a3
    slli a5, a5, 20
    or s1, s1, a5
    srli a4, a4, 10
    add s1, s1, a4
    or a0, zero, t0
.Lsysi_double_2_38:
    mv a1, s1
    lw s0, 8(sp)
    lw s1, 4(sp)
    addi sp, sp, 12
    ret
.Lsysi_double_2_39:
    li a5, 64
    bltu a3, a5, .Lsysi_double_2_41
    or t0, t0, a4
    snez t0, t0
    srai a4, t0, 31
    li a5, 0
    li a3, 0
    j .Lsysi_double_2_37
.Lsysi_double_2_41:
    slli a5, a4, 1
    not a2, a3
    sll a5, a5, a2
    srl a2, a4, a3
    srl a0, t0, a3
    or a0, a0, a5
    slli a5, a3, 26
    srai a5, a5, 31
    and t1, a2, a5
    xor t1, a2, t1
    xor a2, a2, a0
    and a2, a2, a5
    xor a0, a0, a2
    srli a5, a0, 1
    not a2, a3
    srl a5, a5, a2
    sll a2, a0, a3
    sll t2, t1, a3
    or t2, t2, a5
    slli a3, a3, 26
    srai a3, a3, 31
    and a5, a2, a3
    xor a5, a2, a5
    xor a2, a2, t2
    and a2, a2, a3
    xor t2, t2, a2
    xor a5, a5, t0
    xor t2, t2, a4
    or a5, a5, t2
    snez a5, a5
    or t0, a0, a5
    slli a5, t1, 22
    srli a0, a0, 10
    or a3, a0, a5
    andi a3, a3, 1
    li a5, 0
    mv a4, t1
    j .Lsysi_double_2_37
sysp_end sysi_fmul_d

sysp_function sysi_fdiv_d
    addi sp, sp, -16
    sw s0, 12(sp)
    sw s1, 8(sp)
    xor a5, a1, a3
    lui a4, 0x80000
    and a5, a5, a4
    lui a4, 0x80000
    addi a4, a4, -1
    and a1, a1, a4
    and t2, a3, a4
    srli a4, a1, 20
    addi a3, a4, -1
    li t0, 2046
    bltu a3, t0, .Lsysi_double_3_5
    mv a3, a0
    mv s0, a5
    mv a5, a4
    mv a4, a1
    mv a1, a2
    addi a2, a3, -1
    sltiu a0, a2, -1
    addi t0, a4, -1
    add t0, t0, a0
    lui a0, 0x7ff00
    addi a0, a0, -1
    sltiu a2, a2, -1
    sltu t1, a0, t0
    sltu t0, t0, a0
    or t0, t0, a2
    bltu t1, t0, .Lsysi_double_3_6
.Lsysi_double_3_3:
    xor a5, a3, a1
    xor a2, a4, t2
    or a5, a5, a2
    bnez a5, .Lsysi_double_3_35
    li a0, 0
    lui s0, 0x7ff80
    j .Lsysi_double_3_50
.Lsysi_double_3_5:
    mv a3, a0
    mv s0, a5
    mv a5, a4
    mv a4, a1
    mv a1, a2
.Lsysi_double_3_6:
    srli a0, t2, 20
    addi a2, a0, -1
    li t0, 2046
    bltu a2, t0, .Lsysi_double_3_8
    addi a2, a1, -1
    sltiu t0, a2, -1
    addi t1, t2, -1
    add t1, t1, t0
    lui t0, 0x7ff00
    addi t0, t0, -1
    sltiu a2, a2, -1
    sltu s1, t0, t1
    sltu t1, t1, t0
    or t1, t1, a2
    bgeu s1, t1, .Lsysi_double_3_3
.Lsysi_double_3_8:
    srli a2, a3, 20
    slli a3, a3, 12
    slli a4, a4, 12
    or a4, a4, a2
    slli a2, a4, 30
    srli t1, a4, 2
    srli a4, a3, 2
    or a4, a4, a2
    beqz a5, .Lsysi_double_3_40
    lui a3, 0x40000
    or t1, t1, a3
.Lsysi_double_3_10:
    slli a3, t1, 31
    srli t1, t1, 1
    srli a4, a4, 1
    or t0, a4, a3
    srli a4, a1, 20
    slli a1, a1, 12
    slli t2, t2, 12
    or a4, t2, a4
    slli a3, a4, 30
    srli a4, a4, 2
    srli a1, a1, 2
    or a3, a1, a3
    beqz a0, .Lsysi_double_3_43
    lui a2, 0x40000
    or a4, a4, a2
.Lsysi_double_3_12:
    slli a2, a4, 31
    srli a4, a4, 1
    srli a3, a3, 1
    or a3, a3, a2
    li t2, 0
    li a1, 0
    li a2, 56
    sw s0, 0(sp)
    sw a0, 4(sp)
.Lsysi_double_3_13:
    srli a0, t2, 31
    slli t2, t2, 1
    slli a1, a1, 1
    or a1, a1, a0
    sltu a0, t0, a3
    sltu s0, a4, t1
    sltu s1, t1, a4
    or s1, s1, a0
    bltu s0, s1, .Lsysi_double_3_15
    sltu a0, t0, a3
    sub t1, t1, a4
    sub t0, t0, a3
    sub t1, t1, a0
    ori t2, t2, 1
.Lsysi_double_3_15:
    srli a0, t0, 31
    slli t0, t0, 1
    slli t1, t1, 1
    or a0, t1, a0
    srli t1, t2, 31
    slli t2, t2, 1
    slli a1, a1, 1
    or a1, a1, t1
    sltu t1, t0, a3
    sltu s0, a4, a0
    sltu s1, a0, a4
    or s1, s1, t1
    bltu s0, s1, .Lsysi_double_3_17
    sltu t1, t0, a3
    sub a0, a0, a4
    sub t0, t0, a3
    sub a0, a0, t1
    ori t2, t2, 1
.Lsysi_double_3_17:
    srli t1, t0, 31
    slli t0, t0, 1
    slli a0, a0, 1
    or a0, a0, t1
    srli t1, t2, 31
    slli t2, t2, 1
    slli a1, a1, 1
    or a1, a1, t1
    sltu t1, t0, a3
    sltu s0, a4, a0
    sltu s1, a0, a4
    or s1, s1, t1
    bltu s0, s1, .Lsysi_double_3_19
    sltu t1, t0, a3
    sub a0, a0, a4
    sub t0, t0, a3
    sub a0, a0, t1
    ori t2, t2, 1
.Lsysi_double_3_19:
    srli t1, t0, 31
    slli t0, t0, 1
    slli a0, a0, 1
    or a0, a0, t1
    srli t1, t2, 31
    slli t2, t2, 1
    slli a1, a1, 1
    or a1, a1, t1
    sltu t1, t0, a3
    sltu s0, a4, a0
    sltu s1, a0, a4
    or s1, s1, t1
    bltu s0, s1, .Lsysi_double_3_21
    sltu t1, t0, a3
    sub a0, a0, a4
    sub t0, t0, a3
    sub a0, a0, t1
    ori t2, t2, 1
.Lsysi_double_3_21:
    srli t1, t0, 31
    slli t0, t0, 1
    slli a0, a0, 1
    or a0, a0, t1
    srli t1, t2, 31
    slli t2, t2, 1
    slli a1, a1, 1
    or a1, a1, t1
    sltu t1, t0, a3
    sltu s0, a4, a0
    sltu s1, a0, a4
    or s1, s1, t1
    bltu s0, s1, .Lsysi_double_3_23
    sltu t1, t0, a3
    sub a0, a0, a4
    sub t0, t0, a3
    sub a0, a0, t1
    ori t2, t2, 1
.Lsysi_double_3_23:
    srli t1, t0, 31
    slli t0, t0, 1
    slli a0, a0, 1
    or a0, a0, t1
    srli t1, t2, 31
    slli t2, t2, 1
    slli a1, a1, 1
    or a1, a1, t1
    sltu t1, t0, a3
    sltu s0, a4, a0
    sltu s1, a0, a4
    or s1, s1, t1
    bltu s0, s1, .Lsysi_double_3_25
    sltu t1, t0, a3
    sub a0, a0, a4
    sub t0, t0, a3
    sub a0, a0, t1
    ori t2, t2, 1
.Lsysi_double_3_25:
    srli t1, t0, 31
    slli t0, t0, 1
    slli a0, a0, 1
    or a0, a0, t1
    srli t1, t2, 31
    slli t2, t2, 1
    slli a1, a1, 1
    or a1, a1, t1
    sltu t1, t0, a3
    sltu s0, a4, a0
    sltu s1, a0, a4
    or s1, s1, t1
    bltu s0, s1, .Lsysi_double_3_27
    sltu t1, t0, a3
    sub a0, a0, a4
    sub t0, t0, a3
    sub a0, a0, t1
    ori t2, t2, 1
.Lsysi_double_3_27:
    srli t1, t0, 31
    slli t0, t0, 1
    slli a0, a0, 1
    or a0, a0, t1
    srli t1, t2, 31
    slli t2, t2, 1
    slli a1, a1, 1
    or a1, a1, t1
    sltu t1, t0, a3
    sltu s0, a4, a0
    sltu s1, a0, a4
    or s1, s1, t1
    bltu s0, s1, .Lsysi_double_3_29
    sltu t1, t0, a3
    sub a0, a0, a4
    sub t0, t0, a3
    sub a0, a0, t1
    ori t2, t2, 1
.Lsysi_double_3_29:
    srli t1, t0, 31
    slli t0, t0, 1
    slli a0, a0, 1
    or t1, a0, t1
    addi a2, a2, -8
    bnez a2, .Lsysi_double_3_13
    srli a4, t2, 25
    slli a2, t2, 7
    slli a3, a1, 7
    or a3, a3, a4
    or t0, t0, t1
    snez t0, t0
    or a4, a2, t0
    addi a5, a5, 1023
    lw a2, 4(sp)
    sub a5, a5, a2
    srli a2, a3, 28
    addi a5, a5, -1
    li a0, 4
    bgeu a2, a0, .Lsysi_double_3_46
    srli a2, a4, 31
    slli a4, a4, 1
    slli a3, a3, 1
    or a3, a3, a2
    addi a5, a5, -1
    slli a2, a1, 8
    srli a0, t2, 24
    or a2, a0, a2
    slli a1, a1, 30
    srli t2, t2, 2
    or a1, t2, a1
    andi a1, a1, 1
.Lsysi_double_3_32:
    li a0, 2046
    bltu a5, a0, .Lsysi_double_3_49
    bltz a5, .Lsysi_double_3_47
    lui a5, 0x7ff00
    lw s0, 0(sp)
    or s0, s0, a5
    li a0, 0
    j .Lsysi_double_3_50
.Lsysi_double_3_35:
    sltu a5, a3, a1
    sltu a2, t2, a4
    sltu a0, a4, t2
    or a0, a0, a5
    sltu a2, a2, a0
    neg a5, a2
    xor a2, a1, a3
    and a2, a2, a5
    xor a2, a3, a2
    xor a0, t2, a4
    and a0, a0, a5
    xor a5, a4, a0
    lui a0, 0x7ff00
    snez a2, a2
    sltu t0, a5, a0
    sltu a0, a0, a5
    or a0, a0, a2
    bgeu t0, a0, .Lsysi_double_3_37
    li a0, 0
    lui s0, 0x7ff80
    j .Lsysi_double_3_50
.Lsysi_double_3_37:
    sltu a3, a3, a1
    sltu a5, t2, a4
    sltu a4, a4, t2
    or a4, a4, a3
    bgeu a5, a4, .Lsysi_double_3_39
    li a0, 0
    j .Lsysi_double_3_50
.Lsysi_double_3_39:
    lui a5, 0x7ff00
    or s0, s0, a5
    li a0, 0
    j .Lsysi_double_3_50
.Lsysi_double_3_40:
    li a3, 4
    li a5, 1
.Lsysi_double_3_41:
    srli a2, a4, 31
    slli a4, a4, 1
    slli t1, t1, 1
    or t1, t1, a2
    addi a5, a5, -1
    srli a2, t1, 28
    blt a2, a3, .Lsysi_double_3_41
    j .Lsysi_double_3_10
.Lsysi_double_3_43:
    li a2, 4
    li a0, 1
.Lsysi_double_3_44:
    srli t2, a3, 31
    slli a3, a3, 1
    slli a4, a4, 1
    or a4, a4, t2
    addi a0, a0, -1
    srli t2, a4, 28
    blt t2, a2, .Lsysi_double_3_44
    j .Lsysi_double_3_12
.Lsysi_double_3_46:
    slli a2, a1, 7
    srli a0, t2, 25
    or a2, a0, a2
    slli a1, a1, 29
    srli t2, t2, 3
    or a1, t2, a1
    andi a1, a1, 1
    j .Lsysi_double_3_32
.Lsysi_double_3_47:
    neg a1, a5
    li a0, 32
    bgeu a1, a0, .Lsysi_double_3_51
    neg a5, a5
    not a1, a1
    slli a3, a2, 1
    sll a3, a3, a1
    srl a0, a4, a5
    or a0, a3, a0
    slli a4, a4, 1
    srli a4, a4, 1
    slli a4, a4, 1
    sll a4, a4, a1
    snez a4, a4
    or a4, a0, a4
    srl a3, a2, a5
    or a4, zero, a4
    srli a1, a0, 10
    andi a1, a1, 1
    li a5, 0
.Lsysi_double_3_49:
    addi a1, a1, 511
    add a4, a4, a1
    sltu a2, a4, a1
    add a3, a3, a2
    slli a2, a3, 22
    srli a4, a4, 10
    or a4, a4, a2
    slli a5, a5, 20
    lw a2, 0(sp)
    or a2, a2, a5
    srli a3, a3, 10
    add s0, a2, a3
    or a0, zero, a4
.Lsysi_double_3_50:
    mv a1, s0
    lw s0, 12(sp)
    lw s1, 8(sp)
    addi sp, sp, 16
    ret
.Lsysi_double_3_51:
    li a5, 64
    bltu a1, a5, .Lsysi_double_3_53
    or a4, a4, a3
    snez a4, a4
    srai a3, a4, 31
    li a5, 0
    li a1, 0
    j .Lsysi_double_3_49
.Lsysi_double_3_53:
    slli a5, a3, 1
    not a2, a1
    sll a5, a5, a2
    srl a2, a3, a1
    srl a0, a4, a1
    or a0, a0, a5
    slli a5, a1, 26
    srai a5, a5, 31
    and t0, a2, a5
    xor t0, a2, t0
    xor a2, a2, a0
    and a2, a2, a5
    xor a0, a0, a2
    srli a5, a0, 1
    not a2, a1
    srl a5, a5, a2
    sll a2, a0, a1
    sll t1, t0, a1
    or t1, t1, a5
    slli a1, a1, 26
    srai a1, a1, 31
    and a5, a2, a1
    xor a5, a2, a5
    xor a2, a2, t1
    and a2, a2, a1
    xor t1, t1, a2
    xor a5, a5, a4
    xor t1, t1, a3
    or a5, a5, t1
    snez a5, a5
    or a4, a0, a5
    slli a5, t0, 22
    srli a0, a0, 10
    or a1, a0, a5
    andi a1, a1, 1
    li a5, 0
    mv a3, t0
    j .Lsysi_double_3_49
sysp_end sysi_fdiv_d

sysp_function sysi_fsqrt_d
    addi a5, a0, -1
    sltiu a4, a5, -1
    addi a3, a1, -1
    add a3, a3, a4
    lui a4, 0x7ff00
    addi a4, a4, -1
    sltiu a5, a5, -1
    sltu a2, a4, a3
    sltu a3, a3, a4
    or a3, a3, a5
    bltu a2, a3, .Lsysi_double_4_4
    slli a5, a1, 1
    srli a5, a5, 1
    or a5, a0, a5
    beqz a5, .Lsysi_double_4_23
    lui a5, 0x7ff00
    xor a5, a1, a5
    or a5, a0, a5
    beqz a5, .Lsysi_double_4_23
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_4_4:
    srli a3, a1, 20
    srli a5, a0, 20
    slli a0, a0, 12
    slli a1, a1, 12
    or a4, a1, a5
    slli a5, a4, 30
    srli a4, a4, 2
    srli a0, a0, 2
    or a5, a0, a5
    beqz a3, .Lsysi_double_4_16
    lui a2, 0x40000
    or a4, a4, a2
.Lsysi_double_4_6:
    slli a2, a4, 24
    srli a4, a4, 8
    srli a5, a5, 8
    or a5, a5, a2
    andi a2, a3, 1
    bnez a2, .Lsysi_double_4_8
    srli a2, a5, 31
    slli a5, a5, 1
    slli a4, a4, 1
    or a4, a4, a2
.Lsysi_double_4_8:
    addi sp, sp, -12
    sw s0, 8(sp)
    sw s1, 4(sp)
    li a2, 0
    li a1, 0
    li a0, 0
    lui t0, 0x400
    sw a3, 0(sp)
.Lsysi_double_4_10:
    or t1, a2, a0
    or a3, a1, t0
    sltu t2, a5, t1
    sltu s0, a3, a4
    sltu s1, a4, a3
    or s1, s1, t2
    bltu s0, s1, .Lsysi_double_4_12
    sltu a2, a5, t1
    sub a4, a4, a3
    sub a5, a5, t1
    sub a4, a4, a2
    add a2, t1, a0
    sltu a1, a2, a0
    add a3, a3, t0
    add a1, a3, a1
.Lsysi_double_4_12:
    srli a3, a5, 31
    slli a5, a5, 1
    slli a4, a4, 1
    or a4, a4, a3
    slli a3, t0, 31
    srli t0, t0, 1
    srli a0, a0, 1
    or a0, a0, a3
    or a3, a0, t0
    bnez a3, .Lsysi_double_4_10
    lw a3, 0(sp)
    addi a3, a3, 1023
    srli a0, a3, 1
    srli a3, a2, 25
    slli t0, a2, 7
    slli t1, a1, 7
    or a3, t1, a3
    or a5, a5, a4
    snez a5, a5
    or a5, t0, a5
    addi a4, a0, -1
    slli a1, a1, 29
    srli a2, a2, 3
    or a2, a2, a1
    andi a2, a2, 1
    li a1, 2046
    bltu a4, a1, .Lsysi_double_4_21
    addi a0, a0, -1
    bltz a0, .Lsysi_double_4_19
    li a0, 0
    lui a1, 0x7ff00
    j .Lsysi_double_4_22
.Lsysi_double_4_16:
    li a2, 4
    li a3, 1
.Lsysi_double_4_17:
    srli a1, a5, 31
    slli a5, a5, 1
    slli a4, a4, 1
    or a4, a4, a1
    addi a3, a3, -1
    srli a1, a4, 28
    blt a1, a2, .Lsysi_double_4_17
    j .Lsysi_double_4_6
.Lsysi_double_4_19:
    neg a2, a4
    li a1, 32
    bgeu a2, a1, .Lsysi_double_4_24
    neg a4, a4
    not a2, a2
    slli a1, a3, 1
    sll a1, a1, a2
    srl a0, a5, a4
    or a1, a1, a0
    slli a5, a5, 1
    sll a5, a5, a2
    snez a5, a5
    or a5, a1, a5
    srl a3, a3, a4
    or a5, zero, a5
    srli a2, a1, 10
    andi a2, a2, 1
    li a4, 0
.Lsysi_double_4_21:
    addi a2, a2, 511
    add a5, a5, a2
    sltu a2, a5, a2
    add a3, a3, a2
    slli a2, a3, 22
    srli a5, a5, 10
    or a5, a5, a2
    slli a4, a4, 20
    srli a3, a3, 10
    add a1, a4, a3
    or a0, zero, a5
.Lsysi_double_4_22:
    lw s0, 8(sp)
    lw s1, 4(sp)
    addi sp, sp, 12
.Lsysi_double_4_23:
    ret
.Lsysi_double_4_24:
    li a4, 64
    bltu a2, a4, .Lsysi_double_4_26
    or a5, a5, a3
    snez a5, a5
    srai a3, a5, 31
    li a4, 0
    li a2, 0
    j .Lsysi_double_4_21
.Lsysi_double_4_26:
    slli a4, a3, 1
    not a1, a2
    sll a4, a4, a1
    srl a1, a3, a2
    srl a0, a5, a2
    or a0, a0, a4
    slli a4, a2, 26
    srai a4, a4, 31
    and t0, a1, a4
    xor t0, a1, t0
    xor a1, a1, a0
    and a1, a1, a4
    xor a0, a0, a1
    srli a4, a0, 1
    not a1, a2
    srl a4, a4, a1
    sll a1, a0, a2
    sll t1, t0, a2
    or t1, t1, a4
    slli a2, a2, 26
    srai a2, a2, 31
    and a4, a1, a2
    xor a4, a1, a4
    xor a1, a1, t1
    and a1, a1, a2
    xor t1, t1, a1
    xor a4, a4, a5
    xor t1, t1, a3
    or a4, a4, t1
    snez a4, a4
    or a5, a0, a4
    slli a4, t0, 22
    srli a0, a0, 10
    or a2, a0, a4
    andi a2, a2, 1
    li a4, 0
    mv a3, t0
    j .Lsysi_double_4_21
sysp_end sysi_fsqrt_d

sysp_function sysi_fmadd_d
    addi sp, sp, -60
    sw s0, 56(sp)
    sw s1, 52(sp)
    mv t0, a0
    mv a0, a4
    slli t1, a5, 1
    srli s0, t1, 1
    lui t1, 0x7ff00
    snez t2, a0
    sltu a4, s0, t1
    sltu t1, t1, s0
    or t1, t1, t2
    bgeu a4, t1, .Lsysi_double_5_3
    li a0, 0
    lui a5, 0x7ff80
.Lsysi_double_5_2:
    mv a1, a5
    lw s0, 56(sp)
    lw s1, 52(sp)
    addi sp, sp, 60
    ret
.Lsysi_double_5_3:
    xor s1, a1, a3
    lui t1, 0x80000
    and s1, s1, t1
    sw s1, 8(sp)
    lui t2, 0x80000
    addi t2, t2, -1
    and a4, a1, t2
    and t2, a3, t2
    and a3, a5, t1
    sw a3, 12(sp)
    srli t1, a4, 20
    addi a3, t1, -1
    li a1, 2046
    bltu a3, a1, .Lsysi_double_5_6
    sw t1, 16(sp)
    addi a3, t0, -1
    sltiu t1, a3, -1
    addi a1, a4, -1
    add a1, a1, t1
    lui t1, 0x7ff00
    addi t1, t1, -1
    sltiu a3, a3, -1
    sltu s1, t1, a1
    sltu a1, a1, t1
    or a1, a1, a3
    bgeu s1, a1, .Lsysi_double_5_34
    lw t1, 16(sp)
    lw s1, 8(sp)
.Lsysi_double_5_6:
    srli a3, t2, 20
    sw a3, 20(sp)
    addi a3, a3, -1
    li a1, 2046
    bltu a3, a1, .Lsysi_double_5_9
    sw t1, 16(sp)
    addi a3, a2, -1
    sltiu t1, a3, -1
    addi a1, t2, -1
    add a1, a1, t1
    lui t1, 0x7ff00
    addi t1, t1, -1
    sltiu a3, a3, -1
    sltu s1, t1, a1
    sltu a1, a1, t1
    or a1, a1, a3
    bgeu s1, a1, .Lsysi_double_5_34
    lw t1, 16(sp)
    lw s1, 8(sp)
.Lsysi_double_5_9:
    lui a3, 0x7ff00
    xor a3, s0, a3
    or a3, a0, a3
    beqz a3, .Lsysi_double_5_2
    srli a5, t0, 20
    slli t0, t0, 12
    slli a4, a4, 12
    or a5, a4, a5
    slli a3, a5, 30
    srli a5, a5, 2
    srli t0, t0, 2
    or a3, t0, a3
    beqz t1, .Lsysi_double_5_48
    lui a1, 0x40000
    or a5, a5, a1
.Lsysi_double_5_12:
    srli a1, a2, 20
    slli a2, a2, 12
    slli t2, t2, 12
    or t2, t2, a1
    slli a1, t2, 30
    srli t2, t2, 2
    srli a2, a2, 2
    or a2, a2, a1
    lw a1, 20(sp)
    beqz a1, .Lsysi_double_5_51
    lui t0, 0x40000
    or t2, t2, t0
.Lsysi_double_5_14:
    slli t0, t2, 22
    srli t2, t2, 10
    srli a4, a2, 10
    or a4, a4, t0
    or a2, a4, t2
    beqz a2, .Lsysi_double_5_54
    mv t0, a0
    sw s0, 4(sp)
    slli a2, a5, 31
    srli a0, a5, 1
    srli a3, a3, 1
    or s0, a3, a2
    li a3, 0
    li a5, 0
    li a2, 0
    mv s1, t0
    li t0, 0
    sw s1, 0(sp)
.Lsysi_double_5_17:
    andi s1, a4, 1
    beqz s1, .Lsysi_double_5_19
    add a3, a3, s0
    sltu s1, a3, s0
    add a5, a5, a0
    add a5, a5, s1
.Lsysi_double_5_19:
    slli s1, t0, 31
    srli t0, t0, 1
    srli a2, a2, 1
    or a2, a2, s1
    slli s1, a3, 31
    or a2, a2, zero
    or t0, t0, s1
    slli s1, a5, 31
    srli a5, a5, 1
    srli a3, a3, 1
    or a3, a3, s1
    slli s1, t2, 31
    srli t2, t2, 1
    srli a4, a4, 1
    or a4, a4, s1
    or s1, a4, t2
    bnez s1, .Lsysi_double_5_17
    lw a0, 0(sp)
    lw s0, 4(sp)
    lw s1, 8(sp)
.Lsysi_double_5_21:
    add t1, t1, a1
    addi a1, t1, 1
    addi a1, a1, -1023
    or t1, a0, s0
    beqz t1, .Lsysi_double_5_69
    srli t1, s0, 20
    srli t2, a0, 20
    slli a4, a0, 12
    slli s0, s0, 12
    or s0, s0, t2
    slli t2, s0, 30
    sw t2, 16(sp)
    srli t2, s0, 2
    lw s0, 16(sp)
    srli a4, a4, 2
    or a4, a4, s0
    beqz t1, .Lsysi_double_5_55
    lui s0, 0x40000
    or t2, t2, s0
    slli s0, a0, 9
    srli s0, s0, 9
    slli s0, s0, 9
    slli a0, a0, 10
    srli a0, a0, 10
    slli a0, a0, 9
.Lsysi_double_5_24:
    sw a0, 4(sp)
    sw s0, 20(sp)
    slli s0, t2, 31
    srli a0, t2, 1
    srli a4, a4, 1
    or a4, a4, s0
    srli t2, t2, 1
    bge a1, t1, .Lsysi_double_5_58
    slli s0, a3, 1
    srli s0, s0, 1
    li t2, 0
    sw t2, 0(sp)
    lw t2, 12(sp)
    sw t2, 16(sp)
    mv t2, a4
    sw a0, 40(sp)
    mv a4, t1
    mv a0, a2
    li a2, 0
    sw a2, 28(sp)
    li a2, 0
    sw a2, 32(sp)
    mv a2, t2
    mv t2, a5
    mv t1, a3
.Lsysi_double_5_26:
    sw a2, 36(sp)
    sub a2, a4, a1
    li s1, 64
    bltu a2, s1, .Lsysi_double_5_62
    addi a2, a2, -64
    sltiu a1, a2, -64
    addi a1, a1, -1
    sltiu s1, a2, 32
    bgeu a1, s1, .Lsysi_double_5_59
    not a5, a2
    slli a3, t2, 1
    sll a3, a3, a5
    srl t1, t1, a2
    or a3, a3, t1
    slli s0, s0, 1
    sll s0, s0, a5
    snez s0, s0
    or a3, a3, s0
    srl a1, t2, a2
    or a5, zero, a3
.Lsysi_double_5_29:
    or a0, a0, t0
    snez a0, a0
    or a0, a5, a0
    li a3, 0
    li a5, 0
.Lsysi_double_5_30:
    xor a2, zero, zero
    lw t0, 8(sp)
    lw t1, 12(sp)
    xor t0, t0, t1
    or a2, a2, t0
    beqz a2, .Lsysi_double_5_68
    lw a2, 36(sp)
    sltu t0, a2, a3
    lw t1, 40(sp)
    sub t1, t1, a5
    sub a3, a2, a3
    sub a5, t1, t0
    lw a2, 28(sp)
    sltu t0, a2, a0
    lw t1, 32(sp)
    sltu t2, a1, t1
    sltu s0, t1, a1
    or s0, s0, t0
    sltu t2, t2, s0
    sltu t0, a3, t2
    sub a3, a3, t2
    sub a5, a5, t0
    sltu t0, a2, a0
    sub t1, t1, a1
    sub a2, a2, a0
    sub t0, t1, t0
    or a1, a3, a2
    or a0, a5, t0
    or a1, a1, a0
    beqz a1, .Lsysi_double_5_67
    lui a1, 0x80000
    and a1, a5, a1
    or a1, zero, a1
    beqz a1, .Lsysi_double_5_66
    snez a1, a3
    neg a5, a5
    neg a3, a3
    sub a5, a5, a1
    or a1, a2, t0
    snez a1, a1
    sltu a0, a3, a1
    sub a3, a3, a1
    sub a5, a5, a0
    snez a1, a2
    neg t0, t0
    neg a2, a2
    sub t0, t0, a1
    lui a1, 0x80000
    lw s1, 16(sp)
    xor s1, s1, a1
    sw s1, 8(sp)
    mv a1, a4
    lw a0, 0(sp)
    j .Lsysi_double_5_70
.Lsysi_double_5_34:
    sltu a3, t0, a2
    sltu t1, t2, a4
    sltu a1, a4, t2
    or a1, a1, a3
    sltu t1, t1, a1
    neg t1, t1
    xor a3, a2, t0
    and a3, a3, t1
    xor a3, t0, a3
    xor a1, t2, a4
    and a1, a1, t1
    xor t1, a4, a1
    lui a1, 0x7ff00
    bgeu t1, a1, .Lsysi_double_5_40
    li a3, 0
    lw t2, 8(sp)
    mv a2, t2
    li t0, 0
    li t1, 0
.Lsysi_double_5_36:
    xor a4, zero, zero
    lw a1, 12(sp)
    xor t2, t2, a1
    or a4, a4, t2
    beqz a4, .Lsysi_double_5_46
    xor t2, t0, a0
    xor a4, t1, s0
    or t2, t2, a4
    bnez t2, .Lsysi_double_5_46
    or a0, a0, s0
    beqz a0, .Lsysi_double_5_45
    li a0, 0
    lui a5, 0x7ff80
    j .Lsysi_double_5_2
.Lsysi_double_5_40:
    lui a1, 0x7ff00
    snez a3, a3
    sltu s1, t1, a1
    sltu a1, a1, t1
    or a1, a1, a3
    bgeu s1, a1, .Lsysi_double_5_42
    li a3, 0
    lui a2, 0x7ff80
    li t0, 0
    lui t1, 0x7ff80
    lw t2, 8(sp)
    j .Lsysi_double_5_36
.Lsysi_double_5_42:
    sltu a3, t0, a2
    sltu t1, t2, a4
    sltu a1, a4, t2
    or a1, a1, a3
    sltu t1, t1, a1
    neg a3, t1
    xor t0, t0, a2
    and t0, t0, a3
    xor a2, a2, t0
    xor a4, a4, t2
    and a4, a4, a3
    xor t2, t2, a4
    or a2, a2, t2
    beqz a2, .Lsysi_double_5_44
    lui a3, 0x7ff00
    lw t2, 8(sp)
    or a2, t2, a3
    li a3, 0
    li t0, 0
    lui t1, 0x7ff00
    j .Lsysi_double_5_36
.Lsysi_double_5_44:
    li a3, 0
    lui a2, 0x7ff80
    li t0, 0
    lui t1, 0x7ff80
    lw t2, 8(sp)
    j .Lsysi_double_5_36
.Lsysi_double_5_45:
    li a0, 0
    li a5, 0
    j .Lsysi_double_5_2
.Lsysi_double_5_46:
    or t0, t0, t1
    beqz t0, .Lsysi_double_5_2
    mv a0, a3
    mv a5, a2
    j .Lsysi_double_5_2
.Lsysi_double_5_48:
    li a1, 4
    li t1, 1
.Lsysi_double_5_49:
    srli t0, a3, 31
    slli a3, a3, 1
    slli a5, a5, 1
    or a5, a5, t0
    addi t1, t1, -1
    srli t0, a5, 28
    blt t0, a1, .Lsysi_double_5_49
    j .Lsysi_double_5_12
.Lsysi_double_5_51:
    li t0, 4
    li a1, 1
.Lsysi_double_5_52:
    srli a4, a2, 31
    slli a2, a2, 1
    slli t2, t2, 1
    or t2, t2, a4
    addi a1, a1, -1
    srli a4, t2, 28
    blt a4, t0, .Lsysi_double_5_52
    j .Lsysi_double_5_14
.Lsysi_double_5_54:
    li a3, 0
    li a5, 0
    li a2, 0
    li t0, 0
    j .Lsysi_double_5_21
.Lsysi_double_5_55:
    li a0, 4
    li t1, 1
.Lsysi_double_5_56:
    srli s0, a4, 31
    slli a4, a4, 1
    slli t2, t2, 1
    or t2, t2, s0
    addi t1, t1, -1
    srli s0, t2, 28
    blt s0, a0, .Lsysi_double_5_56
    slli a0, t2, 31
    srli s0, a4, 1
    or s0, s0, a0
    slli a0, s0, 1
    srli a0, a0, 1
    j .Lsysi_double_5_24
.Lsysi_double_5_58:
    sw t0, 32(sp)
    li t0, 0
    sw t0, 0(sp)
    mv t0, s1
    sw t0, 16(sp)
    mv s0, a3
    mv t0, a5
    mv a3, a4
    mv a4, a1
    mv a1, t1
    mv a5, a0
    li a0, 0
    mv t1, t0
    li t0, 0
    sw t1, 40(sp)
    sw a2, 28(sp)
    mv a2, s0
    lw t1, 20(sp)
    lw s0, 4(sp)
    j .Lsysi_double_5_26
.Lsysi_double_5_59:
    sltiu t1, a2, 64
    bltu a1, t1, .Lsysi_double_5_61
    or a5, a3, a5
    snez a5, a5
    srai a1, a5, 31
    j .Lsysi_double_5_29
.Lsysi_double_5_61:
    slli a1, a5, 1
    not t1, a2
    sll a1, a1, t1
    srl t1, a5, a2
    srl t2, a3, a2
    or t2, t2, a1
    slli a1, a2, 26
    srai s0, a1, 31
    and a1, t1, s0
    xor a1, t1, a1
    xor t1, t1, t2
    and t1, t1, s0
    xor t2, t2, t1
    srli t1, t2, 1
    not s0, a2
    srl t1, t1, s0
    sll s0, t2, a2
    sll s1, a1, a2
    or s1, s1, t1
    slli a2, a2, 26
    srai a2, a2, 31
    and t1, s0, a2
    xor t1, s0, t1
    xor s0, s0, s1
    and s0, s0, a2
    xor s1, s1, s0
    xor t1, t1, a3
    xor s1, s1, a5
    or t1, t1, s1
    snez t1, t1
    or a5, t2, t1
    j .Lsysi_double_5_29
.Lsysi_double_5_62:
    srli t1, a3, 31
    sw a3, 24(sp)
    slli a3, a3, 1
    slli t2, a5, 1
    or t2, t2, t1
    li t1, 63
    sub t1, t1, a2
    srli s0, a3, 1
    not s1, t1
    srl s0, s0, s1
    sll s1, a3, t1
    sll t2, t2, t1
    or t2, t2, s0
    slli t1, t1, 26
    srai t1, t1, 31
    and a3, s1, t1
    xor a3, s1, a3
    xor s1, s1, t2
    and s1, s1, t1
    xor t1, t2, s1
    li t2, 32
    bgeu a2, t2, .Lsysi_double_5_65
    sub a1, a4, a1
    not t2, a2
    slli s0, t0, 1
    sll s0, s0, t2
    srl s1, a0, a1
    or s0, s0, s1
    slli a0, a0, 1
    sll a0, a0, t2
    snez a0, a0
    or s0, s0, a0
    srl a1, t0, a1
    or a0, zero, s0
.Lsysi_double_5_64:
    or a0, a3, a0
    or a1, t1, a1
    slli a3, a5, 1
    not t0, a2
    sll a3, a3, t0
    srl t0, a5, a2
    lw a5, 24(sp)
    srl a5, a5, a2
    or a3, a5, a3
    slli a2, a2, 26
    srai a2, a2, 31
    and a5, t0, a2
    xor a5, t0, a5
    xor t0, t0, a3
    and t0, t0, a2
    xor a3, a3, t0
    j .Lsysi_double_5_30
.Lsysi_double_5_65:
    sw a4, 44(sp)
    slli a4, t0, 1
    not a1, a2
    sll a4, a4, a1
    srl t2, t0, a2
    srl a1, a0, a2
    or a4, a1, a4
    slli a1, a2, 26
    srai s0, a1, 31
    and a1, t2, s0
    xor a1, t2, a1
    xor t2, t2, a4
    and t2, t2, s0
    xor a4, a4, t2
    srli t2, a4, 1
    not s0, a2
    srl t2, t2, s0
    sll s0, a4, a2
    sll s1, a1, a2
    or s1, s1, t2
    sw a2, 48(sp)
    slli a2, a2, 26
    srai a2, a2, 31
    and t2, s0, a2
    xor t2, s0, t2
    xor s0, s0, s1
    and s0, s0, a2
    xor s1, s1, s0
    xor t2, t2, a0
    xor s1, s1, t0
    or t2, t2, s1
    snez t2, t2
    or a0, a4, t2
    lw a4, 44(sp)
    lw a2, 48(sp)
    j .Lsysi_double_5_64
.Lsysi_double_5_66:
    lw s1, 16(sp)
    sw s1, 8(sp)
    mv a1, a4
    lw a0, 0(sp)
    j .Lsysi_double_5_70
.Lsysi_double_5_67:
    li a0, 0
    li a5, 0
    j .Lsysi_double_5_2
.Lsysi_double_5_68:
    lw a2, 28(sp)
    add a2, a2, a0
    sltu t0, a2, a0
    lw t1, 32(sp)
    add t1, t1, a1
    add t0, t1, t0
    lw t1, 36(sp)
    add t1, t1, a3
    sltu a3, t1, a3
    lw t2, 40(sp)
    add t2, t2, a5
    add a5, t2, a3
    sltu a3, a2, a0
    sltu a0, a1, t0
    sltu a1, t0, a1
    or a1, a1, a3
    sltu a0, a0, a1
    add a3, t1, a0
    sltu a1, a3, a0
    add a5, a5, a1
    lw s1, 16(sp)
    sw s1, 8(sp)
    mv a1, a4
    lw a0, 0(sp)
    j .Lsysi_double_5_70
.Lsysi_double_5_69:
    li a0, 0
.Lsysi_double_5_70:
    srli t1, a5, 28
    li t2, 4
    bgeu t1, t2, .Lsysi_double_5_73
    li t1, 4
.Lsysi_double_5_72:
    srli t2, a3, 31
    slli a3, a3, 1
    slli a5, a5, 1
    or a5, a5, t2
    srli t2, t0, 31
    or a3, a3, t2
    srli t2, a2, 31
    slli a2, a2, 1
    slli t0, t0, 1
    or t0, t0, t2
    addi a1, a1, -1
    srli t2, a5, 28
    blt t2, t1, .Lsysi_double_5_72
.Lsysi_double_5_73:
    or a2, a2, t0
    snez a2, a2
    or a2, a3, a2
    slli t0, a5, 22
    srli a3, a3, 10
    or a3, a3, t0
    andi a3, a3, 1
    li t0, 2046
    bltu a1, t0, .Lsysi_double_5_78
    bltz a1, .Lsysi_double_5_76
    lui a5, 0x7ff00
    or a5, s1, a5
    j .Lsysi_double_5_2
.Lsysi_double_5_76:
    neg a4, a1
    li a3, 32
    bgeu a4, a3, .Lsysi_double_5_79
    neg a3, a1
    not a4, a4
    slli a1, a5, 1
    sll a1, a1, a4
    srl a0, a2, a3
    or a1, a1, a0
    slli a2, a2, 1
    sll a2, a2, a4
    snez a2, a2
    or a4, a1, a2
    srl a5, a5, a3
    or a2, zero, a4
    srli a3, a1, 10
    andi a3, a3, 1
    li a1, 0
.Lsysi_double_5_78:
    addi a3, a3, 511
    add a2, a2, a3
    sltu a4, a2, a3
    add a5, a5, a4
    slli a4, a5, 22
    srli a2, a2, 10
    or a2, a2, a4
    slli a1, a1, 20
    or s1, s1, a1
    srli a5, a5, 10
    add a5, s1, a5
    or a0, zero, a2
    j .Lsysi_double_5_2
.Lsysi_double_5_79:
    li a3, 64
    bltu a4, a3, .Lsysi_double_5_81
    or a2, a2, a5
    snez a2, a2
    srai a5, a2, 31
    li a1, 0
    li a3, 0
    j .Lsysi_double_5_78
.Lsysi_double_5_81:
    slli a3, a5, 1
    not a1, a4
    sll a3, a3, a1
    srl a1, a5, a4
    srl a0, a2, a4
    or a0, a0, a3
    slli a3, a4, 26
    srai a3, a3, 31
    and t0, a1, a3
    xor t0, a1, t0
    xor a1, a1, a0
    and a1, a1, a3
    xor a0, a0, a1
    srli a3, a0, 1
    not a1, a4
    srl a3, a3, a1
    sll a1, a0, a4
    sll t1, t0, a4
    or t1, t1, a3
    slli a4, a4, 26
    srai a4, a4, 31
    and a3, a1, a4
    xor a3, a1, a3
    xor a1, a1, t1
    and a1, a1, a4
    xor t1, t1, a1
    xor a3, a3, a2
    xor t1, t1, a5
    or a3, a3, t1
    snez a3, a3
    or a2, a0, a3
    slli a5, t0, 22
    srli a0, a0, 10
    or a3, a0, a5
    andi a3, a3, 1
    li a1, 0
    mv a5, t0
    j .Lsysi_double_5_78
sysp_end sysi_fmadd_d

sysp_function sysi_fmin_d
    lui a5, 0x80000
    addi a5, a5, -1
    and a4, a1, a5
    and a5, a3, a5
    lui t0, 0x7ff00
    snez t1, a0
    sltu t2, a4, t0
    sltu t0, t0, a4
    or t0, t0, t1
    bgeu t2, t0, .Lsysi_double_6_4
    lui a4, 0x7ff00
    snez t0, a2
    sltu t1, a5, a4
    sltu a4, a4, a5
    or a4, a4, t0
    bgeu t1, a4, .Lsysi_double_6_3
    li a2, 0
    lui a3, 0x7ff80
.Lsysi_double_6_3:
    mv a0, a2
    mv a1, a3
    ret
.Lsysi_double_6_4:
    lui a4, 0x7ff00
    snez t0, a2
    sltu t1, a5, a4
    sltu a4, a4, a5
    or a4, a4, t0
    bgeu t1, a4, .Lsysi_double_6_6
    mv a2, a0
    mv a3, a1
    j .Lsysi_double_6_3
.Lsysi_double_6_6:
    or a5, a1, a3
    lui a4, 0x80000
    and a5, a5, a4
    or a5, zero, a5
    beqz a5, .Lsysi_double_6_10
    sltu a5, a2, a0
    sltu a4, a1, a3
    sltu t0, a3, a1
    or t0, t0, a5
    sltu a5, a4, t0
.Lsysi_double_6_8:
    li a4, 1
    bne a5, a4, .Lsysi_double_6_3
    mv a2, a0
    mv a3, a1
    j .Lsysi_double_6_3
.Lsysi_double_6_10:
    sltu a5, a0, a2
    sltu a4, a3, a1
    sltu t0, a1, a3
    or t0, t0, a5
    sltu a5, a4, t0
    j .Lsysi_double_6_8
sysp_end sysi_fmin_d

sysp_function sysi_fmax_d
    lui a5, 0x80000
    addi a5, a5, -1
    and a4, a1, a5
    and a5, a3, a5
    lui t0, 0x7ff00
    snez t1, a0
    sltu t2, a4, t0
    sltu t0, t0, a4
    or t0, t0, t1
    bgeu t2, t0, .Lsysi_double_7_4
    lui a4, 0x7ff00
    snez t0, a2
    sltu t1, a5, a4
    sltu a4, a4, a5
    or a4, a4, t0
    bgeu t1, a4, .Lsysi_double_7_3
    li a2, 0
    lui a3, 0x7ff80
.Lsysi_double_7_3:
    mv a0, a2
    mv a1, a3
    ret
.Lsysi_double_7_4:
    lui a4, 0x7ff00
    snez t0, a2
    sltu t1, a5, a4
    sltu a4, a4, a5
    or a4, a4, t0
    bgeu t1, a4, .Lsysi_double_7_6
    mv a2, a0
    mv a3, a1
    j .Lsysi_double_7_3
.Lsysi_double_7_6:
    or a5, a1, a3
    lui a4, 0x80000
    and a5, a5, a4
    or a5, zero, a5
    beqz a5, .Lsysi_double_7_9
    sltu a5, a2, a0
    sltu a4, a1, a3
    sltu t0, a3, a1
    or t0, t0, a5
    sltu a5, a4, t0
    bnez a5, .Lsysi_double_7_3
.Lsysi_double_7_8:
    mv a2, a0
    mv a3, a1
    j .Lsysi_double_7_3
.Lsysi_double_7_9:
    sltu a5, a0, a2
    sltu a4, a3, a1
    sltu t0, a1, a3
    or t0, t0, a5
    sltu a5, a4, t0
    bnez a5, .Lsysi_double_7_3
    j .Lsysi_double_7_8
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
    beqz t0, .Lsysi_double_9_4
    sltu t0, a2, a0
    sltu t1, a1, a3
    sltu t2, a3, a1
    or t2, t2, t0
    sltu t0, t1, t2
    beqz t0, .Lsysi_double_9_6
.Lsysi_double_9_2:
    slli a1, a1, 1
    srli a1, a1, 1
    lui t0, 0x7ff00
    snez a0, a0
    sltu t1, a1, t0
    sltu t0, t0, a1
    or t0, t0, a0
    bgeu t1, t0, .Lsysi_double_9_8
    li a5, 1
    seqz a0, a5
    ret
.Lsysi_double_9_4:
    sltu t0, a0, a2
    sltu t1, a3, a1
    sltu t2, a1, a3
    or t2, t2, t0
    sltu t0, t1, t2
    bnez t0, .Lsysi_double_9_2
.Lsysi_double_9_6:
    li a0, 0
    ret
.Lsysi_double_9_8:
    slli a3, a3, 1
    srli a3, a3, 1
    lui a1, 0x7ff00
    snez a2, a2
    sltu a0, a3, a1
    sltu a1, a1, a3
    or a1, a1, a2
    bgeu a0, a1, .Lsysi_double_9_10
    li a5, 1
    seqz a0, a5
    ret
.Lsysi_double_9_10:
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
    slli a1, a1, 1
    srli a1, a1, 1
    lui a5, 0x7ff00
    snez a4, a0
    sltu a0, a1, a5
    sltu a5, a5, a1
    or a5, a5, a4
    bgeu a0, a5, .Lsysi_double_10_9
    li a0, 1
.Lsysi_double_10_7:
    seqz a0, a0
    ret
.Lsysi_double_10_9:
    slli a3, a3, 1
    srli a3, a3, 1
    lui a5, 0x7ff00
    snez a4, a2
    sltu a0, a3, a5
    sltu a5, a5, a3
    or a5, a5, a4
    sltu a0, a0, a5
    j .Lsysi_double_10_7
sysp_end sysi_fle_d

sysp_function sysi_fcvt_w_d
    slli a5, a1, 1
    srli a5, a5, 1
    srli a3, a5, 20
    addi a4, a3, -1023
    bgez a4, .Lsysi_double_11_2
    li a0, 0
    ret
.Lsysi_double_11_2:
    lui a4, 0x80000
    and a4, a1, a4
    addi a3, a3, -1023
    li a2, 31
    bltu a3, a2, .Lsysi_double_11_8
    or a4, zero, a4
    beqz a4, .Lsysi_double_11_7
    lui a4, 0x7ff00
    snez a3, a0
    sltu a2, a5, a4
    sltu a4, a4, a5
    or a4, a4, a3
    bltu a2, a4, .Lsysi_double_11_6
    lui a0, 0x80000
    ret
.Lsysi_double_11_6:
    lui a0, 0x80000
    addi a0, a0, -1
    ret
.Lsysi_double_11_7:
    lui a0, 0x80000
    addi a0, a0, -1
    ret
.Lsysi_double_11_8:
    srli a0, a0, 21
    slli a1, a1, 11
    or a1, a1, a0
    lui a5, 0x80000
    or a1, a1, a5
    not a3, a3
    srl a0, a1, a3
    or a5, zero, a4
    beqz a5, .Lsysi_double_11_10
    neg a0, a0
.Lsysi_double_11_10:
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
    beqz a5, .Lsysi_double_13_4
    lui a5, 0xfff00
    snez a4, a0
    sltu a3, a1, a5
    sltu a5, a5, a1
    or a5, a5, a4
    bgeu a3, a5, .Lsysi_double_13_3
    li a0, -1
    ret
.Lsysi_double_13_3:
    li a0, 0
    ret
.Lsysi_double_13_4:
    srli a5, a1, 20
    addi a4, a5, -1023
    bgez a4, .Lsysi_double_13_6
    li a0, 0
    ret
.Lsysi_double_13_6:
    addi a5, a5, -1023
    li a4, 32
    bltu a5, a4, .Lsysi_double_13_8
    li a0, -1
    ret
.Lsysi_double_13_8:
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
    bltu a3, a2, .Lsysi_double_15_8
    or a5, zero, a5
    beqz a5, .Lsysi_double_15_7
    lui a5, 0x7ff00
    snez a3, a0
    sltu a2, a4, a5
    sltu a5, a5, a4
    or a5, a5, a3
    bltu a2, a5, .Lsysi_double_15_6
    li a0, 0
    lui a1, 0x80000
    ret
.Lsysi_double_15_6:
    li a0, -1
    lui a1, 0x80000
    addi a1, a1, -1
    ret
.Lsysi_double_15_7:
    li a0, -1
    lui a1, 0x80000
    addi a1, a1, -1
    ret
.Lsysi_double_15_8:
    srli a4, a0, 21
    slli a0, a0, 11
    slli a1, a1, 11
    or a4, a1, a4
    lui a2, 0x80000
    or a4, a4, a2
    li a2, 32
    bgeu a3, a2, .Lsysi_double_15_13
    not a3, a3
    srl a0, a4, a3
    li a1, 0
.Lsysi_double_15_10:
    or a5, zero, a5
    beqz a5, .Lsysi_double_15_12
    snez a5, a0
    neg a1, a1
    neg a0, a0
    sub a1, a1, a5
.Lsysi_double_15_12:
    ret
.Lsysi_double_15_13:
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
    j .Lsysi_double_15_10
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
    beqz a5, .Lsysi_double_17_4
    lui a5, 0xfff00
    snez a4, a0
    sltu a3, a1, a5
    sltu a5, a5, a1
    or a5, a5, a4
    bgeu a3, a5, .Lsysi_double_17_3
    li a0, -1
    li a1, -1
    ret
.Lsysi_double_17_3:
    li a0, 0
    li a1, 0
    ret
.Lsysi_double_17_4:
    srli a5, a1, 20
    addi a4, a5, -1023
    bgez a4, .Lsysi_double_17_6
    li a0, 0
    li a1, 0
    ret
.Lsysi_double_17_6:
    addi a5, a5, -1023
    li a4, 64
    bltu a5, a4, .Lsysi_double_17_8
    li a0, -1
    li a1, -1
    ret
.Lsysi_double_17_8:
    srli a4, a0, 21
    slli a0, a0, 11
    slli a1, a1, 11
    or a4, a1, a4
    lui a3, 0x80000
    or a4, a4, a3
    li a3, 32
    bgeu a5, a3, .Lsysi_double_17_10
    not a5, a5
    srl a0, a4, a5
    li a1, 0
    ret
.Lsysi_double_17_10:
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
