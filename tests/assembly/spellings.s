# Rarer GNU syntax. The bytes must be the GNU assembler's.
    .extern elsewhere
    .option arch, +zihintpause
    .func   start
start:
    move    a0, a1
    scall
    sbreak
    pause
    jr      a0, 4
    jalr    a0, -4
    call    t0, elsewhere
    jump    elsewhere, t2
    .endfunc

    .irp    name, fcsr, senvcfg, stimecmph, mtinst, mtval2, mseccfg, tinfo, dpc, mhpmcounter3h, hpmcounter31h
    csrr    a0, \name
    .endr
    .irpc   digit, 159
    li      a0, \digit
    .endr

    .macro  bump register, step=2
    .ifc    \register, zero
    .exitm
    .endif
    addi    \register, \register, \step
    .endm
    bump    step=1, register=a2
    bump    zero
    bump    a0
    .purgem bump

    .macro  signs first, others:vararg
    .iflt   \first
    .word   -1
    .endif
    .ifge   \first
    .word   1
    .endif
    .ifnb   \others
    signs   \others
    .endif
    .endm
    signs   3, -3, 0

    .irp    value, 0, 127, 128, 300
    .uleb128 \value
    .endr
    .irp    value, 63, 64, -64, -65
    .sleb128 \value
    .endr
    .ascii  "side " "by side"
    .end
    not assembled
