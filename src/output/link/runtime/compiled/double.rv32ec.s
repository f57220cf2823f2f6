# What sysi makes of `sysp/double.sysp`. `./x bless` writes it.

sysp_function sysi_fadd_d
    xor a4, a1, a3
    lui a5, 0x80000
    and t0, a1, a5
    lui t1, 0x80000
    addi t1, t1, -1
    and a5, a1, t1
    and t1, a3, t1
    bne a5, t1, .Lsysi_double_0_3
    bltu a0, a2, .Lsysi_double_0_5
    li a3, 0
    mv a1, a0
    mv t2, a5
    mv a0, a2
    mv a5, t1
    j .Lsysi_double_0_6
.Lsysi_double_0_3:
    bltu a5, t1, .Lsysi_double_0_5
    li a3, 0
    mv a1, a0
    mv t2, a5
    mv a0, a2
    mv a5, t1
    j .Lsysi_double_0_6
.Lsysi_double_0_5:
    lui a1, 0x80000
    and t0, a3, a1
    li a3, 0
    mv a1, a2
    mv t2, t1
.Lsysi_double_0_6:
    srli a2, t2, 20
    li t1, 2046
    bgeu t1, a2, .Lsysi_double_0_16
    lui a2, 0x7ff00
    bne a2, t2, .Lsysi_double_0_10
    bgeu zero, a1, .Lsysi_double_0_12
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_0_10:
    bgeu a2, t2, .Lsysi_double_0_12
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_0_12:
    bgez a4, .Lsysi_double_0_15
    xor a4, a1, a0
    xor a5, t2, a5
    or a4, a4, a5
    bnez a4, .Lsysi_double_0_15
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_0_15:
    or a0, a3, a1
    or a1, t0, t2
    ret
.Lsysi_double_0_16:
    addi sp, sp, -20
    sw s0, 16(sp)
    sw s1, 12(sp)
    mv s0, a1
    mv t1, a5
    mv a5, a2
    mv a2, a0
    mv a0, a3
    srli s1, t1, 20
    slli a3, t2, 12
    srli a3, a3, 3
    srli a1, s0, 23
    or a3, a3, a1
    slli a1, s0, 9
    or a1, zero, a1
    sw a1, 4(sp)
    lui a1, 0x20000
    or a3, a3, a1
    sw a3, 8(sp)
    slli a3, t1, 12
    srli a3, a3, 3
    srli a1, a2, 23
    or a3, a3, a1
    slli a1, a2, 9
    or a1, zero, a1
    beqz s1, .Lsysi_double_0_33
    lui t1, 0x20000
    or a3, a3, t1
.Lsysi_double_0_20:
    sub t1, a5, s1
    li t2, 32
    bgeu t1, t2, .Lsysi_double_0_35
    slli a1, a2, 9
    srli a1, a1, 9
    slli a1, a1, 9
    slli a2, a2, 10
    srli a2, a2, 10
    sub t2, a5, s1
    not t1, t1
    slli s0, a3, 1
    sll s0, s0, t1
    srl a1, a1, t2
    or s0, s0, a1
    slli a2, a2, 10
    sll a2, a2, t1
    snez a2, a2
    or s0, s0, a2
    srl a2, a3, t2
    or a3, zero, s0
    bgez a4, .Lsysi_double_0_37
.Lsysi_double_0_22:
    lw a4, 4(sp)
    sltu a1, a4, a3
    lw t1, 8(sp)
    sub t1, t1, a2
    sub a4, a4, a3
    sub a3, t1, a1
.Lsysi_double_0_23:
    or a2, a4, a3
    beqz a2, .Lsysi_double_0_49
    srli a2, a3, 28
    li a1, 4
    bgeu a2, a1, .Lsysi_double_0_30
    srli a2, a4, 31
    slli a4, a4, 1
    slli a3, a3, 1
    or a3, a3, a2
    srli a2, a3, 28
    addi a5, a5, -1
    li a1, 4
    bgeu a2, a1, .Lsysi_double_0_30
    srli a2, a3, 23
    beqz a2, .Lsysi_double_0_41
.Lsysi_double_0_27:
    srli a2, a3, 28
    li a1, 4
    bgeu a2, a1, .Lsysi_double_0_30
    li a2, 4
.Lsysi_double_0_29:
    srli a1, a4, 31
    slli a4, a4, 1
    slli a3, a3, 1
    or a3, a3, a1
    addi a5, a5, -1
    srli a1, a3, 28
    blt a1, a2, .Lsysi_double_0_29
.Lsysi_double_0_30:
    slli a2, a3, 22
    srli a1, a4, 10
    or a2, a1, a2
    andi a2, a2, 1
    li a1, 2046
    bltu a5, a1, .Lsysi_double_0_45
    bltz a5, .Lsysi_double_0_43
    lui a5, 0x7ff00
    or a1, t0, a5
    j .Lsysi_double_0_50
.Lsysi_double_0_33:
    beqz a5, .Lsysi_double_0_52
    li s1, 1
    j .Lsysi_double_0_20
.Lsysi_double_0_35:
    li a2, 64
    bltu t1, a2, .Lsysi_double_0_38
    or a3, a1, a3
    snez a3, a3
    srai a2, a3, 31
    bltz a4, .Lsysi_double_0_22
.Lsysi_double_0_37:
    lw a4, 4(sp)
    add a4, a4, a3
    sltu a3, a4, a3
    lw a1, 8(sp)
    add a1, a1, a2
    add a3, a1, a3
    j .Lsysi_double_0_23
.Lsysi_double_0_38:
    sw a0, 0(sp)
    slli a2, a3, 1
    not a0, t1
    sll a2, a2, a0
    srl a0, a3, t1
    srl t2, a1, t1
    or t2, t2, a2
    slli a2, t1, 26
    srai s0, a2, 31
    and a2, a0, s0
    xor a2, a0, a2
    xor a0, a0, t2
    and a0, a0, s0
    xor t2, t2, a0
    srli a0, t2, 1
    not s0, t1
    srl a0, a0, s0
    sll s0, t2, t1
    sll s1, a2, t1
    or s1, s1, a0
    slli t1, t1, 26
    srai t1, t1, 31
    and a0, s0, t1
    xor a0, s0, a0
    xor s0, s0, s1
    and s0, s0, t1
    xor s1, s1, s0
    xor a0, a0, a1
    xor s1, s1, a3
    or a0, a0, s1
    snez a0, a0
    or a3, t2, a0
    lw a0, 0(sp)
    bltz a4, .Lsysi_double_0_22
    j .Lsysi_double_0_37
.Lsysi_double_0_41:
    srli a2, a4, 24
    slli a4, a4, 8
    slli a3, a3, 8
    or a3, a3, a2
    addi a5, a5, -8
    srli a2, a3, 23
    beqz a2, .Lsysi_double_0_41
    j .Lsysi_double_0_27
.Lsysi_double_0_43:
    neg a2, a5
    li a1, 32
    bgeu a2, a1, .Lsysi_double_0_46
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
.Lsysi_double_0_45:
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
    j .Lsysi_double_0_50
.Lsysi_double_0_46:
    li a5, 64
    bltu a2, a5, .Lsysi_double_0_48
    or a4, a4, a3
    snez a4, a4
    srai a3, a4, 31
    li a5, 0
    li a2, 0
    j .Lsysi_double_0_45
.Lsysi_double_0_48:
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
    j .Lsysi_double_0_45
.Lsysi_double_0_49:
    li a0, 0
    li a1, 0
.Lsysi_double_0_50:
    lw s0, 16(sp)
    lw s1, 12(sp)
    addi sp, sp, 20
    ret
.Lsysi_double_0_52:
    bltz a4, .Lsysi_double_0_54
    add s0, s0, a2
    sltu a5, s0, a2
    add t2, t2, t1
    add t2, t2, a5
    or a0, a0, s0
    or a1, t0, t2
    j .Lsysi_double_0_50
.Lsysi_double_0_54:
    xor a5, s0, a2
    xor a4, t2, t1
    or a5, a5, a4
    bnez a5, .Lsysi_double_0_56
    li a0, 0
    li a1, 0
    j .Lsysi_double_0_50
.Lsysi_double_0_56:
    sltu a5, s0, a2
    sub t2, t2, t1
    sub s0, s0, a2
    sub t2, t2, a5
    or a0, a0, s0
    or a1, t0, t2
    j .Lsysi_double_0_50
sysp_end sysi_fadd_d

sysp_function sysi_fsub_d
    lui a5, 0x80000
    xor a3, a3, a5
    xor a4, a1, a3
    and t0, a1, a5
    lui t1, 0x80000
    addi t1, t1, -1
    and a5, a1, t1
    and t1, a3, t1
    bne a5, t1, .Lsysi_double_1_3
    bltu a0, a2, .Lsysi_double_1_5
    li a3, 0
    mv a1, a0
    mv t2, a5
    mv a0, a2
    mv a5, t1
    j .Lsysi_double_1_6
.Lsysi_double_1_3:
    bltu a5, t1, .Lsysi_double_1_5
    li a3, 0
    mv a1, a0
    mv t2, a5
    mv a0, a2
    mv a5, t1
    j .Lsysi_double_1_6
.Lsysi_double_1_5:
    lui a1, 0x80000
    and t0, a3, a1
    li a3, 0
    mv a1, a2
    mv t2, t1
.Lsysi_double_1_6:
    srli a2, t2, 20
    li t1, 2046
    bgeu t1, a2, .Lsysi_double_1_16
    lui a2, 0x7ff00
    bne a2, t2, .Lsysi_double_1_10
    bgeu zero, a1, .Lsysi_double_1_12
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_1_10:
    bgeu a2, t2, .Lsysi_double_1_12
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_1_12:
    bgez a4, .Lsysi_double_1_15
    xor a4, a1, a0
    xor a5, t2, a5
    or a4, a4, a5
    bnez a4, .Lsysi_double_1_15
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_1_15:
    or a0, a3, a1
    or a1, t0, t2
    ret
.Lsysi_double_1_16:
    addi sp, sp, -20
    sw s0, 16(sp)
    sw s1, 12(sp)
    mv s0, a1
    mv t1, a5
    mv a5, a2
    mv a2, a0
    mv a0, a3
    srli s1, t1, 20
    slli a3, t2, 12
    srli a3, a3, 3
    srli a1, s0, 23
    or a3, a3, a1
    slli a1, s0, 9
    or a1, zero, a1
    sw a1, 4(sp)
    lui a1, 0x20000
    or a3, a3, a1
    sw a3, 8(sp)
    slli a3, t1, 12
    srli a3, a3, 3
    srli a1, a2, 23
    or a3, a3, a1
    slli a1, a2, 9
    or a1, zero, a1
    beqz s1, .Lsysi_double_1_33
    lui t1, 0x20000
    or a3, a3, t1
.Lsysi_double_1_20:
    sub t1, a5, s1
    li t2, 32
    bgeu t1, t2, .Lsysi_double_1_35
    slli a1, a2, 9
    srli a1, a1, 9
    slli a1, a1, 9
    slli a2, a2, 10
    srli a2, a2, 10
    sub t2, a5, s1
    not t1, t1
    slli s0, a3, 1
    sll s0, s0, t1
    srl a1, a1, t2
    or s0, s0, a1
    slli a2, a2, 10
    sll a2, a2, t1
    snez a2, a2
    or s0, s0, a2
    srl a2, a3, t2
    or a3, zero, s0
    bgez a4, .Lsysi_double_1_37
.Lsysi_double_1_22:
    lw a4, 4(sp)
    sltu a1, a4, a3
    lw t1, 8(sp)
    sub t1, t1, a2
    sub a4, a4, a3
    sub a3, t1, a1
.Lsysi_double_1_23:
    or a2, a4, a3
    beqz a2, .Lsysi_double_1_49
    srli a2, a3, 28
    li a1, 4
    bgeu a2, a1, .Lsysi_double_1_30
    srli a2, a4, 31
    slli a4, a4, 1
    slli a3, a3, 1
    or a3, a3, a2
    srli a2, a3, 28
    addi a5, a5, -1
    li a1, 4
    bgeu a2, a1, .Lsysi_double_1_30
    srli a2, a3, 23
    beqz a2, .Lsysi_double_1_41
.Lsysi_double_1_27:
    srli a2, a3, 28
    li a1, 4
    bgeu a2, a1, .Lsysi_double_1_30
    li a2, 4
.Lsysi_double_1_29:
    srli a1, a4, 31
    slli a4, a4, 1
    slli a3, a3, 1
    or a3, a3, a1
    addi a5, a5, -1
    srli a1, a3, 28
    blt a1, a2, .Lsysi_double_1_29
.Lsysi_double_1_30:
    slli a2, a3, 22
    srli a1, a4, 10
    or a2, a1, a2
    andi a2, a2, 1
    li a1, 2046
    bltu a5, a1, .Lsysi_double_1_45
    bltz a5, .Lsysi_double_1_43
    lui a5, 0x7ff00
    or a1, t0, a5
    j .Lsysi_double_1_50
.Lsysi_double_1_33:
    beqz a5, .Lsysi_double_1_52
    li s1, 1
    j .Lsysi_double_1_20
.Lsysi_double_1_35:
    li a2, 64
    bltu t1, a2, .Lsysi_double_1_38
    or a3, a1, a3
    snez a3, a3
    srai a2, a3, 31
    bltz a4, .Lsysi_double_1_22
.Lsysi_double_1_37:
    lw a4, 4(sp)
    add a4, a4, a3
    sltu a3, a4, a3
    lw a1, 8(sp)
    add a1, a1, a2
    add a3, a1, a3
    j .Lsysi_double_1_23
.Lsysi_double_1_38:
    sw a0, 0(sp)
    slli a2, a3, 1
    not a0, t1
    sll a2, a2, a0
    srl a0, a3, t1
    srl t2, a1, t1
    or t2, t2, a2
    slli a2, t1, 26
    srai s0, a2, 31
    and a2, a0, s0
    xor a2, a0, a2
    xor a0, a0, t2
    and a0, a0, s0
    xor t2, t2, a0
    srli a0, t2, 1
    not s0, t1
    srl a0, a0, s0
    sll s0, t2, t1
    sll s1, a2, t1
    or s1, s1, a0
    slli t1, t1, 26
    srai t1, t1, 31
    and a0, s0, t1
    xor a0, s0, a0
    xor s0, s0, s1
    and s0, s0, t1
    xor s1, s1, s0
    xor a0, a0, a1
    xor s1, s1, a3
    or a0, a0, s1
    snez a0, a0
    or a3, t2, a0
    lw a0, 0(sp)
    bltz a4, .Lsysi_double_1_22
    j .Lsysi_double_1_37
.Lsysi_double_1_41:
    srli a2, a4, 24
    slli a4, a4, 8
    slli a3, a3, 8
    or a3, a3, a2
    addi a5, a5, -8
    srli a2, a3, 23
    beqz a2, .Lsysi_double_1_41
    j .Lsysi_double_1_27
.Lsysi_double_1_43:
    neg a2, a5
    li a1, 32
    bgeu a2, a1, .Lsysi_double_1_46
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
.Lsysi_double_1_45:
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
    j .Lsysi_double_1_50
.Lsysi_double_1_46:
    li a5, 64
    bltu a2, a5, .Lsysi_double_1_48
    or a4, a4, a3
    snez a4, a4
    srai a3, a4, 31
    li a5, 0
    li a2, 0
    j .Lsysi_double_1_45
.Lsysi_double_1_48:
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
    j .Lsysi_double_1_45
.Lsysi_double_1_49:
    li a0, 0
    li a1, 0
.Lsysi_double_1_50:
    lw s0, 16(sp)
    lw s1, 12(sp)
    addi sp, sp, 20
    ret
.Lsysi_double_1_52:
    bltz a4, .Lsysi_double_1_54
    add s0, s0, a2
    sltu a5, s0, a2
    add t2, t2, t1
    add t2, t2, a5
    or a0, a0, s0
    or a1, t0, t2
    j .Lsysi_double_1_50
.Lsysi_double_1_54:
    xor a5, s0, a2
    xor a4, t2, t1
    or a5, a5, a4
    bnez a5, .Lsysi_double_1_56
    li a0, 0
    li a1, 0
    j .Lsysi_double_1_50
.Lsysi_double_1_56:
    sltu a5, s0, a2
    sub t2, t2, t1
    sub s0, s0, a2
    sub t2, t2, a5
    or a0, a0, s0
    or a1, t0, t2
    j .Lsysi_double_1_50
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
    bltu a3, t0, .Lsysi_double_2_11
    mv a3, a0
    mv t2, a2
    mv a2, a1
    mv s1, a5
    mv a5, a4
    addi a4, a3, -1
    sltiu a0, a4, -1
    addi t0, a2, -1
    add a0, t0, a0
    li t0, -1
    lui a1, 0x7ff00
    addi a1, a1, -1
    bne a0, a1, .Lsysi_double_2_9
    bltu a4, t0, .Lsysi_double_2_12
.Lsysi_double_2_4:
    bne a2, t1, .Lsysi_double_2_33
    bgeu a3, t2, .Lsysi_double_2_32
    mv a5, t2
    mv a4, t1
.Lsysi_double_2_7:
    lui a0, 0x7ff00
    bgeu a4, a0, .Lsysi_double_2_36
    li a0, 0
    j .Lsysi_double_2_59
.Lsysi_double_2_9:
    bltu a0, a1, .Lsysi_double_2_12
    j .Lsysi_double_2_4
.Lsysi_double_2_11:
    mv a3, a0
    mv t2, a2
    mv a2, a1
    mv s1, a5
    mv a5, a4
.Lsysi_double_2_12:
    srli a4, t1, 20
    addi a0, a4, -1
    li t0, 2046
    bltu a0, t0, .Lsysi_double_2_15
    addi a0, t2, -1
    sltiu t0, a0, -1
    addi a1, t1, -1
    add t0, a1, t0
    li a1, -1
    lui s0, 0x7ff00
    addi s0, s0, -1
    bne t0, s0, .Lsysi_double_2_30
    bgeu a0, a1, .Lsysi_double_2_4
.Lsysi_double_2_15:
    srli a0, a3, 20
    slli a3, a3, 12
    slli a2, a2, 12
    or a2, a2, a0
    slli a0, a2, 30
    srli a2, a2, 2
    srli a3, a3, 2
    or a0, a3, a0
    beqz a5, .Lsysi_double_2_49
    lui a3, 0x40000
    or a2, a2, a3
.Lsysi_double_2_17:
    srli a3, t2, 20
    slli t2, t2, 12
    slli t1, t1, 12
    or t1, t1, a3
    slli a3, t1, 30
    srli t1, t1, 2
    srli t2, t2, 2
    or a3, t2, a3
    beqz a4, .Lsysi_double_2_52
    lui t0, 0x40000
    or t1, t1, t0
.Lsysi_double_2_19:
    slli t0, t1, 22
    srli t1, t1, 10
    srli a3, a3, 10
    or t2, a3, t0
    or a3, t2, t1
    beqz a3, .Lsysi_double_2_55
    li t0, 0
    li a3, 0
    li a1, 0
    li s0, 0
    sw s1, 0(sp)
.Lsysi_double_2_21:
    andi s1, t2, 1
    beqz s1, .Lsysi_double_2_23
    add t0, t0, a0
    sltu s1, t0, a0
    add a3, a3, a2
    add a3, a3, s1
.Lsysi_double_2_23:
    slli s1, s0, 31
    srli s0, s0, 1
    srli a1, a1, 1
    or a1, a1, s1
    slli s1, t0, 31
    or a1, a1, zero
    or s0, s0, s1
    slli s1, a3, 31
    srli a3, a3, 1
    srli t0, t0, 1
    or t0, t0, s1
    slli s1, t1, 31
    srli t1, t1, 1
    srli t2, t2, 1
    or t2, t2, s1
    or s1, t2, t1
    bnez s1, .Lsysi_double_2_21
    lw s1, 0(sp)
.Lsysi_double_2_25:
    or a1, a1, s0
    snez a1, a1
    or t0, t0, a1
    add a5, a5, a4
    srli a4, a3, 28
    addi a5, a5, -1023
    li a2, 4
    bgeu a4, a2, .Lsysi_double_2_27
    srli a4, t0, 31
    slli t0, t0, 1
    slli a3, a3, 1
    or a3, a3, a4
    addi a5, a5, -1
.Lsysi_double_2_27:
    slli a4, a3, 22
    srli a2, t0, 10
    or a4, a2, a4
    andi a4, a4, 1
    li a2, 2046
    bltu a5, a2, .Lsysi_double_2_58
    bltz a5, .Lsysi_double_2_56
    lui a5, 0x7ff00
    or s1, s1, a5
    li a0, 0
    j .Lsysi_double_2_59
.Lsysi_double_2_30:
    bltu t0, s0, .Lsysi_double_2_15
    j .Lsysi_double_2_4
.Lsysi_double_2_32:
    mv a5, a3
    mv a4, a2
    j .Lsysi_double_2_7
.Lsysi_double_2_33:
    bgeu a2, t1, .Lsysi_double_2_35
    mv a5, t2
    mv a4, t1
    j .Lsysi_double_2_7
.Lsysi_double_2_35:
    mv a5, a3
    mv a4, a2
    j .Lsysi_double_2_7
.Lsysi_double_2_36:
    lui a0, 0x7ff00
    bne a0, a4, .Lsysi_double_2_39
    bgeu zero, a5, .Lsysi_double_2_41
    li a0, 0
    lui s1, 0x7ff80
    j .Lsysi_double_2_59
.Lsysi_double_2_39:
    bgeu a0, a4, .Lsysi_double_2_41
    li a0, 0
    lui s1, 0x7ff80
    j .Lsysi_double_2_59
.Lsysi_double_2_41:
    bne a2, t1, .Lsysi_double_2_46
    bltu a3, t2, .Lsysi_double_2_44
    mv a3, t2
    mv a2, t1
.Lsysi_double_2_44:
    or a3, a3, a2
    beqz a3, .Lsysi_double_2_48
    lui a5, 0x7ff00
    or s1, s1, a5
    li a0, 0
    j .Lsysi_double_2_59
.Lsysi_double_2_46:
    bltu a2, t1, .Lsysi_double_2_44
    mv a3, t2
    mv a2, t1
    j .Lsysi_double_2_44
.Lsysi_double_2_48:
    li a0, 0
    lui s1, 0x7ff80
    j .Lsysi_double_2_59
.Lsysi_double_2_49:
    li a3, 4
    li a5, 1
.Lsysi_double_2_50:
    srli t0, a0, 31
    slli a0, a0, 1
    slli a2, a2, 1
    or a2, a2, t0
    addi a5, a5, -1
    srli t0, a2, 28
    blt t0, a3, .Lsysi_double_2_50
    j .Lsysi_double_2_17
.Lsysi_double_2_52:
    li t0, 4
    li a4, 1
.Lsysi_double_2_53:
    srli t2, a3, 31
    slli a3, a3, 1
    slli t1, t1, 1
    or t1, t1, t2
    addi a4, a4, -1
    srli t2, t1, 28
    blt t2, t0, .Lsysi_double_2_53
    j .Lsysi_double_2_19
.Lsysi_double_2_55:
    li t0, 0
    li a3, 0
    li a1, 0
    li s0, 0
    j .Lsysi_double_2_25
.Lsysi_double_2_56:
    neg a4, a5
    li a2, 32
    bgeu a4, a2, .Lsysi_double_2_60
    neg a5, a5
    not a4, a4
    slli a2, a3, 1
    sll a2, a2, a4
    srl a0, t0, a5
    or a2, a2, a0
    slli t0, t0, 1
    sll t0, t0, a4
    snez t0, t0
    or a4, a2, t0
    srl a3, a3, a5
    or t0, zero, a4
    srli a4, a2, 10
    andi a4, a4, 1
    li a5, 0
.Lsysi_double_2_58:
    addi a4, a4, 511
    add t0, t0, a4
    sltu a4, t0, a4
    add a3, a3, a4
    slli a4, a3, 22
    srli t0, t0, 10
    or t0, t0, a4
    slli a5, a5, 20
    or s1, s1, a5
    srli a3, a3, 10
    add s1, s1, a3
    or a0, zero, t0
.Lsysi_double_2_59:
    mv a1, s1
    lw s0, 8(sp)
    lw s1, 4(sp)
    addi sp, sp, 12
    ret
.Lsysi_double_2_60:
    li a5, 64
    bltu a4, a5, .Lsysi_double_2_62
    or t0, t0, a3
    snez t0, t0
    srai a3, t0, 31
    li a5, 0
    li a4, 0
    j .Lsysi_double_2_58
.Lsysi_double_2_62:
    slli a5, a3, 1
    not a2, a4
    sll a5, a5, a2
    srl a2, a3, a4
    srl a0, t0, a4
    or a0, a0, a5
    slli a5, a4, 26
    srai a5, a5, 31
    and t1, a2, a5
    xor t1, a2, t1
    xor a2, a2, a0
    and a2, a2, a5
    xor a0, a0, a2
    srli a5, a0, 1
    not a2, a4
    srl a5, a5, a2
    sll a2, a0, a4
    sll t2, t1, a4
    or t2, t2, a5
    slli a4, a4, 26
    srai a4, a4, 31
    and a5, a2, a4
    xor a5, a2, a5
    xor a2, a2, t2
    and a2, a2, a4
    xor t2, t2, a2
    xor a5, a5, t0
    xor t2, t2, a3
    or a5, a5, t2
    snez a5, a5
    or t0, a0, a5
    slli a5, t1, 22
    srli a0, a0, 10
    or a4, a0, a5
    andi a4, a4, 1
    li a5, 0
    mv a3, t1
    j .Lsysi_double_2_58
sysp_end sysi_fmul_d

sysp_function sysi_fdiv_d
    addi sp, sp, -8
    sw s0, 4(sp)
    sw s1, 0(sp)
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
    bltu a3, t0, .Lsysi_double_3_8
    mv s1, a5
    mv a5, a4
    mv a3, a1
    mv a1, a2
    mv a2, a0
    addi a4, a2, -1
    sltiu a0, a4, -1
    addi t0, a3, -1
    add a0, t0, a0
    li t0, -1
    lui t1, 0x7ff00
    addi t1, t1, -1
    bne a0, t1, .Lsysi_double_3_6
    bltu a4, t0, .Lsysi_double_3_9
.Lsysi_double_3_4:
    xor a5, a2, a1
    xor a4, a3, t2
    or a5, a5, a4
    bnez a5, .Lsysi_double_3_49
    li a0, 0
    lui s1, 0x7ff80
    j .Lsysi_double_3_93
.Lsysi_double_3_6:
    bltu a0, t1, .Lsysi_double_3_9
    j .Lsysi_double_3_4
.Lsysi_double_3_8:
    mv s1, a5
    mv a5, a4
    mv a3, a1
    mv a1, a2
    mv a2, a0
.Lsysi_double_3_9:
    srli a4, t2, 20
    addi a0, a4, -1
    li t0, 2046
    bltu a0, t0, .Lsysi_double_3_12
    addi a0, a1, -1
    sltiu t0, a0, -1
    addi t1, t2, -1
    add t0, t1, t0
    li t1, -1
    lui s0, 0x7ff00
    addi s0, s0, -1
    bne t0, s0, .Lsysi_double_3_47
    bgeu a0, t1, .Lsysi_double_3_4
.Lsysi_double_3_12:
    srli a0, a2, 20
    slli a2, a2, 12
    slli a3, a3, 12
    or a3, a3, a0
    slli a0, a3, 30
    srli t1, a3, 2
    srli a3, a2, 2
    or a3, a3, a0
    beqz a5, .Lsysi_double_3_67
    lui a2, 0x40000
    or t1, t1, a2
.Lsysi_double_3_14:
    slli a2, t1, 31
    srli t1, t1, 1
    srli a3, a3, 1
    or t0, a3, a2
    srli a3, a1, 20
    slli a1, a1, 12
    slli t2, t2, 12
    or a3, t2, a3
    slli a2, a3, 30
    srli a3, a3, 2
    srli a1, a1, 2
    or a2, a1, a2
    beqz a4, .Lsysi_double_3_70
    lui a0, 0x40000
    or a3, a3, a0
.Lsysi_double_3_16:
    slli a0, a3, 31
    srli a3, a3, 1
    srli a2, a2, 1
    or a2, a2, a0
    li t2, 0
    li a1, 0
    li a0, 56
.Lsysi_double_3_17:
    srli s0, t2, 31
    slli t2, t2, 1
    slli a1, a1, 1
    or a1, a1, s0
    bne t1, a3, .Lsysi_double_3_73
    bltu t0, a2, .Lsysi_double_3_20
.Lsysi_double_3_19:
    sltu s0, t0, a2
    sub t1, t1, a3
    sub t0, t0, a2
    sub t1, t1, s0
    ori t2, t2, 1
.Lsysi_double_3_20:
    srli s0, t0, 31
    slli t0, t0, 1
    slli t1, t1, 1
    or s0, t1, s0
    srli t1, t2, 31
    slli t2, t2, 1
    slli a1, a1, 1
    or t1, a1, t1
    bne s0, a3, .Lsysi_double_3_75
    bltu t0, a2, .Lsysi_double_3_23
.Lsysi_double_3_22:
    sltu a1, t0, a2
    sub s0, s0, a3
    sub t0, t0, a2
    sub s0, s0, a1
    ori t2, t2, 1
.Lsysi_double_3_23:
    srli a1, t0, 31
    slli t0, t0, 1
    slli s0, s0, 1
    or a1, s0, a1
    srli s0, t2, 31
    slli t2, t2, 1
    slli t1, t1, 1
    or t1, t1, s0
    bne a1, a3, .Lsysi_double_3_77
    bltu t0, a2, .Lsysi_double_3_26
.Lsysi_double_3_25:
    sltu s0, t0, a2
    sub a1, a1, a3
    sub t0, t0, a2
    sub a1, a1, s0
    ori t2, t2, 1
.Lsysi_double_3_26:
    srli s0, t0, 31
    slli t0, t0, 1
    slli a1, a1, 1
    or a1, a1, s0
    srli s0, t2, 31
    slli t2, t2, 1
    slli t1, t1, 1
    or t1, t1, s0
    bne a1, a3, .Lsysi_double_3_79
    bltu t0, a2, .Lsysi_double_3_29
.Lsysi_double_3_28:
    sltu s0, t0, a2
    sub a1, a1, a3
    sub t0, t0, a2
    sub a1, a1, s0
    ori t2, t2, 1
.Lsysi_double_3_29:
    srli s0, t0, 31
    slli t0, t0, 1
    slli a1, a1, 1
    or a1, a1, s0
    srli s0, t2, 31
    slli t2, t2, 1
    slli t1, t1, 1
    or t1, t1, s0
    bne a1, a3, .Lsysi_double_3_81
    bltu t0, a2, .Lsysi_double_3_32
.Lsysi_double_3_31:
    sltu s0, t0, a2
    sub a1, a1, a3
    sub t0, t0, a2
    sub a1, a1, s0
    ori t2, t2, 1
.Lsysi_double_3_32:
    srli s0, t0, 31
    slli t0, t0, 1
    slli a1, a1, 1
    or a1, a1, s0
    srli s0, t2, 31
    slli t2, t2, 1
    slli t1, t1, 1
    or t1, t1, s0
    bne a1, a3, .Lsysi_double_3_83
    bltu t0, a2, .Lsysi_double_3_35
.Lsysi_double_3_34:
    sltu s0, t0, a2
    sub a1, a1, a3
    sub t0, t0, a2
    sub a1, a1, s0
    ori t2, t2, 1
.Lsysi_double_3_35:
    srli s0, t0, 31
    slli t0, t0, 1
    slli a1, a1, 1
    or a1, a1, s0
    srli s0, t2, 31
    slli t2, t2, 1
    slli t1, t1, 1
    or t1, t1, s0
    bne a1, a3, .Lsysi_double_3_85
    bltu t0, a2, .Lsysi_double_3_38
.Lsysi_double_3_37:
    sltu s0, t0, a2
    sub a1, a1, a3
    sub t0, t0, a2
    sub a1, a1, s0
    ori t2, t2, 1
.Lsysi_double_3_38:
    srli s0, t0, 31
    slli t0, t0, 1
    slli a1, a1, 1
    or s0, a1, s0
    srli a1, t2, 31
    slli t2, t2, 1
    slli t1, t1, 1
    or a1, t1, a1
    bne s0, a3, .Lsysi_double_3_87
    bltu t0, a2, .Lsysi_double_3_41
.Lsysi_double_3_40:
    sltu t1, t0, a2
    sub s0, s0, a3
    sub t0, t0, a2
    sub s0, s0, t1
    ori t2, t2, 1
.Lsysi_double_3_41:
    srli t1, t0, 31
    slli t0, t0, 1
    slli s0, s0, 1
    or t1, s0, t1
    addi a0, a0, -8
    bnez a0, .Lsysi_double_3_17
    srli a3, t2, 25
    slli a0, t2, 7
    slli a2, a1, 7
    or a2, a2, a3
    or t0, t0, t1
    snez t0, t0
    or a3, a0, t0
    addi a5, a5, 1023
    sub a5, a5, a4
    srli a4, a2, 28
    addi a5, a5, -1
    li a0, 4
    bgeu a4, a0, .Lsysi_double_3_89
    srli a4, a3, 31
    slli a3, a3, 1
    slli a2, a2, 1
    or a2, a2, a4
    addi a5, a5, -1
    slli a4, a1, 8
    srli a0, t2, 24
    or a4, a0, a4
    slli a1, a1, 30
    srli t2, t2, 2
    or a0, t2, a1
    andi a0, a0, 1
.Lsysi_double_3_44:
    li t0, 2046
    bltu a5, t0, .Lsysi_double_3_92
    bltz a5, .Lsysi_double_3_90
    lui a5, 0x7ff00
    or s1, s1, a5
    li a0, 0
    j .Lsysi_double_3_93
.Lsysi_double_3_47:
    bltu t0, s0, .Lsysi_double_3_12
    j .Lsysi_double_3_4
.Lsysi_double_3_49:
    bne a3, t2, .Lsysi_double_3_56
    bgeu a2, a1, .Lsysi_double_3_55
    mv a5, a1
    mv a4, t2
.Lsysi_double_3_52:
    lui a0, 0x7ff00
    bne a0, a4, .Lsysi_double_3_59
    bgeu zero, a5, .Lsysi_double_3_61
    li a0, 0
    lui s1, 0x7ff80
    j .Lsysi_double_3_93
.Lsysi_double_3_55:
    mv a5, a2
    mv a4, a3
    j .Lsysi_double_3_52
.Lsysi_double_3_56:
    bgeu a3, t2, .Lsysi_double_3_58
    mv a5, a1
    mv a4, t2
    j .Lsysi_double_3_52
.Lsysi_double_3_58:
    mv a5, a2
    mv a4, a3
    j .Lsysi_double_3_52
.Lsysi_double_3_59:
    bgeu a0, a4, .Lsysi_double_3_61
    li a0, 0
    lui s1, 0x7ff80
    j .Lsysi_double_3_93
.Lsysi_double_3_61:
    bne a3, t2, .Lsysi_double_3_64
    bgeu a2, a1, .Lsysi_double_3_66
    li a0, 0
    j .Lsysi_double_3_93
.Lsysi_double_3_64:
    bgeu a3, t2, .Lsysi_double_3_66
    li a0, 0
    j .Lsysi_double_3_93
.Lsysi_double_3_66:
    lui a5, 0x7ff00
    or s1, s1, a5
    li a0, 0
    j .Lsysi_double_3_93
.Lsysi_double_3_67:
    li a2, 4
    li a5, 1
.Lsysi_double_3_68:
    srli a0, a3, 31
    slli a3, a3, 1
    slli t1, t1, 1
    or t1, t1, a0
    addi a5, a5, -1
    srli a0, t1, 28
    blt a0, a2, .Lsysi_double_3_68
    j .Lsysi_double_3_14
.Lsysi_double_3_70:
    li a0, 4
    li a4, 1
.Lsysi_double_3_71:
    srli t2, a2, 31
    slli a2, a2, 1
    slli a3, a3, 1
    or a3, a3, t2
    addi a4, a4, -1
    srli t2, a3, 28
    blt t2, a0, .Lsysi_double_3_71
    j .Lsysi_double_3_16
.Lsysi_double_3_73:
    bltu t1, a3, .Lsysi_double_3_20
    j .Lsysi_double_3_19
.Lsysi_double_3_75:
    bltu s0, a3, .Lsysi_double_3_23
    j .Lsysi_double_3_22
.Lsysi_double_3_77:
    bltu a1, a3, .Lsysi_double_3_26
    j .Lsysi_double_3_25
.Lsysi_double_3_79:
    bltu a1, a3, .Lsysi_double_3_29
    j .Lsysi_double_3_28
.Lsysi_double_3_81:
    bltu a1, a3, .Lsysi_double_3_32
    j .Lsysi_double_3_31
.Lsysi_double_3_83:
    bltu a1, a3, .Lsysi_double_3_35
    j .Lsysi_double_3_34
.Lsysi_double_3_85:
    bltu a1, a3, .Lsysi_double_3_38
    j .Lsysi_double_3_37
.Lsysi_double_3_87:
    bltu s0, a3, .Lsysi_double_3_41
    j .Lsysi_double_3_40
.Lsysi_double_3_89:
    slli a4, a1, 7
    srli a0, t2, 25
    or a4, a0, a4
    slli a1, a1, 29
    srli t2, t2, 3
    or a0, t2, a1
    andi a0, a0, 1
    j .Lsysi_double_3_44
.Lsysi_double_3_90:
    neg a0, a5
    li t0, 32
    bgeu a0, t0, .Lsysi_double_3_94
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
.Lsysi_double_3_92:
    addi a0, a0, 511
    add a3, a3, a0
    sltu a4, a3, a0
    add a2, a2, a4
    slli a4, a2, 22
    srli a3, a3, 10
    or a3, a3, a4
    slli a5, a5, 20
    or s1, s1, a5
    srli a2, a2, 10
    add s1, s1, a2
    or a0, zero, a3
.Lsysi_double_3_93:
    mv a1, s1
    lw s0, 4(sp)
    lw s1, 0(sp)
    addi sp, sp, 8
    ret
.Lsysi_double_3_94:
    li a5, 64
    bltu a0, a5, .Lsysi_double_3_96
    or a3, a3, a2
    snez a3, a3
    srai a2, a3, 31
    li a5, 0
    li a0, 0
    j .Lsysi_double_3_92
.Lsysi_double_3_96:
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
    j .Lsysi_double_3_92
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
    bne t1, t0, .Lsysi_double_5_38
    bgeu zero, a4, .Lsysi_double_5_3
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_5_3:
    addi sp, sp, -64
    sw s0, 60(sp)
    sw s1, 56(sp)
    mv s0, t0
    mv t0, a2
    sw a5, 4(sp)
    mv a5, a0
    mv a0, a4
    mv a4, a1
    lw a1, 4(sp)
.Lsysi_double_5_5:
    xor s1, a4, a3
    lui a2, 0x80000
    and s1, s1, a2
    lui t1, 0x80000
    addi t1, t1, -1
    and a4, a4, t1
    and t1, a3, t1
    and a3, a1, a2
    sw a3, 16(sp)
    srli a2, a4, 20
    addi a3, a2, -1
    li t2, 2046
    bltu a3, t2, .Lsysi_double_5_9
    sw a1, 4(sp)
    sw a2, 20(sp)
    addi a3, a5, -1
    sltiu a2, a3, -1
    addi a1, a4, -1
    add a2, a1, a2
    li a1, -1
    lui t2, 0x7ff00
    addi t2, t2, -1
    bne a2, t2, .Lsysi_double_5_51
    bgeu a3, a1, .Lsysi_double_5_42
    lw a2, 20(sp)
    lw a1, 4(sp)
.Lsysi_double_5_9:
    srli a3, t1, 20
    sw a3, 24(sp)
    addi a3, a3, -1
    li t2, 2046
    bltu a3, t2, .Lsysi_double_5_13
    sw s1, 12(sp)
    sw a2, 20(sp)
    addi a3, t0, -1
    sltiu a2, a3, -1
    addi t2, t1, -1
    add a2, t2, a2
    li t2, -1
    lui s1, 0x7ff00
    addi s1, s1, -1
    bne a2, s1, .Lsysi_double_5_58
    bgeu a3, t2, .Lsysi_double_5_56
    lw a2, 20(sp)
    lw s1, 12(sp)
.Lsysi_double_5_13:
    lui a3, 0x7ff00
    xor a3, s0, a3
    or a3, a0, a3
    beqz a3, .Lsysi_double_5_112
    srli a3, a5, 20
    slli a1, a5, 12
    slli a4, a4, 12
    or a5, a4, a3
    slli a4, a5, 30
    srli a5, a5, 2
    srli a1, a1, 2
    or a4, a1, a4
    beqz a2, .Lsysi_double_5_81
    lui a3, 0x40000
    or a5, a5, a3
.Lsysi_double_5_16:
    srli a3, t0, 20
    slli t0, t0, 12
    slli t1, t1, 12
    or t1, t1, a3
    slli a3, t1, 30
    srli t1, t1, 2
    srli t0, t0, 2
    or a3, t0, a3
    lw t0, 24(sp)
    beqz t0, .Lsysi_double_5_84
    lui a1, 0x40000
    or t1, t1, a1
.Lsysi_double_5_18:
    slli a1, t1, 22
    srli t1, t1, 10
    srli a3, a3, 10
    or t2, a3, a1
    or a3, t2, t1
    beqz a3, .Lsysi_double_5_87
    mv a1, a0
    sw s1, 12(sp)
    sw s0, 8(sp)
    slli a3, a5, 31
    srli a0, a5, 1
    srli a4, a4, 1
    or s0, a4, a3
    li a4, 0
    li a5, 0
    li a3, 0
    mv s1, a1
    li a1, 0
    sw s1, 0(sp)
.Lsysi_double_5_21:
    andi s1, t2, 1
    beqz s1, .Lsysi_double_5_23
    add a4, a4, s0
    sltu s1, a4, s0
    add a5, a5, a0
    add a5, a5, s1
.Lsysi_double_5_23:
    slli s1, a1, 31
    srli a1, a1, 1
    srli a3, a3, 1
    or a3, a3, s1
    slli s1, a4, 31
    or a3, a3, zero
    or a1, a1, s1
    slli s1, a5, 31
    srli a5, a5, 1
    srli a4, a4, 1
    or a4, a4, s1
    slli s1, t1, 31
    srli t1, t1, 1
    srli t2, t2, 1
    or t2, t2, s1
    or s1, t2, t1
    bnez s1, .Lsysi_double_5_21
    lw a0, 0(sp)
    lw s0, 8(sp)
    lw s1, 12(sp)
.Lsysi_double_5_25:
    add a2, a2, t0
    addi a2, a2, 1
    addi a2, a2, -1023
    or t0, a0, s0
    beqz t0, .Lsysi_double_5_102
    srli t0, s0, 20
    srli t1, a0, 20
    slli t2, a0, 12
    slli s0, s0, 12
    or s0, s0, t1
    slli t1, s0, 30
    sw t1, 20(sp)
    srli t1, s0, 2
    lw s0, 20(sp)
    srli t2, t2, 2
    or t2, t2, s0
    beqz t0, .Lsysi_double_5_88
    lui s0, 0x40000
    or t1, t1, s0
    slli s0, a0, 9
    srli s0, s0, 9
    slli s0, s0, 9
    slli a0, a0, 10
    srli a0, a0, 10
    slli a0, a0, 9
.Lsysi_double_5_28:
    sw a0, 8(sp)
    sw s0, 24(sp)
    slli a0, t1, 31
    srli s0, t1, 1
    srli t2, t2, 1
    or a0, t2, a0
    srli t1, t1, 1
    bge a2, t0, .Lsysi_double_5_91
    slli t2, a4, 1
    srli t2, t2, 1
    li t1, 0
    sw t1, 0(sp)
    lw t1, 16(sp)
    sw t1, 20(sp)
    mv t1, a0
    sw s0, 44(sp)
    mv a0, t0
    mv t0, a3
    li a3, 0
    sw a3, 32(sp)
    li a3, 0
    sw a3, 36(sp)
    mv a3, t1
    mv t1, a5
    mv s0, a4
.Lsysi_double_5_30:
    sw s1, 12(sp)
    sw a3, 40(sp)
    sub a3, a0, a2
    li s1, 64
    bltu a3, s1, .Lsysi_double_5_95
    addi a3, a3, -64
    sltiu a2, a3, -64
    addi a2, a2, -1
    sltiu s1, a3, 32
    bgeu a2, s1, .Lsysi_double_5_92
    not a5, a3
    slli a4, t1, 1
    sll a4, a4, a5
    srl s0, s0, a3
    or a4, a4, s0
    slli t2, t2, 1
    sll t2, t2, a5
    snez t2, t2
    or a4, a4, t2
    srl a2, t1, a3
    or a5, zero, a4
.Lsysi_double_5_33:
    or t0, t0, a1
    snez t0, t0
    or t0, a5, t0
    li a4, 0
    li a5, 0
.Lsysi_double_5_34:
    xor a3, zero, zero
    lw a1, 12(sp)
    lw t1, 16(sp)
    xor a1, a1, t1
    or a3, a3, a1
    beqz a3, .Lsysi_double_5_101
    lw a3, 40(sp)
    sltu a1, a3, a4
    lw t1, 44(sp)
    sub t1, t1, a5
    sub a4, a3, a4
    sub a5, t1, a1
    lw a3, 32(sp)
    sltu a1, a3, t0
    lw t1, 36(sp)
    sltu t2, a2, t1
    sltu s0, t1, a2
    or s0, s0, a1
    sltu t2, t2, s0
    sltu a1, a4, t2
    sub a4, a4, t2
    sub a5, a5, a1
    sltu a1, a3, t0
    sub t1, t1, a2
    sub a3, a3, t0
    sub a1, t1, a1
    or a2, a4, a3
    or t0, a5, a1
    or a2, a2, t0
    beqz a2, .Lsysi_double_5_100
    lui a2, 0x80000
    and a2, a5, a2
    or a2, zero, a2
    beqz a2, .Lsysi_double_5_99
    snez a2, a4
    neg a5, a5
    neg a4, a4
    sub a5, a5, a2
    or a2, a3, a1
    snez a2, a2
    sltu t0, a4, a2
    sub a4, a4, a2
    sub a5, a5, t0
    snez a2, a3
    neg a1, a1
    neg a3, a3
    sub a1, a1, a2
    lui a2, 0x80000
    lw s1, 20(sp)
    xor s1, s1, a2
    mv a2, a0
    lw a0, 0(sp)
    j .Lsysi_double_5_103
.Lsysi_double_5_38:
    bgeu t1, t0, .Lsysi_double_5_40
    li a0, 0
    lui a1, 0x7ff80
    ret
.Lsysi_double_5_40:
    addi sp, sp, -64
    sw s0, 60(sp)
    sw s1, 56(sp)
    mv s0, t0
    mv t0, a2
    sw a5, 4(sp)
    mv a5, a0
    mv a0, a4
    mv a4, a1
    lw a1, 4(sp)
    j .Lsysi_double_5_5
.Lsysi_double_5_42:
    lw a1, 4(sp)
    bne a4, t1, .Lsysi_double_5_54
.Lsysi_double_5_43:
    bgeu a5, t0, .Lsysi_double_5_63
    mv a3, t0
    mv a2, t1
.Lsysi_double_5_45:
    lui t2, 0x7ff00
    bgeu a2, t2, .Lsysi_double_5_65
    li a5, 0
    mv a4, s1
    li a3, 0
    li a2, 0
.Lsysi_double_5_47:
    xor t0, zero, zero
    lw t1, 16(sp)
    xor s1, s1, t1
    or t0, t0, s1
    beqz t0, .Lsysi_double_5_79
    xor t0, a3, a0
    xor t1, a2, s0
    or t0, t0, t1
    bnez t0, .Lsysi_double_5_79
    or a0, a0, s0
    beqz a0, .Lsysi_double_5_78
    li a0, 0
    lui a1, 0x7ff80
    j .Lsysi_double_5_112
.Lsysi_double_5_51:
    bgeu a2, t2, .Lsysi_double_5_53
    lw a2, 20(sp)
    lw a1, 4(sp)
    j .Lsysi_double_5_9
.Lsysi_double_5_53:
    lw a1, 4(sp)
    beq a4, t1, .Lsysi_double_5_43
.Lsysi_double_5_54:
    bgeu a4, t1, .Lsysi_double_5_64
    mv a3, t0
    mv a2, t1
    j .Lsysi_double_5_45
.Lsysi_double_5_56:
    lw s1, 12(sp)
    beq a4, t1, .Lsysi_double_5_43
    j .Lsysi_double_5_54
.Lsysi_double_5_58:
    bgeu a2, s1, .Lsysi_double_5_60
    lw a2, 20(sp)
    lw s1, 12(sp)
    j .Lsysi_double_5_13
.Lsysi_double_5_60:
    lw s1, 12(sp)
    beq a4, t1, .Lsysi_double_5_43
    j .Lsysi_double_5_54
.Lsysi_double_5_63:
    mv a3, a5
    mv a2, a4
    j .Lsysi_double_5_45
.Lsysi_double_5_64:
    mv a3, a5
    mv a2, a4
    j .Lsysi_double_5_45
.Lsysi_double_5_65:
    lui t2, 0x7ff00
    bne t2, a2, .Lsysi_double_5_68
    bgeu zero, a3, .Lsysi_double_5_70
    li a5, 0
    lui a4, 0x7ff80
    li a3, 0
    lui a2, 0x7ff80
    j .Lsysi_double_5_47
.Lsysi_double_5_68:
    bgeu t2, a2, .Lsysi_double_5_70
    li a5, 0
    lui a4, 0x7ff80
    li a3, 0
    lui a2, 0x7ff80
    j .Lsysi_double_5_47
.Lsysi_double_5_70:
    bne a4, t1, .Lsysi_double_5_75
    bltu a5, t0, .Lsysi_double_5_73
    mv a5, t0
    mv a4, t1
.Lsysi_double_5_73:
    or a5, a5, a4
    beqz a5, .Lsysi_double_5_77
    lui a5, 0x7ff00
    or a4, s1, a5
    li a5, 0
    li a3, 0
    lui a2, 0x7ff00
    j .Lsysi_double_5_47
.Lsysi_double_5_75:
    bltu a4, t1, .Lsysi_double_5_73
    mv a5, t0
    mv a4, t1
    j .Lsysi_double_5_73
.Lsysi_double_5_77:
    li a5, 0
    lui a4, 0x7ff80
    li a3, 0
    lui a2, 0x7ff80
    j .Lsysi_double_5_47
.Lsysi_double_5_78:
    li a0, 0
    li a1, 0
    j .Lsysi_double_5_112
.Lsysi_double_5_79:
    or a3, a3, a2
    beqz a3, .Lsysi_double_5_112
    mv a0, a5
    mv a1, a4
    j .Lsysi_double_5_112
.Lsysi_double_5_81:
    li a3, 4
    li a2, 1
.Lsysi_double_5_82:
    srli a1, a4, 31
    slli a4, a4, 1
    slli a5, a5, 1
    or a5, a5, a1
    addi a2, a2, -1
    srli a1, a5, 28
    blt a1, a3, .Lsysi_double_5_82
    j .Lsysi_double_5_16
.Lsysi_double_5_84:
    li a1, 4
    li t0, 1
.Lsysi_double_5_85:
    srli t2, a3, 31
    slli a3, a3, 1
    slli t1, t1, 1
    or t1, t1, t2
    addi t0, t0, -1
    srli t2, t1, 28
    blt t2, a1, .Lsysi_double_5_85
    j .Lsysi_double_5_18
.Lsysi_double_5_87:
    li a4, 0
    li a5, 0
    li a3, 0
    li a1, 0
    j .Lsysi_double_5_25
.Lsysi_double_5_88:
    li a0, 4
    li t0, 1
.Lsysi_double_5_89:
    srli s0, t2, 31
    slli t2, t2, 1
    slli t1, t1, 1
    or t1, t1, s0
    addi t0, t0, -1
    srli s0, t1, 28
    blt s0, a0, .Lsysi_double_5_89
    slli a0, t1, 31
    srli s0, t2, 1
    or s0, s0, a0
    slli a0, s0, 1
    srli a0, a0, 1
    j .Lsysi_double_5_28
.Lsysi_double_5_91:
    sw a1, 36(sp)
    li a1, 0
    sw a1, 0(sp)
    mv a1, s1
    sw a1, 20(sp)
    mv t2, a4
    mv a1, a5
    mv a4, a0
    mv a0, a2
    mv a2, t0
    mv a5, s0
    li t0, 0
    mv s0, a1
    li a1, 0
    sw s0, 44(sp)
    sw a3, 32(sp)
    mv a3, t2
    lw s0, 24(sp)
    lw t2, 8(sp)
    j .Lsysi_double_5_30
.Lsysi_double_5_92:
    sltiu t1, a3, 64
    bltu a2, t1, .Lsysi_double_5_94
    or a5, a4, a5
    snez a5, a5
    srai a2, a5, 31
    j .Lsysi_double_5_33
.Lsysi_double_5_94:
    slli a2, a5, 1
    not t1, a3
    sll a2, a2, t1
    srl t1, a5, a3
    srl t2, a4, a3
    or t2, t2, a2
    slli a2, a3, 26
    srai s0, a2, 31
    and a2, t1, s0
    xor a2, t1, a2
    xor t1, t1, t2
    and t1, t1, s0
    xor t2, t2, t1
    srli t1, t2, 1
    not s0, a3
    srl t1, t1, s0
    sll s0, t2, a3
    sll s1, a2, a3
    or s1, s1, t1
    slli a3, a3, 26
    srai a3, a3, 31
    and t1, s0, a3
    xor t1, s0, t1
    xor s0, s0, s1
    and s0, s0, a3
    xor s1, s1, s0
    xor t1, t1, a4
    xor s1, s1, a5
    or t1, t1, s1
    snez t1, t1
    or a5, t2, t1
    j .Lsysi_double_5_33
.Lsysi_double_5_95:
    srli t1, a4, 31
    sw a4, 28(sp)
    slli a4, a4, 1
    slli t2, a5, 1
    or t2, t2, t1
    li t1, 63
    sub t1, t1, a3
    srli s0, a4, 1
    not s1, t1
    srl s0, s0, s1
    sll s1, a4, t1
    sll t2, t2, t1
    or t2, t2, s0
    slli t1, t1, 26
    srai t1, t1, 31
    and a4, s1, t1
    xor a4, s1, a4
    xor s1, s1, t2
    and s1, s1, t1
    xor t1, t2, s1
    li t2, 32
    bgeu a3, t2, .Lsysi_double_5_98
    sub a2, a0, a2
    not t2, a3
    slli s0, a1, 1
    sll s0, s0, t2
    srl s1, t0, a2
    or s0, s0, s1
    slli t0, t0, 1
    sll t0, t0, t2
    snez t0, t0
    or s0, s0, t0
    srl a2, a1, a2
    or a1, zero, s0
.Lsysi_double_5_97:
    or t0, a4, a1
    or a2, t1, a2
    slli a4, a5, 1
    not a1, a3
    sll a4, a4, a1
    srl a1, a5, a3
    lw a5, 28(sp)
    srl a5, a5, a3
    or a4, a5, a4
    slli a3, a3, 26
    srai a3, a3, 31
    and a5, a1, a3
    xor a5, a1, a5
    xor a1, a1, a4
    and a1, a1, a3
    xor a4, a4, a1
    j .Lsysi_double_5_34
.Lsysi_double_5_98:
    sw a0, 48(sp)
    slli a2, a1, 1
    not a0, a3
    sll a2, a2, a0
    srl a0, a1, a3
    srl t2, t0, a3
    or t2, t2, a2
    slli a2, a3, 26
    srai s0, a2, 31
    and a2, a0, s0
    xor a2, a0, a2
    xor a0, a0, t2
    and a0, a0, s0
    xor t2, t2, a0
    srli a0, t2, 1
    not s0, a3
    srl a0, a0, s0
    sll s0, t2, a3
    sll s1, a2, a3
    or s1, s1, a0
    sw a3, 52(sp)
    slli a3, a3, 26
    srai a3, a3, 31
    and a0, s0, a3
    xor a0, s0, a0
    xor s0, s0, s1
    and s0, s0, a3
    xor s1, s1, s0
    xor a0, a0, t0
    xor s1, s1, a1
    or a0, a0, s1
    snez a0, a0
    or a1, t2, a0
    lw a0, 48(sp)
    lw a3, 52(sp)
    j .Lsysi_double_5_97
.Lsysi_double_5_99:
    lw s1, 20(sp)
    mv a2, a0
    lw a0, 0(sp)
    j .Lsysi_double_5_103
.Lsysi_double_5_100:
    li a0, 0
    li a1, 0
    j .Lsysi_double_5_112
.Lsysi_double_5_101:
    lw a3, 32(sp)
    add a3, a3, t0
    sltu a1, a3, t0
    lw t1, 36(sp)
    add t1, t1, a2
    add a1, t1, a1
    lw t1, 40(sp)
    add t1, t1, a4
    sltu a4, t1, a4
    lw t2, 44(sp)
    add t2, t2, a5
    add a5, t2, a4
    sltu a4, a3, t0
    sltu t0, a2, a1
    sltu a2, a1, a2
    or a2, a2, a4
    sltu t0, t0, a2
    add a4, t1, t0
    sltu a2, a4, t0
    add a5, a5, a2
    lw s1, 20(sp)
    mv a2, a0
    lw a0, 0(sp)
    j .Lsysi_double_5_103
.Lsysi_double_5_102:
    li a0, 0
.Lsysi_double_5_103:
    srli t0, a5, 28
    li t1, 4
    bgeu t0, t1, .Lsysi_double_5_106
    li t0, 4
.Lsysi_double_5_105:
    srli t1, a4, 31
    slli a4, a4, 1
    slli a5, a5, 1
    or a5, a5, t1
    srli t1, a1, 31
    or a4, a4, t1
    srli t1, a3, 31
    slli a3, a3, 1
    slli a1, a1, 1
    or a1, a1, t1
    addi a2, a2, -1
    srli t1, a5, 28
    blt t1, t0, .Lsysi_double_5_105
.Lsysi_double_5_106:
    or a3, a3, a1
    snez a3, a3
    or a3, a4, a3
    slli a1, a5, 22
    srli a4, a4, 10
    or a4, a4, a1
    andi a4, a4, 1
    li a1, 2046
    bltu a2, a1, .Lsysi_double_5_111
    bltz a2, .Lsysi_double_5_109
    lui a5, 0x7ff00
    or a1, s1, a5
    j .Lsysi_double_5_112
.Lsysi_double_5_109:
    neg a4, a2
    li a1, 32
    bgeu a4, a1, .Lsysi_double_5_114
    neg a2, a2
    not a4, a4
    slli a1, a5, 1
    sll a1, a1, a4
    srl a0, a3, a2
    or a1, a1, a0
    slli a3, a3, 1
    sll a3, a3, a4
    snez a3, a3
    or a4, a1, a3
    srl a5, a5, a2
    or a3, zero, a4
    srli a4, a1, 10
    andi a4, a4, 1
    li a2, 0
.Lsysi_double_5_111:
    addi a4, a4, 511
    add a3, a3, a4
    sltu a4, a3, a4
    add a5, a5, a4
    slli a4, a5, 22
    srli a3, a3, 10
    or a3, a3, a4
    slli a2, a2, 20
    or a1, s1, a2
    srli a5, a5, 10
    add a1, a1, a5
    or a0, zero, a3
.Lsysi_double_5_112:
    lw s0, 60(sp)
    lw s1, 56(sp)
    addi sp, sp, 64
    ret
.Lsysi_double_5_114:
    li a2, 64
    bltu a4, a2, .Lsysi_double_5_116
    or a3, a3, a5
    snez a3, a3
    srai a5, a3, 31
    li a2, 0
    li a4, 0
    j .Lsysi_double_5_111
.Lsysi_double_5_116:
    slli a2, a5, 1
    not a1, a4
    sll a2, a2, a1
    srl a1, a5, a4
    srl a0, a3, a4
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
    xor a2, a2, a3
    xor t1, t1, a5
    or a2, a2, t1
    snez a2, a2
    or a3, a0, a2
    slli a5, t0, 22
    srli a0, a0, 10
    or a4, a0, a5
    andi a4, a4, 1
    li a2, 0
    mv a5, t0
    j .Lsysi_double_5_111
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
