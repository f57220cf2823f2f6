# C's functions on memory. Their loops are in sysp, which cannot see where an address lies. Each routine gives back a3.

sysp_function memcpy
    mv      a3, a0
    j       sysi_move_apart
sysp_end memcpy

sysp_function memset
    mv      a3, a0
    j       sysi_fill
sysp_end memset

# Two ranges that overlap are one row to sysp, which starts at the lower.
sysp_function memmove
    mv      a3, a0
    sub     a4, a0, a1
    bltu    a4, a2, 1f
    neg     a4, a4
    bltu    a4, a2, 2f
    j       sysi_move_apart
1:  mv      a0, a1
    mv      a1, a4
    j       sysi_move_up
2:  mv      a1, a4
    j       sysi_move_down
sysp_end memmove

sysp_function memcmp
    j       sysi_compare_bytes
sysp_end memcmp
