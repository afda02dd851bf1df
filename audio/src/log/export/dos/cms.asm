; The player for the Creative Music System. A write is a register and a value, with bit 7 of the
; register set for the second chip. The card is not looked for, since a Sound Blaster that has the
; same chips does not answer as a CMS does.

%define PORTS 220h, 210h, 230h, 240h, 250h, 260h
%define PORTS_TEXT '220, 210, 230, 240, 250 or 260'
%define PORT_61_BITS 0

%macro WRITE 0
    lodsw
    call set_register
%endmacro

%include "player.asm"

SECOND_CHIP  equ 80h
CONTROL      equ 1Ch
SOUND_ENABLE equ 1
SYNC         equ 2

; Writes AH to register AL of both chips.
set_both:
    push ax
    call set_register
    pop ax
    or al, SECOND_CHIP

; Writes AH to register AL. It is the odd port of a chip that takes the address.
set_register:
    push dx
    test al, SECOND_CHIP
    jz .select
    and al, ~SECOND_CHIP & 0FFh
    inc dx
    inc dx
.select:
    inc dx
    out dx, al
    dec dx
    mov al, ah
    out dx, al
    pop dx
    ret

prepare:
    call silence
    mov ax, SYNC << 8 | CONTROL
    call set_both
    mov ax, SOUND_ENABLE << 8 | CONTROL
    jmp set_both

; Clears every register: the amplitudes first, and the control last.
silence:
    xor bx, bx
.next:
    mov ax, bx
    call set_both
    inc bx
    cmp bl, CONTROL
    jbe .next
    ret

text:
