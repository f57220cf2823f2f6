# C firmware for `sifive-e`, on picolibc, with two proved objects. After linking, each is proved again
# in the executable, as the linker has shortened it.
cmake_minimum_required(VERSION 3.21)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER riscv64-unknown-elf-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(firmware C)

find_program(SYSI sysi REQUIRED)
set(ISA rv32imac)
set(MACHINE -march=${ISA} -mabi=ilp32 --specs=picolibc.specs)

add_executable(firmware.elf main.c)
target_compile_options(firmware.elf PRIVATE ${MACHINE} -Os -Wall)
target_include_directories(firmware.elf PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_options(firmware.elf PRIVATE ${MACHINE}
  LINKER:--defsym=__flash=0x20400000,--defsym=__flash_size=4M,--defsym=__ram=0x80000000,--defsym=__ram_size=16K)

function(add_sysp target name)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sysp)
  set(options --target ${ISA} -Os)
  add_custom_command(OUTPUT ${name}.o ${name}.h
    COMMAND ${SYSI} build ${source} ${options} --emit header -o ${name}.h
    COMMAND ${SYSI} build ${source} ${options} --emit obj -o ${CMAKE_CURRENT_BINARY_DIR}/${name}.o --depfile ${name}.d
    DEPENDS ${source} DEPFILE ${name}.d)
  target_sources(${target} PRIVATE ${name}.o ${name}.h)
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND ${SYSI} validate ${source} ${options} --binary $<TARGET_FILE:${target}>)
endfunction()

add_sysp(firmware.elf checksum)
add_sysp(firmware.elf samples)
